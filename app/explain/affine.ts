// Mistakes that are a matrix on the three colour channels.
import { type ColourMatrix, rgbToYcbcrMatrix, triple, type YcbcrCoding, ycbcrToRgbMatrix } from '../model/colour.ts';
import { clamp } from '../model/geometry.ts';
import { depthOf, type ImageInfo, RGB, sampleTypeOf, YCBCR } from '../model/image.ts';
import { isSigned } from '../model/samples.ts';
import { type ImageStep, step } from '../model/steps.ts';
import type { Evidence } from './evidence.ts';
import { leastBy, otherSide, type Proposal, SIDES, type Side, type Wording } from './suspect.ts';

/** Enough to choose among a few matrices. */
const STRIDE = 5;

export type Coding = Pick<YcbcrCoding, 'matrix' | 'range'>;

/** The matrix for each side: `reference` repeats the mistake, and `actual` undoes it. */
export interface AffineMistake extends Wording, Record<Side, ColourMatrix> {}

/** The colour channels in the order of a matrix, if the image has codes that colour conversion knows. */
export function colourNames(info: ImageInfo): readonly string[] | undefined {
  if (isSigned(sampleTypeOf(info)) || (depthOf(info) ?? 8) < 8) return undefined;
  return info.meaning.model === 'rgb' ? RGB : info.meaning.model === 'ycbcr' ? YCBCR : undefined;
}

function product(outer: ColourMatrix, inner: ColourMatrix): ColourMatrix {
  return triple((row) => {
    const [first, second, third, offset] = outer[row];
    const at = (column: 0 | 1 | 2 | 3): number =>
      first * inner[0][column] + second * inner[1][column] + third * inner[2][column];
    return [at(0), at(1), at(2), at(3) + offset];
  });
}

const UNCHANGED: ColourMatrix = [
  [1, 0, 0, 0],
  [0, 1, 0, 0],
  [0, 0, 1, 0],
];

/**
 * A trip into the other colour model with one coding, and back with another, in the image's own codes.
 * `between` acts in that other model.
 */
export function roundTrip(info: ImageInfo, out: Coding, back: Coding, between = UNCHANGED): ColourMatrix {
  const depths = { rgb: depthOf(info), ycbcr: depthOf(info) };
  const [leave, come] =
    info.meaning.model === 'rgb' ? [rgbToYcbcrMatrix, ycbcrToRgbMatrix] : [ycbcrToRgbMatrix, rgbToYcbcrMatrix];
  const full = (coding: Coding): YcbcrCoding => ({ ...coding, siting: 'centre' });
  return product(come(full(back), depths), product(between, leave(full(out), depths)));
}

/** Gains of zero are left out: they would cost a pass, and spread NaN. */
function mixStep(names: readonly string[], matrix: ColourMatrix): ImageStep {
  const tidy = (value: number): number => Number(value.toFixed(7)) + 0;
  const channels = matrix.map((row, index) => {
    const gains = row.slice(0, 3).map(tidy);
    const from = names.filter((_, column) => gains[column] !== 0);
    return { name: names[index] as string, from, gains: gains.filter(Boolean), offset: tidy(row[3]) };
  });
  return step('mix', { channels });
}

function errorOf(
  { channels, limits: [low, high] }: Evidence,
  names: readonly string[],
  matrix: ColourMatrix,
  side: Side,
): number {
  const of = (which: Side): Float64Array[] =>
    names.map((name) => channels.find((channel) => channel.name === name)?.[which] as Float64Array);
  const [first, second, third] = of(side) as [Float64Array, Float64Array, Float64Array];
  let sum = 0;
  for (const [row, wanted] of of(otherSide(side)).entries()) {
    const [p, q, r, offset] = matrix[row as 0 | 1 | 2];
    for (let i = 0; i < wanted.length; i += wanted.length > 1000 ? STRIDE : 1) {
      const value = p * (first[i] as number) + q * (second[i] as number) + r * (third[i] as number) + offset;
      const error = clamp(value, low, high) - (wanted[i] as number);
      if (Number.isFinite(error)) sum += error * error;
    }
  }
  return sum;
}

/** The one of these mistakes, on one side, that fits the sample best. */
export function bestAffine(evidence: Evidence, mistakes: readonly AffineMistake[]): Proposal[] {
  const names = colourNames(evidence.info);
  if (!names) return [];
  const options = mistakes.flatMap((mistake) => SIDES.map((side) => ({ mistake, side })));
  // A later option must be clearly better, or noise would choose among near twins.
  const best = leastBy(
    [...options.entries()],
    ([index, { mistake, side }]) => errorOf(evidence, names, mistake[side], side) * (1 + index * 0.002),
  );
  if (!best) return [];
  const [, { mistake, side }] = best;
  const { finding, hint, parameters } = mistake;
  return [{ finding, hint, parameters, side, steps: [mixStep(names, mistake[side]), ...evidence.saturate] }];
}

export const matrixLabel = (name: string): string => name.replace('bt', 'BT.');
