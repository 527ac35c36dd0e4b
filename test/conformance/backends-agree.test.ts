// CUDA against the CPU, on the sizes, pitches and crops that choose between the kernels' paths.
import { describe, expect, test } from 'vitest';
import * as planescope from '../../app/index.ts';
import { isFloat, SAMPLE_TYPES } from '../../app/model/samples.ts';
import { hasCuda } from '../support/backends.ts';
import { imageOf, noise, seeded, worstError } from '../support/images.ts';

const { createImage, crop, norms, readSamples, resize, signedDistance, statistics, toRgb, toYcbcr } = planescope;
const [WIDE, HIGH] = [3840, 2160];

/** The ways in which a picture can lie in memory: a margin that is cropped away, and what its pitch is a multiple of. */
const PLACINGS = [
  { margin: 0, multiple: 16 },
  { margin: 1, multiple: 16 },
  { margin: 3, multiple: 1 },
];

/** Noise, after `change` has had its way with the samples. */
function picture(type, width, height, { channels = 1, margin = 0, multiple = 1, seed = 1, change = (_) => {} } = {}) {
  const row = (width + margin) * (channels.length ?? channels);
  const data = noise(type, row * (height + margin), seed);
  change(data);
  const padding = (multiple - (row % multiple)) % multiple;
  const image = imageOf(data, width + margin, height + margin, { channels, padding });
  return crop(image, { rect: { x: margin, y: margin, width, height } });
}

function withSpecials(data) {
  if (!(data instanceof Float32Array || data instanceof Float64Array)) return;
  const random = seeded(data.length + Math.floor(1e6 * Math.abs(data[0])));
  for (const value of [NaN, Infinity, -Infinity, -0, NaN]) data[Math.floor(random() * data.length)] = value;
}

const onBoth = (run) => Promise.all([run('cuda'), run('cpu')]);

async function expectSameImage(operation, image, options, allowed = 0) {
  const [ours, theirs] = await onBoth((backend) => operation(image, { ...options, backend }));
  for (const [index, plane] of theirs.planes.entries()) {
    const actual = await readSamples({ ...ours, planes: [ours.planes[index]] });
    const error = worstError(actual, await readSamples({ ...theirs, planes: [plane] }));
    const { width, height, pitch, offset, channels } = image.planes[0];
    expect(error, JSON.stringify({ width, height, pitch, offset, channels, options })).toBeLessThanOrEqual(allowed);
  }
}

/** Sums of floats depend on their order, so they need agree only to twelve digits or so. */
function nearly(value) {
  if (typeof value === 'number' && Number.isFinite(value) && !Number.isInteger(value))
    return expect.closeTo(value, 10 - Math.ceil(Math.log10(Math.max(Math.abs(value), 1))));
  if (Array.isArray(value)) return value.map(nearly);
  if (value && typeof value === 'object')
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, nearly(item)]));
  return value;
}

