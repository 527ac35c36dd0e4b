import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { openWindow, paint } from './support/scene.ts';

const scratch = scratchFolder();
const SIZE = [8, 4] as const;
const grey = (level: number) => [level, level, level];

test('numbers on pixels are the stored samples, whatever the display does', async () => {
  const deep = await paint(scratch('deep.png'), [4, 2], (x, y) => 1000 * x + y + 255, Uint16Array);
  const { page, ui } = await openWindow([deep, '--workspace', 'resize']);
  await ui.activate('source');
  await page.keyboard.press('Control+Enter');
  await ui.idle();
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      if (this.canvas.closest('.pane')) window.written.add(text);
      fillText.call(this, text, ...place);
    };
  });
  async function writtenAfter(key: string) {
    await page.evaluate(() => Object.assign(window, { written: new Set() }));
    await page.keyboard.press(key);
    await ui.idle();
    return page.evaluate(() => [...window.written]);
  }
  expect(await writtenAfter('e')).toEqual(['255', '1255', '2255', '3255', '256', '1256', '2256', '3256']);
  expect((await writtenAfter('h')).slice(0, 2)).toEqual(['00FF', '04E7']);
  await page.keyboard.press('v');
  await page.keyboard.press('n');
  const gridded = Object.keys(await ui.colours('source')).length;
  await page.keyboard.press('g');
  expect(Object.keys(await ui.colours('source')).length).toBeLessThan(gridded);
});

test('the probe goes to a pixel, is nudged and copied, and names the byte in a raw file', async () => {
  const path = scratch('ramp_8x4.nv12');
  writeFileSync(
    path,
    Uint8Array.from({ length: 48 }, (_, index) => 100 + index),
  );
  const { app, page, ui } = await openWindow([path, '--workspace', 'planes']);
  await page.keyboard.press('Control+g');
  await page.getByLabel('x, y').fill('(4, 2)');
  await page.keyboard.press('Enter');
  await expect.poll(() => ui.reading('source')).toBe('4, 2 Y 120 Cb 144 Cr 145');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('ArrowUp');
  await expect.poll(() => ui.reading('source')).toBe('5, 1 Y 113 Cb 136 Cr 137');
  await page.keyboard.press('Control+c');
  await expect
    .poll(() => app.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe('Source\tx 5\ty 1\tY 113\tCb 136\tCr 137\nY\tx 5\ty 1\tY 113\nCb\tx 2\ty 0\tCb 136\nCr\tx 2\ty 0\tCr 137');
  await page.keyboard.press('[');
  await expect
    .poll(() => page.getByLabel('Probe', { exact: true }).textContent())
    .toMatch(/Y at byte 0xD.*Cr at byte 0x25/);
  expect(await page.getByRole('region', { name: 'File', exact: true }).textContent()).toMatch(/Matrix\S+ assumed/);
});

test('a region has statistics and serves as a crop; a line has a profile', async () => {
  const ramp = await paint(scratch('ramp.png'), SIZE, (x, y) => 10 * x + y);
  const { page, ui } = await openWindow([ramp, '--workspace', 'resize']);
  await ui.activate('source');
  expect(await ui.table('Statistics')).toMatchObject({ Min: ['0'], Max: ['73'], Mean: ['36.5'] });
  expect(await page.getByRole('img', { name: 'Histogram' }).locator('canvas').count()).toBe(1);
  await page.keyboard.press('m');
  await ui.drag(await ui.onPage('source', [2, 1], SIZE), await ui.onPage('source', [4, 2], SIZE));
  expect(await ui.table('Statistics of the region')).toMatchObject({ Min: ['21'], Max: ['42'], Mean: ['31.5'] });

  await page.keyboard.press('l');
  await ui.drag(await ui.onPage('source', [0, 0], SIZE), await ui.onPage('source', [4, 3], SIZE));
  await ui.idle();
  const profile = page.getByRole('region', { name: 'Line profile' });
  expect(await profile.textContent()).toContain('From 0, 0 to 4, 3: 5 pixels.');
  expect(await profile.locator('canvas').count()).toBe(1);

  await ui.click('button', 'Crop');
  expect(await ui.colour('source', [0, 0], [3, 2])).toEqual(grey(21));
  await ui.activate('result');
  await ui.click('button', 'Source ROI');
  await ui.click('button', 'Size, regions and edges');
  expect(await ui.field('Source ROI x').inputValue()).toBe('2');
});

test('levels, exposure, gamma, maps and channels change the picture as they say', async () => {
  const flat = await paint(scratch('flat.png'), SIZE, (x) => [51, 102, 204, x < 4 ? 255 : 0]);
  const { page, ui } = await openWindow([flat]);
  await ui.activate('source');
  const shown = (x = 1) => ui.colour('source', [x, 1], SIZE);
  const [red, green, blue] = await shown(6);
  expect([green, blue]).toEqual([red, red]);
  await ui.click('switch', 'Checkerboard under alpha');
  expect(await shown(6)).toEqual([51, 102, 204]);
  await ui.type('Exposure', 1);
  expect(await shown()).toEqual([102, 204, 255]);
  await ui.click('button', 'Reset Exposure');
  await ui.type('Black', 51);
  await ui.type('White', 204);
  expect(await shown()).toEqual([0, 85, 255]);
  await page.keyboard.press('r');
  await ui.choose('Channel', 'g');
  expect(await shown()).toEqual(grey(102));
  await ui.type('Gamma', 2);
  expect(await shown()).toEqual(grey(Math.round(255 * Math.sqrt(0.4))));
  await ui.choose('Colour map', 'perceptual');
  expect(new Set(await shown()).size).toBe(3);
  expect(await ui.pane('source').locator('.legend').getAttribute('aria-label')).toContain('perceptual');
});

test('auto range survives NaN, and NaN, Inf and illegal levels are marked and counted', async () => {
  const row = [Number.NaN, Number.POSITIVE_INFINITY, 0.25, 0.5, 0.5, 0.5, 0.5, 0.75];
  const floats = await paint(scratch('floats.npy'), SIZE, (x) => row[x], Float32Array);
  const video = scratch('levels_8x4.nv12');
  writeFileSync(video, new Uint8Array(48).fill(128).fill(3, 0, 2).fill(250, 2, 5));
  const { page, ui, answerDialog } = await openWindow([floats, '--workspace', 'resize']);
  await ui.activate('source');
  await page.keyboard.press('n');
  const shown = (x: number) => ui.colour('source', [x, 0], SIZE);
  expect([await shown(0), await shown(1), await shown(2), await shown(7)]).toEqual([
    [255, 0, 255],
    [0, 255, 255],
    grey(0),
    grey(255),
  ]);
  expect(await ui.table('Statistics')).toMatchObject({ NaN: ['4'], Inf: ['4'], Mean: ['0.5'] });

  await answerDialog(video);
  await page.keyboard.press('Control+o');
  await ui.click('switch', 'Mark illegal video levels');
  const [low, high] = [await shown(0), await shown(3)];
  expect(low[2] - low[0]).toBeGreaterThan(100);
  expect(high[0] - high[2]).toBeGreaterThan(100);
  expect(await ui.table('Statistics')).toMatchObject({
    'Below legal': ['2', '0', '0'],
    'Above legal': ['3', '0', '0'],
  });
});
