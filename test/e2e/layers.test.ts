import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { writeNpy } from '../support/tensors.ts';
import { openWindow } from './support/scene.ts';

const scratch = scratchFolder();
const at = (name: string) => resolve('test/fixtures/layers', name);

test('two renders are judged in all their layers, and the panes go to the one that differs', async () => {
  const { page, ui } = await openWindow([at('render-normal.exr'), at('render.exr'), '--workspace', 'compare']);
  const verdict = () => page.getByRole('status', { name: 'Verdict' }).textContent();
  await expect.poll(verdict).toMatch(/^Fail/);
  await expect.poll(() => ui.summary('actual')).toMatch(/3 channels/);
  await ui.hover('difference', [5, 3], [40, 18]);
  await expect.poll(() => ui.reading('difference')).toBe('5, 3 X 0 Y 1 Z 0');

  await page
    .getByRole('group', { name: 'Layers compared' })
    .getByRole('button', { name: /Combined/ })
    .click();
  await expect.poll(() => ui.summary('reference')).toMatch(/RGBA/);
  expect(await verdict()).toMatch(/^Fail/);

  await ui.run('Contact sheet');
  await ui.click('button', 'ViewLayer.AO');
  await expect.poll(verdict).toMatch(/^Pass/);
  await ui.choose('Layer', '');
  await expect.poll(verdict).toMatch(/^Fail/);
});

test('a sheet of 2,048 channels mounts those in view, sorts by error, and opens a channel', async () => {
  const sound = (index) => Math.floor(index / 49) + (index % 7);
  const faulty = (index) => sound(index) + (index === 1500 * 49 + 8 ? 9 : index === 70 * 49 ? 2 : 0);
  const files = [faulty, sound].map((value, side) => writeNpy(scratch(`${side}.npy`), [1, 2048, 7, 7], value));
  const { page, ui } = await openWindow([...files, '--workspace', 'compare']);
  const tiles = page.getByRole('region', { name: 'Contact sheet' }).locator('.tile');
  await expect.poll(() => tiles.locator('canvas').count()).toBeGreaterThan(10);
  expect(await tiles.count()).toBeLessThan(200);

  await ui.click('radio', 'By error');
  await expect.poll(async () => (await tiles.allTextContents()).slice(0, 3)).toEqual(['15009', '702', '0equal']);
  await tiles.first().click();
  await ui.idle();
  await ui.hover('actual', [1, 1], [7, 7]);
  await expect.poll(() => ui.reading('actual')).toBe('1, 1 c1500 1510');

  await page.locator('.sheet-tiles').evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expect.poll(() => tiles.last().getAttribute('aria-label')).toBe('2047');
  await expect.poll(() => tiles.last().locator('canvas').count()).toBe(1);
});
