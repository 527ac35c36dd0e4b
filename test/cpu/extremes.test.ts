// Sizes at which the fast paths change their arithmetic or their way of writing.
import { describe, expect, it, onTestFinished } from 'vitest';
import { createImage, norms, readSamples, resize, signedDistance, takePlane } from '../../app/index.ts';
import { nominalRange, SAMPLE_ARRAYS } from '../../app/model/samples.ts';
import { noise, worstError } from '../support/images.ts';
import { instructions } from './instructions.ts';

const cpu = { backend: 'cpu' } as const;
const flat = (type, value: number, width: number, height: number, channels = 1) =>
  createImage({ width, height, channels, data: new SAMPLE_ARRAYS[type](width * height * channels).fill(value) });

describe('the CPU backend', () => {
  it.each(['u8', 'u16', 'i16'])('keeps flat %s flat under any number of taps', async (type) => {
    const value = nominalRange(type)[1] - 2;
    for (const long of [47, 93, 700, 4001, 65535])
      for (const [width, height] of [
        [long, 3],
        [3, long],
      ])
        for (const filter of ['super', 'lanczos-advanced'] as const) {
          const small = await resize(flat(type, value, width, height, 3), {
            ...cpu,
            filter,
            size: { width: 1, height: 1 },
          });
          expect([...(await readSamples(small))], `${width}x${height} ${filter}`).toEqual([value, value, value]);
        }
  });

  it.each(instructions.instructionSets())('keeps an infinity under many taps with %s', async (set) => {
    instructions.chooseInstructionSet(set);
    onTestFinished(() => instructions.chooseInstructionSet('best'));
    const small = await resize(flat('f32', Infinity, 300, 1), {
      ...cpu,
      filter: 'super',
      size: { width: 1, height: 1 },
    });
    expect([...(await readSamples(small))]).toEqual([Infinity]);
  });

  it('gives a result too large for the caches the samples of its parts', async () => {
    const source = createImage({ width: 300, height: 400, channels: 3, data: noise('u8', 300 * 400 * 3) });
    const options = { ...cpu, factor: [5.3, 4.9], filter: 'cubic' } as const;
    const whole = await readSamples(await resize(source, options), 'g');
    const part = await resize(await takePlane(source, { name: 'g' }), options);
    expect(worstError(whole, await readSamples(part))).toBe(0);
  });

  it.each([
    [65535, 30],
    [30, 65535],
    [26000, 30],
  ])('measures the longest distances of %ix%i exactly', async (width, height) => {
    const data = new Uint8Array(width * height);
    data[data.length - 1] = 255;
    const field = await signedDistance(createImage({ width, height, data }), { ...cpu, type: 'f64', sign: 'none' });
    const squared = (i: number) => (width - 1 - (i % width)) ** 2 + (height - 1 - Math.floor(i / width)) ** 2 || 1;
    const expected = new Float64Array(data.length).map((_, i) => Math.sqrt(squared(i)) - 0.5);
    expect(worstError(await readSamples(field), expected)).toBe(0);
  });

  it.each(['u8', 'i8', 'u16', 'i16'])('sums the greatest errors of %s without overflow', async (type) => {
    const [low, high] = nominalRange(type);
    for (const [width, height] of [
      [65535, 3],
      [1, 65535],
    ]) {
      const [{ normRel, psnr }] = await norms(flat(type, low, width, height), flat(type, high, width, height), cpu);
      for (const norm of Object.values(normRel)) expect(norm).toBeCloseTo((high - low) / high, 12);
      expect(psnr).toBeCloseTo(0, 12);
    }
  });
});
