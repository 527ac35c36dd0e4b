// What panes and figures show is true, and what matters in them can be seen.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { openWindow, paint } from './support/scene.ts';

const scratch = scratchFolder();
const FLT_MAX = 3.4028234663852886e38;
const floats = (name, size, pixel) => paint(scratch(`${name}.npy`), size, pixel, Float32Array);
const probed = async (page) => (await page.getByRole('status', { name: 'Probe' }).textContent()).trim();

/** A window whose one pane shows each file that is dropped. */
async function openAlone(path) {
  const opened = await openWindow([path]);
  async function show(other) {
    await opened.drop(other);
    await expect
      .poll(() => opened.ui.pane('source').locator('header').textContent())
      .toContain(other.split('/').at(-1));
  }
  return { ...opened, show };
}

test('figures keep the digits that tell them from round numbers and from each other', async () => {
  const { page, ui, show } = await openAlone(await floats('over', [8, 8], (x) => (x ? 0.5 : 1.00003)));
  expect((await ui.table('Statistics')).Max).toEqual(['1.00003']);

  await show(await floats('huge', [4, 1], (x) => [FLT_MAX, 1, -FLT_MAX, 2][x]));
  expect((await ui.table('Statistics')).Mean).toEqual(['0.75']);

  await show(await floats('depth', [8, 8], (x) => (x < 4 ? 0.999996 : 1)));
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.ticks = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      if (this.canvas.closest?.('.plot')) window.ticks.add(text);
      fillText.call(this, text, ...place);
    };
  });
  const ticks = () => ui.idle().then(() => page.evaluate(() => [...window.ticks].map(Number)));
  await ui.click('switch', 'Auto range');
  await expect.poll(() => ui.pane('source').locator('.legend span').allTextContents()).toEqual(['0.999996', '1']);
  expect([await ui.field('Black').inputValue(), await ui.field('White').inputValue()]).toEqual(['0.999996', '1']);
  await ui.run('Inspector');
  await ui.run('Inspector');
  await expect.poll(async () => (await ticks()).filter((tick) => tick > 0.99999 && tick < 1).length).toBeGreaterThan(1);

  await show(await floats('flat', [8, 8], (x) => [x / 8, 0.5, 0.5, 1]));
  expect(Math.max(...(await ticks()))).toBeLessThan(1.1);

  await show(await floats('vast', [4, 1], (x) => x * 1e38));
  await expect.poll(ticks).toContain(2e38);

  for (const [typed, read] of [
    ['17825792', '17825792'],
    ['0.0000123456', '1.23456e-5'],
    ['0.000123456', '0.000123456'],
  ]) {
    await ui.type('White', typed);
    expect(await ui.field('White').inputValue()).toBe(read);
    expect(await ui.field('White').evaluate((field) => field.scrollWidth - field.clientWidth)).toBeLessThanOrEqual(0);
  }
});

test('one NaN in alpha is seen at Fit, and the keys go from one to the next', async () => {
  const odd = { '700,100': [0.5, 0.5, 0.5, NaN], '20,600': [0.5, Infinity, 0.5, 1] };
  const { page, ui, show } = await openAlone(
    await floats('holes', [1024, 640], (x, y) => odd[`${x},${y}`] ?? [0.5, 0.5, 0.5, 1]),
  );
  const colours = await ui.colours('source');
  expect(Math.min(colours['255,0,255'], colours['0,255,255'])).toBeGreaterThan(60);
  for (const [key, reading] of [
    ['F3', /^x 700 y 100 .*A NaN/],
    ['F3', /^x 20 y 600 .*G Inf/],
    ['F3', /^x 700 y 100 /],
    ['Shift+F3', /^x 20 y 600 /],
  ]) {
    await page.keyboard.press(key);
    await expect.poll(() => probed(page)).toMatch(reading);
  }
  await show(await floats('clean', [4, 4], () => 1));
  await ui.run('Next NaN or Inf');
  await page.getByText('This image has no NaN or Inf.', { exact: true }).waitFor();
});

