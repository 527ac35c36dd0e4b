// Redraws the pictures of docs/window.md and docs/files.md from the built window and our own samples.
import { mkdir } from 'node:fs/promises';
import { packagePath } from '../app/system/package.ts';
import { launch } from '../test/e2e/support/launch.ts';
import { drive } from '../test/e2e/support/window.ts';

const { page, close } = await launch({ size: [1440, 900] });
const ui = drive(page);

async function shoot(name: string): Promise<void> {
  await ui.idle();
  await page.screenshot({ path: packagePath('docs/images', `${name}.png`) });
}

await mkdir(packagePath('docs/images'), { recursive: true });

await ui.hover('source', [700, 300], [1280, 720]);
await shoot('workbench');

await ui.click('tab', 'Compare');
await ui.type('Amplify', 12);
await shoot('compare');

await ui.run('Trap: The half texel');
await ui.hover('corner', [25, 8], [32, 18]);
await shoot('half-texel');

await ui.run('Trap: An all-negative field');
await ui.click('button', 'Reset Threshold');
await ui.click('radio', 'With Voronoi');
await ui.type('Iso-lines', 4);
await ui.hover('field', [100, 12], [192, 108]);
await shoot('distance');

await ui.run('Trap: A wrong pitch');
await page.mouse.move(0, 0);
await page.locator('.candidate canvas').nth(3).waitFor();
await shoot('layouts');
await close();
