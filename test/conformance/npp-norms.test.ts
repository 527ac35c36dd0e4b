import { expect, test } from 'vitest';
import { norms } from '../../app/index.ts';
import { onEachBackend } from '../support/backends.ts';
import { imageFrom, recordedCalls } from '../support/npp.ts';

const calls = recordedCalls('norms');
const nameOf = ({ norm, type, layout }) => `${norm}_${type}_${layout}R`;
const hasZeroReference = (call) => call.src2.data.every((value) => value === 0);
const WRONG_IN_NPP = 'Inf_16s_AC4R';

async function replay(call, backend) {
  const channels = await norms(imageFrom(call.src1), imageFrom(call.src2), {
    ignoreAlpha: call.layout === 'AC4',
    channel: call.channel === null ? undefined : call.channel - 1,
    mask: call.mask ? imageFrom(call.mask) : undefined,
    backend,
  });
  return channels.map(({ normRel }) => normRel[call.norm.toLowerCase()]);
}

onEachBackend('nppiNormRel', (backend) => {
  test('the 71 sound variants are matched', async () => {
    const sound = calls.filter((call) => !hasZeroReference(call) && nameOf(call) !== WRONG_IN_NPP);
    expect(new Set(sound.map(nameOf)).size).toBe(71);
    for (const call of sound) {
      const actual = await replay(call, backend);
      expect(actual).toHaveLength(call.result.data.length);
      for (const [c, expected] of call.result.data.entries()) {
        expect(Math.abs(actual[c] / expected - 1), nameOf(call)).toBeLessThan(4e-8);
      }
    }
  });

  test(`${WRONG_IN_NPP} gives the true norm, not NPP's`, async () => {
    const call = calls.find((candidate) => nameOf(candidate) === WRONG_IN_NPP);
    const [actual, reference] = [[...call.src1.data], [...call.src2.data]];
    const peak = (values, c) => Math.max(...values.filter((_, i) => i % 4 === c).map(Math.abs));
    const errors = actual.map((value, i) => value - reference[i]);
    const truth = [0, 1, 2].map((c) => peak(errors, c) / peak(reference, c));
    expect(await replay(call, backend)).toEqual(truth);
    expect(call.result.data[0]).toBeLessThan(0.6 * truth[0]);
  });

  test("a zero reference gives no figure, not NPP's 255 or FLT_MAX", async () => {
    const zero = calls.filter(hasZeroReference);
    expect(zero.length).toBeGreaterThan(0);
    for (const call of zero) expect(await replay(call, backend)).toEqual([null]);
  });
});
