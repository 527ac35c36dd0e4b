import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createImage, FILTERS, readSamples, resize } from '../../app/index.ts';
import { isFloat, nominalRange } from '../../app/model/samples.ts';
import { onEachBackend } from '../support/backends.ts';
import { imageOf, noise, worstError } from '../support/images.ts';
import { anySeed, anyType, between, decimal, forAll } from '../support/properties.ts';
import { referenceResize } from './references.ts';

const INTERPOLATING = FILTERS.filter((filter) => filter !== 'bspline' && filter !== 'b05c03');
const TOLERANCE = { f32: 2e-5, f64: 1e-12 };

const anyImage = {
  type: anyType,
  seed: anySeed,
  width: between(1, 90),
  height: between(1, 40),
  channels: between(1, 4),
};
const anyFilter = fc.constantFrom(...FILTERS);
const pairOf = (item) => fc.tuple(item, item);

function expectClose(actual, exact, type) {
  const [low, high] = nominalRange(type);
  const expected = isFloat(type) ? exact : exact.map((value) => Math.min(Math.max(value, low), high));
  // Under 1 from the unrounded value: the nearest code, or at worst the other neighbour.
  expect(worstError(actual, expected)).toBeLessThan(TOLERANCE[type] ?? 1);
}

onEachBackend('resize', (backend) => {
  const resized = async (image, options) => readSamples(await resize(image, { ...options, backend }));

  test('agrees with float64 for every filter, type, layout and pitch', () =>
    forAll(
      400,
      {
        ...anyImage,
        padding: between(0, 9),
        filter: anyFilter,
        antialias: fc.boolean(),
        factor: pairOf(decimal(0.08, 3)),
        shift: pairOf(decimal(-3, 3)),
      },
      async ({ type, seed, width, height, channels, padding, ...rest }) => {
        const data = noise(type, width * height * channels, seed);
        const size = { width: Math.ceil(width * rest.factor[0]) + 2, height: Math.ceil(height * rest.factor[1]) + 2 };
        const options = { ...rest, size, fill: 77 };
        const actual = await resized(imageOf(data, width, height, { channels, padding }), options);
        expectClose(actual, referenceResize(data, width, height, channels, options), type);
      },
    ));

  test.each([
    ['u8', 3, 0.73],
    ['u8', 1, 1.5],
    ['u16', 4, 0.37],
    ['f32', 1, 0.02],
  ])('agrees with float64 across many tiles: %s, %i channels, x%f', async (type, channels, scale) => {
    const [width, height] = [613, 301];
    const data = noise(type, width * height * channels);
    const size = { width: Math.round(width * scale), height: Math.round(height * scale) };
    const options = { filter: 'lanczos-advanced', factor: [scale, scale], size };
    const actual = await resized(imageOf(data, width, height, { channels }), options);
    expectClose(actual, referenceResize(data, width, height, channels, options), type);
  });

  test('writes only what both ROIs cover', async () => {
    const data = noise('f32', 23 * 19);
    const options = {
      filter: 'cubic',
      factor: [1.5, 1.25],
      size: { width: 36, height: 26 },
      fill: -5,
      srcRoi: { x: 3, y: 2, width: 14, height: 11 },
      dstRoi: { x: 6, y: 0, width: 25, height: 12 },
    };
    expectClose(await resized(imageOf(data, 23, 19), options), referenceResize(data, 23, 19, 1, options), 'f32');
  });

  test('factor 1 gives the source back exactly, NaN and infinities too', () =>
    forAll(
      100,
      { ...anyImage, filter: fc.constantFrom(...INTERPOLATING) },
      async ({ type, seed, width, height, channels, filter }) => {
        const data = noise(type, width * height * channels, seed);
        if (isFloat(type)) data.set([NaN, Infinity, -0].slice(0, data.length));
        expect(await resized(imageOf(data, width, height, { channels }), { filter })).toEqual(data);
      },
    ));

  test('a flat image stays flat, out to every edge', () =>
    forAll(
      150,
      { ...anyImage, filter: anyFilter, factor: pairOf(decimal(0.5, 2.5)) },
      async ({ type, width, height, channels, filter, factor }) => {
        const level = isFloat(type) ? 0.75 : nominalRange(type)[1] - 1;
        const data = noise(type, width * height * channels).fill(level);
        const actual = await resized(imageOf(data, width, height, { channels }), { filter, factor });
        expect(
          worstError(
            actual,
            actual.map(() => level),
          ),
        ).toBeLessThanOrEqual(TOLERANCE[type] ?? 0);
      },
    ));

  test('a mirrored source gives the mirrored result', () =>
    forAll(
      80,
      {
        seed: anySeed,
        width: between(2, 60),
        target: between(1, 90),
        shift: decimal(-2, 2),
        filter: fc.constantFrom(...FILTERS.slice(1)),
      },
      async ({ seed, width, target, shift, filter }) => {
        const data = noise('f64', width, seed);
        const size = { width: target, height: 1 };
        const direct = await resized(imageOf(data, width, 1), { filter, size, shift: [shift, 0] });
        const mirrored = await resized(imageOf(data.toReversed(), width, 1), { filter, size, shift: [-shift, 0] });
        expect(worstError(direct, mirrored.toReversed())).toBeLessThan(1e-9);
      },
    ));

  test('a NaN spreads only to the pixels that depend on it', async () => {
    const data = Float32Array.of(1, 2, NaN, 4, 5);
    const actual = await resized(imageOf(data, 5, 1), { filter: 'linear', factor: [3, 1] });
    expect([...actual].map(Number.isNaN).map(Number).join('')).toBe('000001111100000');
  });

  test('keeps ten-bit codes within ten bits', async () => {
    const edge = imageOf(Uint16Array.of(0, 0, 0, 1023, 1023, 1023), 6, 1, { depth: 10 });
    expect(Math.max(...(await resized(edge, { factor: [3, 1] })))).toBe(1023);
  });

  test('can extend the edge, and can leave alpha alone', async () => {
    const image = imageOf(Uint8Array.of(10, 1, 20, 2, 30, 3), 3, 1, { channels: 2 });
    expect([...(await resized(image, { shift: [2, 0] }))]).toEqual([0, 0, 0, 0, 10, 1]);
    expect([...(await resized(image, { shift: [2, 0], extend: true }))]).toEqual([10, 1, 10, 1, 10, 1]);
    expect([...(await resized(image, { ignoreAlpha: true }))]).toEqual([10, 255, 20, 255, 30, 255]);
    expect([...(await resized(image, { ignoreAlpha: true, fill: 7 }))]).toEqual([10, 7, 20, 7, 30, 7]);
  });

  test.each([
    ['centre', 0.5],
    ['left', 0],
  ])('keeps %s-sited chroma over its luma', async (siting, place) => {
    // Every sample holds its own position in the picture, so a right resize keeps that true.
    const ramp = (length, step, start) => Float64Array.from({ length }, (_, i) => start + i * step);
    const planes = [
      { data: ramp(32, 1, 0), channels: ['y'] },
      ...['cb', 'cr'].map((name) => ({ data: ramp(16, 2, place), channels: [name] })),
    ];
    const image = createImage({ width: 32, height: 1, planes, subsampling: '422', siting });
    const result = await resize(image, { filter: 'linear', factor: [1.75, 1], shift: [0.3, 0], backend });
    const [luma, chroma] = [await readSamples(result, 'y'), await readSamples(result, 'cb')];
    for (let i = 4; i < 24; i++) expect(chroma[i]).toBeCloseTo(luma[2 * i] * (1 - place) + luma[2 * i + 1] * place, 10);
  });
});

test.each([
  [{ factor: [0, 1] }, /factor/],
  [{ shift: [NaN, 0] }, /shift/],
  [{ factor: [10000, 10000] }, /past the limit/],
  [{ factor: [0.01, 1] }, /0x8/],
  [{ srcRoi: { x: 4, y: 0, width: 8, height: 8 } }, /source ROI 4,0,8,8 reaches outside/],
  [{ factor: [1e-4, 1], size: { width: 60000, height: 1 }, extend: true }, /lower the size/],
  [{ fill: 300 }, /fill is 300/],
  [{ filtre: 'linear' }, /filtre/],
])('resize refuses %j', async (options, message) => {
  await expect(resize(imageOf(noise('u8', 64), 8, 8), options)).rejects.toThrow(message);
});
