import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { openWindow, paint } from './support/scene.ts';

const scratch = scratchFolder();
const SIZE = [8, 4] as const;
const grey = (level: number) => [level, level, level];

test('wipe, flip, blend and the amplified difference', async () => {
  const actual = await paint(scratch('dark.png'), SIZE, () => 100);
  const reference = await paint(scratch('light.png'), SIZE, () => 120);
  const { page, ui } = await openWindow([actual, reference, '--workspace', 'compare']);
  const shown = (id: string, x = 1) => ui.colour(id, [x, 1], SIZE);
  await page.keyboard.down('Shift');
  expect(await shown('actual')).toEqual(grey(120));
  await page.keyboard.up('Shift');
  expect(await shown('actual')).toEqual(grey(100));

  await ui.click('radio', 'Wipe');
  expect([await shown('actual', 2), await shown('actual', 5)]).toEqual([grey(100), grey(120)]);
  await ui.drag(await ui.onPage('actual', [3.5, 1], SIZE), await ui.onPage('actual', [6, 1], SIZE));
  expect([await shown('actual', 5), await shown('actual', 7)]).toEqual([grey(100), grey(120)]);

  await ui.click('radio', 'Blend');
  expect(Math.abs((await shown('actual'))[0] - 110)).toBeLessThanOrEqual(1);

  await page.keyboard.press('Alt+4');
  expect(await shown('difference')).toEqual(grey(255));
  await ui.type('Amplify', 4);
  expect(await shown('difference')).toEqual(grey(80));
  await ui.click('radio', 'Signed');
  const [red, , blue] = await shown('difference');
  expect(blue - red).toBeGreaterThan(40);
  await ui.hover('difference', [1, 1], SIZE);
  await expect.poll(() => ui.reading('difference')).toBe('1, 1 Y -20');
});

test('one wrong pixel shows from far out, is jumped to, and can be ignored or masked', async () => {
  const size = [2400, 1200] as const;
  const reference = await paint(scratch('clean.png'), size, () => 50);
  const actual = await paint(scratch('speck.png'), size, (x, y) => (x === 1777 && y === 333 ? 51 : 50));
  const { page, ui } = await openWindow([actual, reference, '--workspace', 'compare']);
  // It may straddle the edge between two screen pixels.
  expect([1, 2, 4]).toContain((await ui.colours('difference'))['255,255,255']);

  await page.keyboard.press('w');
  await expect.poll(() => ui.reading('actual')).toBe('1777, 333 Y 51');
  expect((await ui.colours('difference'))['255,255,255']).toBeGreaterThan(1500);

  await page.keyboard.press('Control+a');
  await ui.run('Ignore the region when comparing');
  await expect.poll(async () => (await ui.table('Norms')).Differing).toEqual(['0']);
  await page.keyboard.press('Control+z');
  await page.keyboard.press('Control+a');
  const area =
    Number(await ui.field('Region width').inputValue()) * Number(await ui.field('Region height').inputValue());
  await ui.run('Compare only within the region');
  await expect.poll(async () => Number((await ui.table('Norms')).MSE[0])).toBeCloseTo(1 / area, 5);
});
