import { lumaWeights, type MatrixName } from '../../model/colour.ts';
import { type Pair, perAxis } from '../../model/geometry.ts';
import { channelOf, RGB, subsamplingOf } from '../../model/image.ts';
import { step } from '../../model/steps.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Evidence } from '../evidence.ts';
import { momentsOf, type Values } from '../moments.ts';
import { busySpots, readPatches } from '../patches.ts';
import { fitShift, patchErrors } from '../subpixel.ts';
import { leastBy, rounded, type Side, type Suspect, signed } from '../suspect.ts';

/** Siting errors are often under one code, so rounding is much of what remains. */
const LEAST = 0.2;
/** Where luma differs by more than rounding, as after compression, the shift must be most of the chroma error. */
const LEAST_WITH_LUMA = 0.6;
const LEAST_SHIFT = 0.2;

/** A channel of Y'CbCr, as weights of the channels that the image has. */
type Weights = readonly (readonly [name: string, weight: number])[];

interface Split {
  matrix: MatrixName;
  luma: Weights;
  chroma: Weights[];
}

function splitOfRgb(matrix: MatrixName): Split {
  const luma = RGB.map((name, index) => [name, lumaWeights(matrix)[index] as number] as const);
  const less = (own: string): Weights => luma.map(([name, weight]) => [name, Number(name === own) - weight]);
  return { matrix, luma, chroma: [less('b'), less('r')] };
}

function sampled({ channels }: Evidence, weights: Weights): Values {
  function sum(side: Side): Float64Array {
    const terms = weights.map(([name]) => channels.find((channel) => channel.name === name)?.[side] as Float64Array);
    const values = new Float64Array((terms[0] as Float64Array).length);
    for (const [index, [, weight]] of weights.entries()) {
      const term = terms[index] as Float64Array;
      for (let i = 0; i < values.length; i++) (values[i] as number) += weight * (term[i] as number);
    }
    return values;
  }
  return { actual: sum('actual'), reference: sum('reference') };
}

function splitOf(evidence: Evidence): Split | undefined {
  const { model } = evidence.info.meaning;
  if (model === 'ycbcr') return { matrix: 'bt601', luma: [['y', 1]], chroma: [[['cb', 1]], [['cr', 1]]] };
  const splits = model === 'rgb' ? (['bt601', 'bt709', 'bt2020'] as const).map(splitOfRgb) : [];
  return leastBy(splits, ({ luma }) => momentsOf([sampled(evidence, luma)]).meanSquaredError);
}

export const siting: Suspect = {
  cause: 'siting',
  pointwise: false,
  least: LEAST,
  async propose(evidence) {
    const { pair, info, images } = evidence;
    const split = images.actual.meaning.model === info.meaning.model && splitOf(evidence);
    if (!split) return [];
    const chroma = split.chroma.map((weights) => ({ weights, ...sampled(evidence, weights) }));
    const lumaError = momentsOf([sampled(evidence, split.luma)]).meanSquaredError;
    if (lumaError > momentsOf(chroma).meanSquaredError) return [];
    const least = lumaError > Math.max(evidence.code, evidence.peak / 255) ** 2 / 4 ? LEAST_WITH_LUMA : LEAST;
    const parts = await Promise.all(
      chroma.map(({ weights, reference }) => {
        const signalOf = (image: Image) => weights.map(([name, weight]) => [channelOf(image, name), weight] as const);
        const signals = { actual: signalOf(pair.actual), reference: signalOf(pair.reference) };
        return readPatches(evidence.compute, signals, busySpots(evidence, reference).slice(0, 12), [0, 0]);
      }),
    );
    const patches = { ...(parts[0] as (typeof parts)[number]), patches: parts.flatMap((part) => part.patches) };
    const before = patchErrors(patches).reduce((sum, error) => sum + error, 0);
    if (before === 0) return [];
    const { side, filter, error, shift: inSamples } = fitShift(patches);
    const shift: Pair = perAxis((axis) => rounded(inSamples[axis] * subsamplingOf(info)[axis], 2));
    if (error > (1 - least) * before || Math.hypot(...shift) < LEAST_SHIFT) return [];
    const move = perAxis((axis) => (side === 'actual' ? 0 - shift[axis] : shift[axis]));
    return [
      {
        side,
        steps: [step('shiftChroma', { shift: move, filter, matrix: split.matrix })],
        finding: `Chroma is shifted by ${shift.map((each) => signed(each, 2)).join(', ')} px against luma`,
        hint: 'Mixing up chroma sitings, such as centre and left, does this.',
        parameters: { x: shift[0], y: shift[1] },
      },
    ];
  },
};
