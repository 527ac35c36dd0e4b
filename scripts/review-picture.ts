// Redraws the picture of docs/review.md from the built window and our own samples.
import { copyFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { inTemporaryFolder } from '../app/checks/suite/baselines.ts';
import { evaluate, type RecipeInput, save } from '../app/index.ts';
import { packagePath } from '../app/system/package.ts';
import { launch } from '../test/e2e/support/launch.ts';
import { drive } from '../test/e2e/support/window.ts';

const picture = packagePath('assets/samples/sunset.png');
const RESULTS: Record<string, RecipeInput['steps']> = {
  'copy.png': [],
  'flip.png': [{ op: 'flip' }],
  'nv12-round-trip.png': [{ op: 'ycbcr' }, { op: 'rgb' }],
  'texture-fetch.png': [{ op: 'resize', shift: [0.5, 0.5], filter: 'linear', extend: true }],
  'thumbnail.png': [{ op: 'resize', factor: [0.25, 0.25] }],
};

await inTemporaryFolder(async (root) => {
  const [output, golden] = [join(root, 'output'), join(root, 'golden')];
  await Promise.all([mkdir(output), mkdir(golden)]);
  for (const [name, steps = []] of Object.entries(RESULTS)) {
    await save(await evaluate({ source: { path: picture }, steps }), join(output, name));
    await copyFile(picture, join(golden, name));
  }
  await copyFile(packagePath('assets/samples/half-texel.png'), join(output, 'sprite.png'));

  const { page, close } = await launch({ args: [output, golden], size: [1440, 860] });
  const ui = drive(page);
  await ui.idle();
  await page.getByText('texture-fetch.png').click();
  await ui.click('button', 'Tolerance');
  await page.mouse.move(0, 0);
  await ui.idle();
  await page.screenshot({ path: packagePath('docs/images/review.png') });
  await close();
});
