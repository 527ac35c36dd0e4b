import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate, FILTERS, readSamples } from '../../app/index.ts';
import { openWorkbench, recipesOf } from '../service/support.ts';
import { onEachBackend } from '../support/backends.ts';
import { scratchFolder } from '../support/files.ts';
import { imageOf, noise, worstError } from '../support/images.ts';
import { between, decimal, forAll } from '../support/properties.ts';

const scratch = scratchFolder();
let files = 0;
const saved = (data, width, height, channels = 1) =>
  recipesOf(imageOf(data, width, height, { channels }), scratch(`${files++}.npy`));
const colourAt = ({ pixels, rect }, x, y = 0) => [
  ...pixels.subarray(4 * (y * rect.width + x), 4 * (y * rect.width + x) + 3),
];
const withoutAlpha = ({ pixels }) => [...pixels].filter((_, i) => i % 4 < 3);

onEachBackend('a pane', (backend) => {
  const { ask } = openWorkbench({ backend });
  const draw = (recipe, { scale = 1, display = {}, ...view } = {}) =>
    ask('render', {
      recipe,
      display,
      viewport: { width: 300, height: 200, left: 0, top: 0, scaleX: scale, scaleY: scale, ...view },
    });

  test('shows 8-bit RGB unchanged, at any pan and any zoom in', async () => {
    const data = noise('u8', 97 * 61 * 3);
    const recipe = await saved(data, 97, 61, 3);
    await forAll(
      25,
      { left: decimal(-10, 60), top: decimal(-10, 40), scale: decimal(1, 9) },
      async ({ left, top, scale }) => {
        const frame = await draw(recipe(), { left, top, scale });
        const { x, y, width, height } = frame.rect;
        const expected = Array.from({ length: width * height }, (_, i) => {
          const column = Math.floor(left + (x + (i % width) + 0.5) / scale);
          const start = 3 * (Math.floor(top + (y + Math.floor(i / width) + 0.5) / scale) * 97 + column);
          return [...data.subarray(start, start + 3)];
        });
        expect(worstError(withoutAlpha(frame), expected.flat())).toBe(0);
        expect(x + width).toBe(Math.min(300, Math.ceil((97 - left) * scale - 0.5)));
      },
    );
  });

  test.each([2, 16])('averages %i x as many pixels when zoomed out', async (step) => {
    const data = noise('u8', 64 * 32);
    const frame = await draw((await saved(data, 64, 32))(), { scale: 1 / step });
    const corner = data.filter((_, i) => i % 64 < step && i < 64 * step);
    expect(frame.rect).toEqual({ x: 0, y: 0, width: 64 / step, height: 32 / step });
    expect(Math.abs(colourAt(frame, 0)[0] - corner.reduce((sum, value) => sum + value, 0) / step ** 2)).toBeLessThan(
      1.5,
    );
  });

  test('keeps one wrong pixel of a difference in sight, wherever it is and in whichever channel', async () => {
    const [width, height] = [1003, 701];
    const reference = await saved(new Uint8Array(width * height * 4), width, height, 4);
    const near = (size) => fc.oneof(fc.constantFrom(0, size - 1), between(0, size - 1));
    await forAll(
      16,
      { x: near(width), y: near(height), channel: between(0, 3), scale: decimal(0.004, 0.25) },
      async ({ x, y, channel, scale }) => {
        const data = new Uint8Array(width * height * 4);
        data[4 * (y * width + x) + channel] = 1;
        const recipe = (await saved(data, width, height, 4))({ op: 'difference', reference: reference() });
        expect(withoutAlpha(await draw(recipe, { scale, left: -3.3, top: -7.7 }))).toContain(255);
      },
    );
  });

  test('computes just the visible part of a resize, and gets the samples of the whole', async () => {
    const recipe = await saved(noise('u16', 80 * 50), 80, 50);
    await forAll(
      30,
      { filter: fc.constantFrom(...FILTERS), factor: decimal(0.4, 3), shift: decimal(-4, 4) },
      async ({ filter, factor, shift }) => {
        const resized = recipe({ op: 'resize', filter, factor: [factor, factor], shift: [shift, 0], fill: 9 });
        const whole = await evaluate(resized, { backend });
        const region = { x: 1, y: 3, width: whole.width - 1, height: 9 };
        const expected = (await readSamples(whole)).filter(
          (_, i) => i % whole.width > 0 && i >= 3 * whole.width && i < 12 * whole.width,
        );
        const [{ values }] = await ask('samples', { recipe: resized, region });
        expect(worstError(values, expected)).toBe(0);
      },
    );
  });

  test('draws a resize that would not fit in memory', async () => {
    const recipe = await saved(new Uint8Array(64 * 64 * 3).fill(200), 64, 64, 3);
    const frame = await draw(recipe({ op: 'resize', factor: [700, 700] }), { scale: 0.004 });
    expect(frame.image.width).toBe(44800);
    expect(new Set(withoutAlpha(frame))).toEqual(new Set([200]));
  });

  test('hatches what a resize left unwritten', async () => {
    const recipe = await saved(new Uint8Array(32 * 16).fill(200), 32, 16);
    const frame = await draw(recipe({ op: 'resize', shift: [16, 0] }));
    const greys = (from) => new Set(Array.from({ length: 16 }, (_, i) => colourAt(frame, from + i)[0]));
    expect([greys(0), greys(16)]).toEqual([new Set([0, 0x90]), new Set([200])]);
  });

  test('ranges floats past NaN and Inf, flags those, and applies levels', async () => {
    const recipe = await saved(Float32Array.of(-2, 0, 8, NaN, Infinity), 5, 1);
    const frame = await draw(recipe());
    expect(frame.range).toEqual([-2, 8]);
    expect(withoutAlpha(frame)).toEqual([0, 0, 0, 51, 51, 51, 255, 255, 255, 255, 0, 255, 0, 255, 255]);
    expect(colourAt(await draw(recipe(), { display: { exposure: 1 } }), 1)[0]).toBe(102);
    expect(colourAt(await draw(recipe(), { display: { gamma: 2 } }), 1)[0]).toBe(114);
    expect(colourAt(await draw(recipe(), { display: { black: -1, white: 4 } }), 1)[0]).toBe(51);
  });

  test("shows Y'CbCr as its colour, and flags illegal levels", async () => {
    const orange = await saved(Uint8Array.of(255, 128, 0), 1, 1, 3);
    const planes = { op: 'ycbcr', matrix: 'bt709', range: 'full' };
    expect(worstError(colourAt(await draw(orange(planes)), 0), [255, 128, 0])).toBeLessThanOrEqual(1);
    const black = (await saved(new Uint8Array(3), 1, 1, 3))(planes, { op: 'assume', range: 'limited' });
    expect(colourAt(await draw(black, { display: { flagIllegal: true } }), 0)).toEqual([0x20, 0x60, 0xff]);
  });

  test('blends alpha over a checkerboard, or shows the colour under it', async () => {
    const recipe = await saved(Uint8Array.of(9, 99, 199, 0, 9, 99, 199, 255), 2, 1, 4);
    expect(withoutAlpha(await draw(recipe()))).toEqual([0x78, 0x78, 0x78, 9, 99, 199]);
    expect(colourAt(await draw(recipe(), { display: { alpha: false } }), 0)).toEqual([9, 99, 199]);
  });

  test('draws a distance field blue outside and red inside, with its zero contour', async () => {
    const recipe = (await saved(new Uint8Array(40).fill(1, 20), 40, 1))({ op: 'distance' });
    const frame = await draw(recipe);
    const [outside, inside] = [colourAt(frame, 5), colourAt(frame, 35)];
    expect([outside[2] > outside[0], inside[0] > inside[2], colourAt(frame, 19)]).toEqual([true, true, [16, 16, 16]]);
    expect(await ask('probe', { recipe, at: { x: 3, y: 0 } })).toMatchObject({
      channels: [{ value: -16.5 }],
      nearest: { x: 20, y: 0 },
    });
  });

  test('a probe gives the source position and weights of a resized pixel', async () => {
    const recipe = (await saved(Uint8Array.of(0, 100, 200, 40), 4, 1))({
      op: 'resize',
      factor: [2, 1],
      filter: 'linear',
    });
    expect(await ask('probe', { recipe, at: { x: 3, y: 0 } })).toMatchObject({
      channels: [{ value: 125 }],
      resampling: {
        position: [1.25, 0],
        taps: [
          { first: 1, weights: [0.75, 0.25] },
          { first: 0, weights: [1] },
        ],
      },
    });
  });

  test('a profile follows a long diagonal', async () => {
    const recipe = (
      await saved(
        Uint16Array.from({ length: 600 * 300 }, (_, i) => (i % 600) + Math.floor(i / 600)),
        600,
        300,
      )
    )();
    const { channels } = await ask('profile', { recipe, from: { x: 598, y: 299 }, to: { x: 0, y: 0 } });
    expect(
      worstError(
        channels[0].values,
        channels[0].values.map((_, i) => 1.5 * (598 - i)),
      ),
    ).toBeLessThanOrEqual(0.5);
  });

  test('shifting there and back ranks wide filters first, and the uncentred texture last', async () => {
    const waves = Float32Array.from(
      { length: 160 * 160 },
      (_, i) => Math.sin((i % 160) * 0.9) + Math.cos(Math.floor(i / 160) * 0.7),
    );
    const ranks = await ask('rankFilters', { recipe: (await saved(waves, 160, 160))(), shift: [0.5, 0.5] });
    const names = ranks.map(({ name }) => name).filter((name) => ['sinc', 'lanczos', 'linear', 'tex2D'].includes(name));
    expect(names).toEqual(['sinc', 'lanczos', 'linear', 'tex2D']);
  });
});
