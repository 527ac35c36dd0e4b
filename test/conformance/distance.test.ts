import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSamples, signedDistance, threshold, voronoi } from '../../app/index.ts';
import { SAMPLE_ARRAYS } from '../../app/model/samples.ts';
import { onEachBackend } from '../support/backends.ts';
import { imageOf, seeded, worstError } from '../support/images.ts';
import { anySeed, anyType, between, decimal, forAll } from '../support/properties.ts';
import { bruteForceDistance } from './references.ts';

const anyMask = {
  width: between(1, 70),
  height: between(1, 45),
  density: fc.constantFrom(0.002, 0.02, 0.5, 0.98),
  seed: anySeed,
};

function maskOf({ width, height, density, seed }) {
  const random = seeded(seed);
  return Uint8Array.from({ length: width * height }, () => Number(random() < density));
}

/** Coverage of a disc, from 16 x 16 samples a pixel, and the true distance to its rim. */
function disc(size, cx, cy, radius) {
  const rim = (x, y) => radius - Math.hypot(x - cx, y - cy);
  const exact = Float64Array.from({ length: size * size }, (_, i) => rim((i % size) + 0.5, Math.floor(i / size) + 0.5));
  const coverage = Float32Array.from(exact, (distance, i) => {
    if (Math.abs(distance) > 1) return Number(distance > 0);
    let inside = 0;
    for (let k = 0; k < 256; k++)
      inside += rim((i % size) + ((k % 16) + 0.5) / 16, Math.floor(i / size) + ((k >> 4) + 0.5) / 16) > 0;
    return inside / 256;
  });
  return { exact, coverage };
}

onEachBackend('distance', (backend) => {
  const fieldOf = async (image, options = {}) => readSamples(await signedDistance(image, { ...options, backend }));
  const step = imageOf(Uint8Array.of(0, 0, 9, 9), 4, 1);

  test('equals brute force on random masks of any size, type and pitch', () =>
    forAll(
      150,
      { ...anyMask, type: anyType, padding: between(0, 5), invert: fc.boolean(), precise: fc.boolean() },
      async (given) => {
        const { width, height, type, padding, invert, precise } = given;
        const mask = maskOf(given);
        const image = imageOf(SAMPLE_ARRAYS[type].from(mask), width, height, { padding });
        const actual = await fieldOf(image, {
          threshold: 0.5,
          invert,
          allowEmpty: true,
          type: precise ? 'f64' : 'f32',
        });
        const exact = bruteForceDistance(
          mask.map((inside) => inside ^ invert),
          width,
          height,
        );
        expect(worstError(actual, exact)).toBeLessThanOrEqual(precise ? 0 : 1e-5);
      },
    ));

  test.each([
    [65535, 2],
    [2, 65535],
    [1500, 1100],
  ])('is exact far from a lone pixel at %ix%i', async (width, height) => {
    const mask = new Uint8Array(width * height).fill(1, 0, 1);
    const exact = Float64Array.from(mask, (_, i) =>
      i ? 0.5 - Math.sqrt((i % width) ** 2 + Math.floor(i / width) ** 2) : 0.5,
    );
    expect(worstError(await fieldOf(imageOf(mask, width, height), { type: 'f64' }), exact)).toBe(0);
  });

  test('a mirrored mask gives the mirrored field', () =>
    forAll(30, anyMask, async (given) => {
      const field = (mask) => fieldOf(imageOf(mask, given.width, given.height), { threshold: 1, allowEmpty: true });
      expect((await field(maskOf(given).reverse())).reverse()).toEqual(await field(maskOf(given)));
    }));

  test('the Voronoi map names a nearest pixel of the other side', () =>
    forAll(40, { ...anyMask, width: between(2, 70) }, async (given) => {
      const { width, height } = given;
      const mask = maskOf(given).fill(0, 0, 1).fill(1, 1, 2);
      const sites = await readSamples(await voronoi(imageOf(mask, width, height), { backend }));
      const viaSites = Float64Array.from(mask, (inside, i) => {
        const [x, y] = sites.subarray(2 * i);
        const distance = Math.sqrt((x - (i % width)) ** 2 + (y - Math.floor(i / width)) ** 2) - 0.5;
        return mask[y * width + x] === inside ? NaN : inside ? distance : -distance;
      });
      expect(worstError(viaSites, bruteForceDistance(mask, width, height))).toBe(0);
    }));

  test('sub-pixel distances follow an analytic disc', () =>
    forAll(
      25,
      { cx: decimal(60, 100), cy: decimal(60, 100), radius: decimal(4, 55), bytes: fc.boolean() },
      async ({ cx, cy, radius, bytes }) => {
        const { exact, coverage } = disc(160, cx, cy, radius);
        const data = bytes ? Uint8Array.from(coverage, (share) => Math.round(255 * share)) : coverage;
        const actual = await fieldOf(imageOf(data, 160, 160), { subpixel: true });
        expect(worstError(actual, exact)).toBeLessThanOrEqual(0.25);
        expect(
          exact.reduce((sum, value, i) => sum + Math.abs(value - actual[i]), 0) / exact.length,
        ).toBeLessThanOrEqual(0.05);
      },
    ));

  test('a hard edge lies between its pixels, with or without sub-pixel', async () => {
    expect([...(await fieldOf(step))]).toEqual([-1.5, -0.5, 0.5, 1.5]);
    expect([...(await fieldOf(step, { subpixel: true }))]).toEqual([-1.5, -0.5, 0.5, 1.5]);
  });

  test('takes a sign, a shift and a spread', async () => {
    expect([...(await fieldOf(step, { sign: 'outside' }))]).toEqual([1.5, 0.5, -0.5, -1.5]);
    expect([...(await fieldOf(step, { sign: 'none' }))]).toEqual([1.5, 0.5, 0.5, 1.5]);
    expect([...(await fieldOf(step, { shift: [0.25, 0] }))]).toEqual([-1.75, -0.75, 0.25, 1.25]);
    expect(await fieldOf(step, { spread: 1 })).toEqual(Uint8Array.of(0, 64, 191, 255));
  });

  test.each([1, 255, 0.9])('finds the threshold of a mask of 0 and %f', async (level) => {
    const field = await signedDistance(imageOf(Float32Array.of(0, NaN, level, level), 4, 1), { backend });
    expect(field.threshold.value).toBeCloseTo(level / 2, 6);
    expect([...(await readSamples(field))]).toEqual([-1.5, -0.5, 0.5, 1.5]);
  });

  test("Otsu's threshold parts two clusters that an outlier would hide from the default", async () => {
    const image = imageOf(
      Uint8Array.from({ length: 200 }, (_, i) => (i === 199 ? 255 : (i < 100 ? 10 : 70) + (i % 5))),
      200,
      1,
    );
    const mask = await threshold(image, { threshold: 'otsu', backend });
    expect(mask.threshold.value).toBe(42);
    expect((await readSamples(mask)).indexOf(255)).toBe(100);
  });

  test('an empty side is an error that gives the range and a threshold that works', async () => {
    const faint = imageOf(Float32Array.of(0, 0.9), 2, 1);
    await expect(fieldOf(faint, { threshold: 1 })).rejects.toMatchObject({
      message: expect.stringMatching(/nothing inside.*from 0 to 0\.9/),
      remedies: [{ kind: 'change-step', settings: { threshold: 0.45 } }],
    });
    await expect(fieldOf(faint, { threshold: 0 })).rejects.toThrow(/nothing outside/);
    await expect(fieldOf(imageOf(Uint8Array.of(5, 5), 2, 1))).rejects.toThrow(/Every sample is 5/);
  });
});
