import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createImage, readSamples } from '../../app/index.ts';
import { SAMPLE_TYPES } from '../../app/model/samples.ts';
import { step } from '../../app/model/steps.ts';
import { withCompute } from '../../app/runtime/compute.ts';
import { retainImage } from '../../app/runtime/ownership.ts';
import { applySteps } from '../../app/steps/run.ts';
import { onEachBackend } from '../support/backends.ts';
import { imageOf, noise, worstError } from '../support/images.ts';

onEachBackend('correcting steps', (backend) => {
  const apply = (image, ...steps) =>
    withCompute(backend, async (compute) => retainImage(await applySteps(compute, image, steps)));
  const samples = async (image, ...steps) => [...(await readSamples(await apply(image, ...steps)))];
  const side = fc.integer({ min: 1, max: 9 });

  test('flip and shear move whole pixels of any type', async () => {
    const shape = [fc.constantFrom(...SAMPLE_TYPES), side, side, fc.integer({ min: 1, max: 4 })] as const;
    await fc.assert(
      fc.asyncProperty(...shape, fc.integer({ min: -20, max: 20 }), async (type, width, height, channels, slope) => {
        const data = noise(type, width * height * channels);
        const image = imageOf(data, width, height, { channels, padding: 3 });
        const taken = (from) =>
          [...data].map((_, i) => {
            const [x, y] = from(Math.floor(i / channels) % width, Math.floor(i / channels / width));
            return data[(y * width + x) * channels + (i % channels)];
          });
        expect(await samples(image, step('flip', {}))).toEqual(taken((x, y) => [x, height - 1 - y]));
        expect(await samples(image, step('flip', { axis: 'horizontal' }))).toEqual(taken((x, y) => [width - 1 - x, y]));
        expect(await samples(image, step('shear', { slope }))).toEqual(
          taken((x, y) => [(x - y * slope + 200 * width) % width, y]),
        );
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test('transfer follows the published curves, and leaves alpha alone', async () => {
    const floats = imageOf(Float64Array.of(0.002, 0.3, 0.5, 0.3), 2, 1, { channels: 2 });
    const encoded = await samples(floats, step('transfer', { direction: 'encode' }));
    expect(worstError(encoded, [0.02584, 0.3, 0.735357, 0.3])).toBeLessThan(1e-6);
    const ramp = Uint8Array.from({ length: 512 }, (_, i) => i % 256);
    expect(await samples(imageOf(ramp, 256, 2), step('transfer', { curve: 2.2 }))).toEqual(
      [...ramp].map((code) => Math.round(255 * (code / 255) ** 2.2)),
    );
  });

  test('mix saturates, and keeps the channels that it does not name', async () => {
    const image = imageOf(Uint8Array.of(10, 20, 30, 200, 100, 0), 2, 1, { channels: 3 });
    const mix = step('mix', { channels: [{ name: 'b', from: ['r', 'g'], gains: [1, 2], offset: 1 }] });
    expect(await samples(image, mix)).toEqual([10, 20, 51, 200, 100, 255]);
    expect(() => step('mix', { channels: [{ name: 'b', from: ['r'], gains: [] }] })).toThrow(/one gain for each/);
  });

  test('premultiply scales colour by alpha, and names what it needs', async () => {
    const image = imageOf(Uint8Array.of(200, 100, 255, 51), 1, 1, { channels: 4 });
    expect(await samples(image, step('premultiply', {}))).toEqual([40, 20, 51, 51]);
    await expect(apply(imageOf(Uint8Array.of(1), 1, 1), step('premultiply', {}))).rejects.toThrow(/with alpha/);
  });

  test('repitch skips the padding that was read as pixels', async () => {
    const image = imageOf(Uint8Array.of(1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0), 3, 4, { padding: 2 });
    expect(await samples(image, step('repitch', { padding: 1 }))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  });

  test('shiftChroma moves chroma by pixels of the picture, and not luma', async () => {
    const luma = noise('u8', 12);
    const planes = [
      { channels: ['y'], data: luma },
      { channels: ['cb', 'cr'], data: Uint8Array.of(0, 40, 40, 40, 80, 0) },
    ];
    const image = createImage({ width: 6, height: 2, subsampling: '420', planes });
    const moved = await apply(image, step('shiftChroma', { shift: [0.5, 0] }));
    expect(await readSamples(moved, 'y')).toEqual(luma);
    expect([...(await readSamples(moved, 'cb'))]).toEqual([0, 30, 70]);
    expect([...(await readSamples(moved, 'cr'))]).toEqual([40, 40, 10]);
  });
});
