import { depthOf } from '../../model/image.ts';
import { step } from '../../model/steps.ts';
import type { Evidence, SampledChannel } from '../evidence.ts';
import { lineStep } from '../line.ts';
import { rounded, type Suspect } from '../suspect.ts';

const CELLS = 4;
const MOST_LOST_BITS = 8;

/** The step between the values that a channel holds: 8 where the low three bits are always 0. */
function stepOf(values: Float64Array): number {
  let bits = 2 ** MOST_LOST_BITS;
  for (let i = 0; i < values.length; i++) bits |= values[i] as number;
  return bits & -bits;
}

/** Truncation errs to one side, by no more than a step, and by chance: all over the picture, but not at every sample. */
function biasOf(
  { actual, reference, moments }: SampledChannel,
  { grid: [columns, rows] }: Evidence,
): number | undefined {
  const bias = moments.mean.actual - moments.mean.reference;
  const coarse = bias < 0 ? moments.variance.actual && stepOf(actual) : moments.variance.reference && stepOf(reference);
  const reach = Math.max(coarse - 1, 1);
  const [hit, missed] = [new Set<number>(), new Set<number>()];
  let strays = 0;
  for (let i = 0; i < actual.length; i++) {
    const error = ((actual[i] as number) - (reference[i] as number)) * Math.sign(bias);
    if (error < 0 || error > reach) strays++;
    const cell =
      Math.floor(((i % columns.length) * CELLS) / columns.length) +
      Math.floor((Math.floor(i / columns.length) * CELLS) / rows.length) * CELLS;
    (error === 0 ? missed : hit).add(cell);
  }
  const mixed = [...hit].filter((cell) => missed.has(cell)).length;
  return strays <= 0.03 * actual.length && mixed > 0.6 * CELLS ** 2 ? bias : undefined;
}

export const rounding: Suspect = {
  cause: 'rounding',
  pointwise: true,
  // Truncating where the reference rounds leaves half the samples 1 lower, and no offset removes more than half of that.
  least: 0.15,
  propose(evidence) {
    const { code, colours, images, info, noise } = evidence;
    if (!code) return [];
    const differing = colours.filter(({ moments }) => moments.meanSquaredError > 0);
    if (differing.some(({ moments }) => moments.meanSquaredError > noise ** 2)) return [];
    const biases = new Map(differing.map((channel) => [channel.name, biasOf(channel, evidence) ?? 0]));
    const found = [...biases.values()].filter(Boolean);
    if (found.length === 0) return [];
    const bias = rounded(found.reduce((sum, each) => sum + each) / found.length, 2);
    const asFloats = step('convert', { type: 'f32', depth: depthOf(info) });
    const biased = lineStep(images.reference, (name) => ({ gain: 1, offset: rounded(biases.get(name) ?? 0, 2) }));
    return [
      {
        side: 'reference',
        steps: [asFloats, biased],
        finding: `Values are rounded ${bias < 0 ? 'down' : 'up'}, by ${Math.abs(bias)} on average`,
        hint: `${bias < 0 ? 'Truncating' : 'A reference that truncates'} instead of rounding to nearest does this.`,
        parameters: { bias },
      },
    ];
  },
};
