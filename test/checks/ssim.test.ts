import { afterEach, expect, test } from 'vitest';
import { compare } from '../../app/index.ts';
import { isFloat, SAMPLE_ARRAYS } from '../../app/model/samples.ts';
import { addon, threadCount } from '../../app/runtime/addon.ts';
import { instructions } from '../cpu/instructions.ts';
import recorded from '../fixtures/checks/ssim.json';
import { imageOf, noise } from '../support/images.ts';

/** The pair that record-ssim.py made. */
function pairOf({ kind, width, height, channels, low, high, texture, noise: spread, seed }) {
  let state = seed;
  const draw = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const samples = [0, 1].map(() => new SAMPLE_ARRAYS[kind](width * height * channels));
  for (let i = 0; i < samples[0].length; i++) {
    const pixel = Math.floor(i / channels);
    const value = ((1 - texture) * ((pixel % width) + Math.floor(pixel / width))) / (width + height) + texture * draw();
    for (const [side, unit] of [Math.min(Math.max(value + spread * (draw() - 0.5), 0), 1), value].entries()) {
      samples[side][i] = isFloat(kind) ? unit : Math.floor(low + unit * (high - low));
    }
  }
  return samples.map((data) =>
    imageOf(data, width, height, { channels, padding: 3, depth: high === 1023 ? 10 : undefined }),
  );
}

const ssimOf = async ([actual, reference], options = {}) =>
  (await compare(actual, reference, { ssim: true, ...options })).channels.map(({ ssim }) => ssim);

afterEach(() => {
  addon.setThreads(threadCount);
  instructions.chooseInstructionSet(instructions.instructionSets()[0]);
});

test.each(recorded.cases)('SSIM matches scikit-image on $kind, $width by $height', async (recording) => {
  const found = await ssimOf(pairOf(recording));
  expect(found).toHaveLength(recording.channels);
  const slack = recording.kind.endsWith('8') ? 5e-6 : 1e-12;
  for (const [channel, ssim] of recording.ssim.entries()) expect(Math.abs(found[channel] - ssim)).toBeLessThan(slack);
});

test('SSIM has the same bits with every instruction set and thread count', async () => {
  for (const recording of recorded.cases.filter(({ width }) => width > 100)) {
    const pair = pairOf(recording);
    const expected = await ssimOf(pair);
    for (const [index, name] of instructions.instructionSets().entries()) {
      instructions.chooseInstructionSet(name);
      addon.setThreads(1 + 2 * index);
      expect(await ssimOf(pair)).toEqual(expected);
      expect(instructions.lastInstructionSet()).toBe(name);
    }
  }
});

test('equal images score exactly 1, and so do those that differ only where ignored', async () => {
  const data = noise('f32', 40 * 40);
  const image = imageOf(data, 40, 40);
  const spoilt = imageOf(data.with(20 * 40 + 20, NaN), 40, 40);
  expect(await ssimOf([image, image])).toEqual([1]);
  expect(await ssimOf([spoilt, image])).toEqual([null]);
  expect(await ssimOf([spoilt, image], { ignore: [{ x: 20, y: 20, width: 1, height: 1 }] })).toEqual([1]);
});

test('an ignored area does not dilute the score', async () => {
  const pair = [1, 2].map((seed) => imageOf(noise('u8', 300 * 40, seed), 300, 40));
  const [ssim] = await ssimOf(pair, { ignore: [{ x: 0, y: 0, width: 240, height: 40 }] });
  expect(ssim).toBeLessThan(0.1);
});