describe.skipIf(!hasCuda)('cuda agrees with the cpu', () => {
  describe('resize', () => {
    const allowed = (type) => ({ f32: 1e-5, f64: 1e-13 })[type] ?? 1;
    const RESIZES = [
      { filter: 'nearest', factor: [0.13, 0.21] },
      { filter: 'linear', shift: [0.3, -0.6] },
      { filter: 'linear', factor: [2.7, 0.3] },
      { filter: 'cubic', factor: [0.73, 1.5] },
      { filter: 'super', factor: [0.37, 0.37] },
      { filter: 'lanczos', factor: [1.5, 1], shift: [-2.25, 0] },
      { filter: 'lanczos-advanced', factor: [0.55, 0.5] },
      { filter: 'lanczos-advanced', factor: [0.11, 0.07] },
      { filter: 'sinc', lobes: 20, shift: [0.5, 0.25] },
    ];

    test.each(SAMPLE_TYPES)('%s in every layout', async (type) => {
      for (const channels of [1, 2, 3, 4]) {
        for (const placing of PLACINGS) {
          const image = await picture(type, 203, 61, { channels, ...placing, change: withSpecials });
          for (const options of RESIZES) await expectSameImage(resize, image, options, allowed(type));
        }
      }
    });

    test.each(SAMPLE_TYPES)('%s with thousands of taps, and with one pixel', async (type) => {
      for (const [width, height] of [
        [5003, 9],
        [5, 4001],
        [1, 1],
      ]) {
        const image = await picture(type, width, height, { channels: 3, margin: 1 });
        await expectSameImage(resize, image, { size: { width: 2, height: 3 } }, allowed(type));
      }
    });

    test.each(SAMPLE_TYPES)('%s with one or two taps, past the size of a small job', async (type) => {
      for (const channels of [1, 2, 3, 4]) {
        const image = await picture(type, 803, 601, {
          channels,
          ...PLACINGS[channels % 2 ? 2 : 0],
          change: withSpecials,
        });
        await expectSameImage(resize, image, { filter: 'linear', factor: [1.7, 0.4] }, allowed(type));
        await expectSameImage(resize, image, { filter: 'linear', factor: [0.85, 0.81] }, allowed(type));
        await expectSameImage(resize, image, { filter: 'nearest', factor: [0.9, 1.3] });
      }
    });

    test.each(['u8', 'f32'])('%s at 4K', async (type) => {
      const image = await picture(type, WIDE, HIGH, { channels: type === 'u8' ? 3 : 1 });
      for (const options of RESIZES.slice(0, 8)) await expectSameImage(resize, image, options, allowed(type));
    });
  });

  describe('colour', () => {
    const CODINGS = [
      ...['444', '422', '420', '440', '411'].map((subsampling) => ({ subsampling, matrix: 'bt709' })),
      { siting: 'left', range: 'full' },
      { siting: 'top-left' },
      { pitches: [263, 133, 135] },
      { depth: 10 },
      ...['444', '422', '420'].map((subsampling) => ({ subsampling, match: 'npp' })),
      { matrix: 'analogue', range: 'full', match: 'npp' },
    ];

    async function expectSameBothWays(image, coding) {
      await expectSameImage(toYcbcr, image, coding);
      const coded = await toYcbcr(image, { ...coding, backend: 'cpu' });
      const ways = coding.match ? [{ match: 'npp' }] : [{ upsampling: 'bilinear' }, { upsampling: 'nearest' }];
      for (const [index, way] of ways.entries())
        await expectSameImage(toRgb, coded, { ...way, order: index ? 'bgr' : 'rgb' });
    }

    test.each(['rgb', 'bgr', 'bgra', 'argb', 'y'])('8-bit %s', async (order) => {
      for (const placing of PLACINGS) {
        for (const [width, height] of [
          [263, 11],
          [32, 6],
          [2, 3],
        ]) {
          const image = await picture('u8', width, height, { channels: [...order], ...placing });
          for (const coding of CODINGS) await expectSameBothWays(image, coding);
        }
      }
    });

    test('interleaved chroma', async () => {
      const planes = [
        { data: noise('u8', 75 * 21), channels: ['y'] },
        { data: noise('u8', 38 * 11 * 2, 2), channels: ['cb', 'cr'] },
      ];
      await expectSameImage(toRgb, createImage({ width: 75, height: 21, planes, subsampling: '420' }), {});
    });

    test('at 4K', async () => {
      const image = await picture('u8', WIDE, HIGH, { channels: [...'bgr'] });
      for (const coding of [{}, { match: 'npp' }]) await expectSameBothWays(image, coding);
    });
  });

  describe('distance', () => {
    const SHAPES = {
      noise: (random) => random() < 0.5,
      dots: (random) => random() < 0.0005,
      blobs: (_, x, y) => Math.sin(x / 97) * Math.cos(y / 61) > 0.3,
      corner: (_, x, y) => x + y === 0,
      empty: () => false,
    };

    function maskOf(shape, width, height) {
      const random = seeded(width);
      const data = new Uint8Array(width * height).map((_, i) => SHAPES[shape](random, i % width, (i / width) | 0));
      return createImage({ width, height, data });
    }

    async function expectSameField(mask, options = {}) {
      await expectSameImage(signedDistance, mask, { threshold: 0.5, allowEmpty: true, ...options });
    }

    test.each(Object.keys(SHAPES))('%s', async (shape) => {
      for (const [width, height] of [
        [1, 70],
        [33, 1],
        [128, 64],
        [1031, 289],
      ]) {
        const mask = maskOf(shape, width, height);
        for (const options of [{}, { type: 'f64', invert: true, sign: 'none' }]) await expectSameField(mask, options);
      }
    });

    test.each([
      [14001, 5],
      [65535, 3],
      [3, 65535],
    ])('%i by %i, past plain shared memory or 32-bit squares', async (width, height) => {
      for (const shape of ['dots', 'corner']) await expectSameField(maskOf(shape, width, height));
    });

    test.each(SAMPLE_TYPES)('a channel of %s', async (type) => {
      const image = await picture(type, 97, 45, { channels: 3, ...PLACINGS[2], change: withSpecials });
      await expectSameImage(signedDistance, image, { plane: 'g' });
    });

    test.each(['noise', 'dots', 'blobs'])('the nearest pixels of %s are equally near', async (shape) => {
      const mask = maskOf(shape, 517, 130);
      const sides = await readSamples(mask);
      const [ours, theirs] = await onBoth(async (backend) => {
        const sites = await readSamples(await planescope.voronoi(mask, { backend }));
        return Array.from(sides, (side, i) => {
          const [x, y] = sites.subarray(2 * i, 2 * i + 2);
          return sides[y * 517 + x] === 1 - side ? (x - (i % 517)) ** 2 + (y - Math.floor(i / 517)) ** 2 : NaN;
        });
      });
      expect(worstError(ours, theirs)).toBe(0);
    });

    test.each(['noise', 'blobs'])('%s at 4K', (shape) => expectSameField(maskOf(shape, WIDE, HIGH)));
  });

  describe('figures', () => {
    async function expectSameFigures(type, width, height, options) {
      const actual = await picture(type, width, height, options);
      const reference = await picture(type, width, height, { ...options, margin: 0, seed: 2 });
      const sparse = (data) => data.set(data.map((code) => (code % 3 ? code : 0)));
      for (const mask of [undefined, await picture('u8', width, height, { margin: options.margin, change: sparse })]) {
        const [ours, theirs] = await onBoth((backend) => norms(actual, reference, { mask, backend }));
        expect(ours).toEqual(isFloat(type) ? nearly(theirs) : theirs);
      }
      const [ours, theirs] = await onBoth((backend) => statistics(actual, { backend }));
      expect(ours).toEqual(nearly(theirs));
    }

    test.each(SAMPLE_TYPES)('%s in every layout', async (type) => {
      for (const channels of [1, 2, 3, 4]) {
        for (const placing of PLACINGS) await expectSameFigures(type, 613, 67, { channels, ...placing });
        await expectSameFigures(type, 48, 5, { channels, change: withSpecials });
        await expectSameFigures(type, 1, 3, { channels });
      }
    });

    test.each([
      ['u8', 3],
      ['u16', 1],
      ['f32', 1],
    ])('%s with %i channels at 4K', (type, channels) => expectSameFigures(type, WIDE, HIGH, { channels }));
  });

  test('conversions, masks and texture fetches at 4K', async () => {
    const image = await picture('f32', WIDE, HIGH, { margin: 1, change: withSpecials });
    await expectSameImage(planescope.convert, image, { type: 'i16', gain: 40000 });
    await expectSameImage(planescope.threshold, image, { threshold: 0.25 });
    await expectSameImage(planescope.sampleTexture, image, { shift: [0.3, -1.7] });
  });
});
