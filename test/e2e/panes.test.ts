import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { corpus, hasCorpus, scratchFolder } from '../support/files.ts';
import { openWindow, paint } from './support/scene.ts';

const scratch = scratchFolder();
const SIZE = [64, 32] as const;
const halves = () => paint(scratch('halves.png'), SIZE, (x) => (x < 32 ? [255, 0, 0] : [0, 0, 255]));

test('panes are added, duplicated, resized, maximised and closed, and undo takes each back', async () => {
  const { page, ui } = await openWindow([await halves(), '--workspace', 'planes']);
  await page.keyboard.press('Control+d');
  await page.keyboard.press('Control+t');
  await page.keyboard.press('Control+t');
  expect(await ui.titles()).toEqual(['Source', 'Y', 'Y', 'Source', 'Cb', 'Cr']);
  await page.keyboard.press('Control+Enter');
  expect(await ui.titles()).toEqual(['Source']);
  await page.keyboard.press('Control+w');
  expect(await ui.titles()).toEqual(['Source', 'Y', 'Y', 'Cb', 'Cr']);
  for (let step = 0; step < 4; step++) await page.keyboard.press('Control+z');
  expect(await ui.titles()).toEqual(['Source', 'Y', 'Cb', 'Cr']);

  await ui.idle();
  const width = async () => Math.round((await ui.pane('source').boundingBox()).width);
  const { x, y, width: before } = await ui.pane('source').boundingBox();
  await ui.drag([x + before, y + 100], [x + before + 80, y + 100]);
  await expect.poll(width).toBeGreaterThan(before + 75);
  await page.keyboard.press('Control+z');
  await expect.poll(width).toBe(Math.round(before));
});

test('steps chain: the distance field of a resized Cb plane, and the difference of two filters', async () => {
  const { page, ui } = await openWindow([await halves(), '--workspace', 'planes']);
  await ui.activate('cb');
  await ui.run('Add step: Resize');
  await ui.type('Factor x', 3);
  await ui.choose('Filter', 'nearest');
  await ui.run('Add step: Distance field');
  await ui.hover('source', [0, 0], SIZE);
  await expect.poll(() => ui.reading('cb')).toMatch(/^[01], 0 distance -4[67]\.5$/);
  expect(await ui.summary('cb')).toBe('96×16 f32');

  await ui.run('Resize: Two filters');
  expect(Number((await ui.table('Norms')).Differing[0])).toBeGreaterThan(0);
  await ui.choose('Filter', 'nearest');
  await ui.activate('second');
  await ui.choose('Filter', 'nearest');
  expect((await ui.table('Norms')).Differing).toEqual(['0', '0', '0']);
  // The difference outlives a pane that it was built on.
  await page.keyboard.press('Control+w');
  expect((await ui.table('Norms')).Differing).toEqual(['0', '0', '0']);
});

test('linked panes show one place at any resolution, until one is unlinked', async () => {
  const { page, ui } = await openWindow([await halves(), '--workspace', 'planes']);
  await ui.hover('source', [40, 20], SIZE);
  await page.mouse.wheel(0, 200);
  await expect.poll(async () => (await ui.box('y')).width).toBeLessThan(300);
  await expect.poll(() => ui.reading('source')).toMatch(/^40, 20 /);
  const start = await ui.onPage('source', [10, 10], SIZE);
  const before = await ui.box('source');
  await ui.drag(start, [start[0] - 30, start[1] + 20]);
  const moved = await ui.box('source');
  expect([moved.x - before.x, moved.y - before.y]).toEqual([-30, 20]);
  for (const [side, value] of Object.entries(await ui.box('cb')))
    expect(Math.abs(value - moved[side])).toBeLessThanOrEqual(1);

  const kept = await ui.box('cr');
  await ui.activate('cr');
  await page.keyboard.press('Control+l');
  await ui.activate('y');
  await page.keyboard.press('Control+0');
  expect(await ui.box('cb')).toMatchObject({ width: 64, height: 32 });
  expect(await ui.box('cr')).toEqual(kept);
});

test('pixels reach the screen one for one at a fractional display scale', async () => {
  const checks = await paint(scratch('checks.png'), [101, 61], (x, y) => ((x + y) % 2 ? [255, 0, 255] : [0, 255, 0]));
  const { page, ui } = await openWindow([checks], { scale: 1.25 });
  await ui.run('File list');
  await ui.idle();
  await page.keyboard.press('Control+0');
  await ui.idle();
  const session = await page.context().newCDPSession(page);
  const { data } = PNG.sync.read(Buffer.from((await session.send('Page.captureScreenshot')).data, 'base64'));
  const pixels = new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
  const onScreen = [0xff00ff00, 0xffff00ff].map((colour) => pixels.filter((pixel) => pixel === colour).length);
  expect(onScreen).toEqual([3081, 3080]);
});

test.skipIf(!hasCorpus)('EXIF orientation turns the view, and never the coordinates', async () => {
  const { page, ui } = await openWindow([corpus('jpeg/sideways_bench.jpg')]);
  const [width, height] = (await ui.summary('source')).match(/\d+/g).map(Number);
  const turned = await ui.box('source');
  expect(turned.width / turned.height).toBeCloseTo(height / width, 1);
  await ui.run('Turn to EXIF orientation');
  const stored = await ui.box('source');
  expect(stored.width / stored.height).toBeCloseTo(width / height, 1);
  expect(await page.getByRole('region', { name: 'File', exact: true }).textContent()).toContain("Y'CbCr");
});
