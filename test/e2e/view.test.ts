import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { openWindow, paint } from './support/scene.ts';

const scratch = scratchFolder();
const SIZE = [16, 8];
const colour = (name) => paint(scratch(name), SIZE, (x) => [x, 100, 200]);
const tabOf = (page) =>
  page.getByRole('tablist', { name: 'Workspace' }).getByRole('tab', { selected: true }).textContent();

test('one file opens large in View, two open in Compare, and a dump shows its candidates in the pane', async () => {
  const { page, ui, drop } = await openWindow([await colour('one.png')]);
  expect([await tabOf(page), await ui.titles()]).toEqual(['View', ['Source']]);
  expect((await ui.box('source')).width).toBeGreaterThan(700);
  for (const [index, tab] of ['Planes', 'Resize', 'Distance', 'Compare', 'Review', 'View'].entries()) {
    await page.keyboard.press(`Control+${index + 1}`);
    await expect.poll(() => tabOf(page)).toBe(tab);
  }

  const wave = (i) => 128 + 60 * Math.sin((i % 320) / 9) + 50 * Math.cos(Math.floor(i / 320) / 7);
  writeFileSync(
    scratch('dump.bin'),
    Uint8Array.from({ length: 320 * 240 }, (_, i) => wave(i)),
  );
  await drop(scratch('dump.bin'));
  const candidate = ui.pane('source').locator('.candidate').first();
  expect((await candidate.locator('canvas').boundingBox()).width).toBeGreaterThan(300);
  expect(await page.getByRole('group', { name: 'Candidates' }).count()).toBe(1);
  await candidate.click();
  await expect.poll(() => ui.summary('source')).toMatch(/^\d+×\d+/);

  await drop(await colour('left.png'), await colour('right.png'));
  await expect.poll(ui.titles).toEqual(['Actual', 'Reference', 'Difference']);
});

test('Planes shows the planes that each image has, and goes back to colour as it was left', async () => {
  const { page, ui, drop } = await openWindow([await colour('colour.png'), '--workspace', 'planes']);
  await ui.click('radio', 'RGB');
  writeFileSync(scratch('sensor.raw'), Buffer.alloc(16 * 8, 9));
  const floats = (name, channels) => paint(scratch(name), SIZE, (x) => Array(channels).fill(x - 3.5), Float32Array);
  for (const [path, count] of [
    [await paint(scratch('grey.png'), SIZE, (x) => x), 1],
    [await floats('two.npy', 2), 2],
    [await paint(scratch('signed.npy'), SIZE, (x) => [-x, x, 0], Int16Array), 3],
  ]) {
    await drop(path);
    await expect.poll(async () => (await ui.titles()).length).toBe(1 + count);
    await ui.idle();
    expect(await page.locator('.pane-message').count()).toBe(0);
    expect(await page.getByRole('radio', { name: 'RGB', exact: true }).count()).toBe(0);
  }
  await drop(await colour('again.png'));
  await expect.poll(ui.titles).toEqual(['Source', 'R', 'G', 'B']);

  const mosaic = await openWindow([scratch('sensor.raw'), '--raw', 'bayer_rggb8:16x8', '--workspace', 'planes']);
  await expect.poll(mosaic.ui.titles).toEqual(['Source', 'R', 'Gr', 'Gb', 'B']);
  await expect.poll(() => mosaic.ui.summary('gb')).toMatch(/^8×4/);
});