test('a pair is as large as it can be, its gain follows what counts, and its wipe exports with a divider', async () => {
  const size = [96, 24];
  const actual = await paint(scratch('actual.png'), size, (x) => (x < 8 ? 250 : x > 80 ? 52 : 50));
  const reference = await paint(scratch('reference.png'), size, () => 50);
  const { page, ui, answerDialog } = await openWindow([actual, reference, '--workspace', 'compare']);
  const [first, second] = [await ui.pane('actual').boundingBox(), await ui.pane('reference').boundingBox()];
  expect(second.x).toBe(first.x);
  expect((await ui.box('actual')).width).toBeGreaterThan(500);

  expect((await ui.colour('difference', [90, 12], size))[0]).toBeLessThan(5);
  await page.keyboard.down('Control');
  await ui.drag(await ui.onPage('actual', [0, 0], size), await ui.onPage('actual', [10, 23], size));
  await page.keyboard.up('Control');
  await page.getByRole('button', { name: /^Ignore/ }).click();
  await expect.poll(() => ui.colour('difference', [90, 12], size)).toEqual([255, 255, 255]);

  await page.keyboard.press('Alt+2');
  await answerDialog(scratch('wipe.png'));
  await ui.run('Export picture…');
  await expect.poll(() => existsSync(scratch('wipe.png'))).toBe(true);
  const { data, width, height } = PNG.sync.read(readFileSync(scratch('wipe.png')));
  const redAt = (x, y) => data[4 * (y * width + x)];
  const middle = Math.round(width / 2);
  expect([redAt(middle, 40), redAt(middle, height - 1)]).toEqual([255, 255]);
  for (const left of [middle - 50, middle + 10]) {
    expect(Math.max(...Array.from({ length: 40 }, (_, x) => redAt(left + x, 15)))).toBeGreaterThan(120);
  }
});

test('true relative size shows a resize, a shifted field shifts its nearest edge, and an error is told once', async () => {
  const size = [64, 32];
  const path = await paint(scratch('edge.png'), size, (x) => (x < 32 ? 0 : 200));
  const { page, ui, answerDialog, drop } = await openWindow([path, '--workspace', 'resize']);
  const ratio = async () => (await ui.box('result')).width / (await ui.box('source')).width;
  expect(await ratio()).toBeCloseTo(1, 1);
  await ui.run('True relative size');
  await expect.poll(ratio).toBeCloseTo(0.5, 1);
  await ui.type('Factor x', 2);
  await expect.poll(ratio).toBeCloseTo(2, 1);
  await ui.run('True relative size');

  await page.keyboard.press('Control+3');
  await page.getByText('Shift and output').click();
  await ui.type('Shift x', 5);
  await ui.hover('field', [20, 10], size);
  await expect.poll(() => probed(page)).toMatch(/distance -16.5 nearest across the edge 37, 10/);
  const line = await ui.pane('field').locator('.nearest path').last().getAttribute('d');
  const [x] = await ui.onPage('field', [37, 10], size);
  expect(Math.abs(Number(line.match(/L([\d.]+)/)[1]) + (await ui.canvas('field').boundingBox()).x - x)).toBeLessThan(2);
  await ui.type('8-bit spread', 8);
  await ui.hover('field', [21, 10], size);
  await expect.poll(() => ui.reading('field')).toBe('21, 10 code 0');

  await ui.type('Threshold', 999);
  await ui.pane('field').getByRole('alert').waitFor();
  await answerDialog(scratch('blank.png'));
  await ui.run('Export picture…');
  await page.getByText(/^There is no picture to take/).waitFor();
  expect(existsSync(scratch('blank.png'))).toBe(false);

  writeFileSync(scratch('broken.png'), readFileSync(path).subarray(0, 45));
  await drop(scratch('broken.png'));
  await page.keyboard.press('Control+1');
  await expect
    .poll(() => page.locator('.pane [role=alert]').allTextContents())
    .toEqual([expect.stringMatching(/damaged/)]);
});

test('a note stands once under the panes, headers give the frame, and a narrow pane keeps its values', async () => {
  const path = scratch('clip_16x8_gray.raw');
  writeFileSync(path, Buffer.alloc(16 * 8 * 3 + 5, 77));
  const { page, ui, drop } = await openWindow([path, '--raw', 'gray:16x8', '--frame', '2', '--workspace', 'distance']);
  await page.keyboard.press('Control+2');
  await ui.idle();
  expect(await page.locator('.pane .frame').allTextContents()).toEqual(['frame 2', 'frame 2']);
  for (const _ of ['with the inspector', 'without']) {
    await expect.poll(() => page.locator('p', { hasText: /5 bytes/ }).count()).toBe(1);
    const [panes, note] = [await page.locator('.panes').boundingBox(), await page.getByRole('note').boundingBox()];
    expect(note.y).toBeGreaterThanOrEqual(panes.y + panes.height);
    await ui.run('Inspector');
  }

  const size = [8, 16];
  await drop(await floats('long', size, (x) => [0.123456, 0.234567, 0.345678, 0.9 + x / 81]));
  await page.keyboard.press('Control+t');
  await expect.poll(() => ui.summary('source')).toMatch(/^8×16/);
  await ui.hover('source', [3, 3], size);
  await expect.poll(() => ui.reading('source')).toMatch(/A 0.93704/);
  const inSight = (part) =>
    part.evaluate((each) => each.getBoundingClientRect().top < each.closest('.reading').getBoundingClientRect().bottom);
  expect(await inSight(ui.pane('source').locator('.labelled').nth(2))).toBe(true);
  expect(await inSight(ui.pane('source').locator('.place'))).toBe(false);
});
