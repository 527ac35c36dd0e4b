import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openWorkbench, recipesOf } from '../service/support.ts';
import { onEachBackend } from '../support/backends.ts';
import { scratchFolder } from '../support/files.ts';
import { imageOf } from '../support/images.ts';
import { between, forAll } from '../support/properties.ts';

const scratch = scratchFolder();
const FLT_MAX = 3.4028234663852886e38;
let files = 0;

const recipeOf = async (data, width, height, channels = 1) =>
  (await recipesOf(imageOf(data, width, height, { channels }), scratch(`${files++}.npy`)))();
const viewOf = (width, height, scale) => ({ width, height, left: 0, top: 0, scaleX: scale, scaleY: scale });
const colourAt = ({ pixels, rect }, x, y) => [...pixels.subarray(4 * (y * rect.width + x)).slice(0, 3)];

onEachBackend('floats at their extremes', (backend) => {
  const bench = () => openWorkbench({ backend }).ask;

  test.each([
    [Float32Array, FLT_MAX],
    [Float32Array, 1e20],
    [Float64Array, Number.MAX_VALUE],
  ])('small samples keep their mean between two huge ones (%#)', async (Samples, huge) => {
    const data = new Samples(1000).fill(0.5);
    data.set([huge, 0.25, NaN, -huge], 100);
    const [{ mean, deviation }] = await bench()('statistics', { recipe: await recipeOf(data, 40, 25) });
    expect(mean).toBeCloseTo((996 * 0.5 + 0.25) / 999, 14);
    expect(deviation / data[100]).toBeCloseTo(Math.sqrt(2 / 999), 12);
  });

  test('tiny doubles have a deviation, and equal floats have one bin', async () => {
    const ask = bench();
    const [tiny] = await ask('statistics', { recipe: await recipeOf(Float64Array.of(1e-200, 3e-200), 2, 1) });
    expect(tiny.deviation / 1e-200).toBeCloseTo(1, 12);
    const [flat] = await ask('statistics', { recipe: await recipeOf(new Float32Array(6).fill(0.5), 3, 2) });
    expect(flat).toMatchObject({ mean: 0.5, deviation: 0, histogram: { start: 0.5, binWidth: 0, counts: [6] } });
  });

  test.each([2, 4])(
    'the last of %d channels has its NaN and Inf marked, unless another is picked',
    async (channels) => {
      const data = new Float32Array(3 * channels).fill(1);
      [data[channels - 1], data[2 * channels - 1]] = [NaN, -Infinity];
      const [ask, recipe, viewport] = [bench(), await recipeOf(data, 3, 1, channels), viewOf(3, 1, 1)];
      const frame = await ask('render', { recipe, display: {}, viewport });
      expect([colourAt(frame, 0, 0), colourAt(frame, 1, 0)]).toEqual([
        [255, 0, 255],
        [0, 255, 255],
      ]);
      const [first] = frame.image.planes[0].channels;
      const alone = await ask('render', { recipe, display: { channel: first, colourMap: 'grey' }, viewport });
      expect([alone.specks, colourAt(alone, 0, 0)]).toEqual([[], [255, 255, 255]]);
    },
  );

  test('a lone NaN is pointed at until it is large enough to see, and a large area never is', async () => {
    const data = new Float32Array(1024 * 512).fill(0.5).fill(Infinity, 1024 * 300);
    data[20 * 1024 + 30] = NaN;
    const [ask, recipe] = [bench(), await recipeOf(data, 1024, 512)];
    const specksAt = async (scale, display = {}) =>
      (await ask('render', { recipe, display, viewport: viewOf(600, 400, scale) })).specks;
    for (const scale of [0.1, 0.37, 1, 3]) {
      const [{ x, y, isNan }, ...others] = await specksAt(scale);
      expect([isNan, others]).toEqual([true, []]);
      expect(Math.hypot(x - 30.5, y - 20.5) * scale).toBeLessThan(1.5);
    }
    expect(await specksAt(16)).toEqual([]);
    expect(await specksAt(1, { flagNonFinite: false })).toEqual([]);
  });

  test('the next and the previous one are those that a plain search finds', async () => {
    const ask = bench();
    const places = fc.array(fc.nat(), { maxLength: 6 });
    const given = { width: between(1, 700), height: between(1, 4), channels: between(1, 4), places, at: fc.nat() };
    await forAll(40, given, async ({ width, height, channels, places, at }) => {
      const data = new Float32Array(width * height * channels);
      for (const place of places) data[place % data.length] = place % 2 ? NaN : Infinity;
      const all = places.map((place) => Math.floor((place % data.length) / channels)).sort((a, b) => a - b);
      const pointOf = (place) => (place === undefined ? null : { x: place % width, y: Math.floor(place / width) });
      const recipe = await recipeOf(data, width, height, channels);
      expect(await ask('nextNonFinite', { recipe })).toEqual(pointOf(all[0]));
      for (const start of [at % (width * height), ...all]) {
        const from = pointOf(start);
        expect(await ask('nextNonFinite', { recipe, from })).toEqual(pointOf(all.find((p) => p > start) ?? all[0]));
        const before = all.findLast((p) => p < start) ?? all.at(-1);
        expect(await ask('nextNonFinite', { recipe, from, backwards: true })).toEqual(pointOf(before));
      }
    });
  });

  test('a difference takes its gain from the samples that count', async () => {
    const ask = bench();
    const [actual, reference] = [
      await recipeOf(Uint8Array.of(200, 0, 2, 0), 4, 1),
      await recipeOf(new Uint8Array(4), 4, 1),
    ];
    const recipe = { ...actual, steps: [{ op: 'difference', reference }] };
    const whiteOf = async (counted?) =>
      (await ask('render', { recipe, display: {}, viewport: viewOf(4, 1, 1), counted })).range[1];
    const rect = (x, width) => ({ x, y: 0, width, height: 1 });
    expect(await whiteOf()).toBe(200);
    expect(await whiteOf({ options: { ignore: [rect(0, 1)] } })).toBe(2);
    expect(await whiteOf({ options: { roi: rect(1, 3) } })).toBe(2);
    expect(await whiteOf({ options: {}, mask: await recipeOf(Uint8Array.of(0, 1, 1, 1), 4, 1) })).toBe(2);
    expect(await whiteOf({ options: { roi: rect(1, 30) } })).toBe(200);
  });
});
