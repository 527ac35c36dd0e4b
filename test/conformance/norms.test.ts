import fc from 'fast-check';
import { expect, test } from 'vitest';
import { difference, norms, readSamples, statistics, toYcbcr } from '../../app/index.ts';
import { isFloat } from '../../app/model/samples.ts';
import { onEachBackend } from '../support/backends.ts';
import { imageOf, noise } from '../support/images.ts';
import { anySeed, anyType, between, forAll } from '../support/properties.ts';
import { referenceNorms } from './references.ts';

const row = (data, options) =>
  imageOf(data, data.length / (options?.channels?.length ?? options?.channels ?? 1), 1, options);

onEachBackend('norms', (backend) => {
  test('agree with float64 for every type and layout, with masks and ROIs; integer sums exactly', () =>
    forAll(
      300,
      {
        type: anyType,
        channels: between(1, 4),
        width: between(3, 200),
        height: between(2, 12),
        padding: between(0, 5),
        masked: fc.boolean(),
        inset: between(0, 1),
        seed: anySeed,
      },
      async ({ type, channels, width, height, padding, masked, inset, seed }) => {
        const [a, b] = [seed, seed + 1].map((own) => noise(type, width * height * channels, own));
        const mask = noise('u8', width * height, seed + 2)
          .map((value) => (masked && value % 3 === 0 ? 0 : value || 1))
          .fill(9, -1);
        const roi = { x: inset, y: inset, width: width - inset, height: height - inset };
        const options = { backend, roi, mask: masked ? imageOf(mask, width, height) : undefined };
        const actual = await norms(
          imageOf(a, width, height, { channels, padding }),
          imageOf(b, width, height, { channels }),
          options,
        );
        expect(actual).toHaveLength(channels);
        for (const [c, figures] of actual.entries()) {
          const expected = referenceNorms(
            a,
            b,
            channels,
            c,
            (i) => mask[i] && i % width >= inset && i >= inset * width,
          );
          for (const norm of ['inf', 'l1', 'l2']) {
            expect(Math.abs(figures.normAbs[norm] - expected.error[norm])).toBeLessThanOrEqual(
              isFloat(type) ? 1e-7 * expected.error[norm] : 0,
            );
            expect(figures.normRel[norm] / (expected.error[norm] / expected.reference[norm])).toBeCloseTo(1, 6);
          }
          const worst = { x: expected.worst % width, y: Math.floor(expected.worst / width) };
          expect(figures).toMatchObject({ counted: expected.counted, differing: expected.differing, worst });
        }
      },
    ));

  test.each([
    [Uint8Array, 0, 255],
    [Uint16Array, 0, 65535],
    [Int16Array, 32767, -32768],
  ])('the greatest errors over many pixels do not overflow (%#)', async (Samples, ours, theirs) => {
    const flat = (value) => imageOf(new Samples(2048 * 2048).fill(value), 2048, 2048);
    const [figures] = await norms(flat(ours), flat(theirs), { backend });
    const error = Math.abs(ours - theirs);
    expect(figures).toMatchObject({
      normAbs: { inf: error, l1: error * 2048 ** 2, l2: error * 2048 },
      psnr: 0,
      worst: { x: 0, y: 0 },
    });
  });

  test('a zero reference or an empty mask gives no number, and the reason', async () => {
    const [ones, zeros] = [row(Uint8Array.of(1, 1)), row(Uint8Array.of(0, 0))];
    const none = { inf: null, l1: null, l2: null };
    expect(await norms(ones, zeros, { backend })).toMatchObject([
      { normRel: none, maxAbs: 1, undefinedBecause: 'the reference is zero everywhere' },
    ]);
    expect(await norms(ones, ones, { backend, mask: zeros })).toMatchObject([
      { normRel: none, maxAbs: null, counted: 0 },
    ]);
  });

  test('NaN equals NaN, and differs from all else', async () => {
    const reference = row(Float32Array.of(NaN, Infinity, 2, 3));
    expect(await norms(reference, reference, { backend })).toMatchObject([
      { differing: 0, maxAbs: 0, psnr: Infinity, worst: null },
    ]);
    const other = row(Float32Array.of(NaN, Infinity, 100, NaN));
    expect(await norms(other, reference, { backend })).toMatchObject([
      { differing: 2, nonFinite: 1, maxAbs: null, worst: { x: 3, y: 0 } },
    ]);
    expect([...(await readSamples(await difference(other, reference, { backend })))]).toEqual([0, 0, 98, NaN]);
  });

  test('channels pair by name, and can be picked or left out', async () => {
    const [bgra, rgb] = [
      row(Uint8Array.of(3, 2, 1, 250), { channels: [...'bgra'] }),
      row(Uint8Array.of(1, 2, 9), { channels: 3 }),
    ];
    const errors = async (options) =>
      (await norms(bgra, rgb, { backend, ...options })).map(({ name, maxAbs }) => name + maxAbs);
    expect(await errors({})).toEqual(['r0', 'g0', 'b6', 'a5']);
    expect(await errors({ ignoreAlpha: true })).toEqual(['r0', 'g0', 'b6']);
    expect(await errors({ channel: 2 })).toEqual(['b6']);
    await expect(errors({ channel: 'q' })).rejects.toThrow(/no channel q/);
  });

  test('any kind of mask, and ignored rectangles, reach subsampled planes', async () => {
    const image = await toYcbcr(imageOf(noise('u8', 6 * 2 * 3), 6, 2, { channels: 3 }), { backend });
    const counted = async (options) =>
      (await norms(image, image, { backend, ...options })).map((figures) => figures.counted);
    expect(await counted({ mask: imageOf(new Float32Array(12).fill(-1e-20, 1, 3), 6, 2) })).toEqual([2, 2, 2]);
    expect(await counted({ mask: imageOf(new Uint8Array(48).fill(1, 0, 7), 6, 2, { channels: 4 }) })).toEqual([
      1, 1, 1,
    ]);
    expect(await counted({ ignore: [{ x: 3, y: 0, width: 99, height: 99 }] })).toEqual([6, 2, 2]);
  });

  test('statistics agree with plain sums, and survive NaN', () =>
    forAll(
      60,
      { type: anyType, channels: between(1, 4), width: between(2, 300), seed: anySeed },
      async ({ type, channels, width, seed }) => {
        const data = noise(type, width * 5 * channels, seed);
        if (isFloat(type)) data.fill(NaN, 0, channels).fill(-Infinity, -channels);
        const last = (await statistics(imageOf(data, width, 5, { channels, padding: 3 }), { backend })).at(-1);
        const values = [...data].filter((value, i) => i % channels === channels - 1 && Number.isFinite(value));
        const mean = values.reduce((sum, value) => sum + value) / values.length;
        const odd = Number(isFloat(type));
        expect(last).toMatchObject({ min: Math.min(...values), max: Math.max(...values), nan: odd, infinite: odd });
        expect(last.mean).toBeCloseTo(mean, 6);
        expect(last.deviation).toBeCloseTo(
          Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length),
          5,
        );
        expect(last.histogram.counts.reduce((sum, count) => sum + count)).toBe(values.length);
      },
    ));
});
