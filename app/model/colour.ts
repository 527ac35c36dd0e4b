import type { Pair } from './geometry.ts';
import type { Interval } from './samples.ts';

/** `analogue` is YUV as in PAL, and in NPP's functions of that name. */
export const MATRICES = ['bt601', 'bt709', 'bt2020', 'analogue'] as const;
export const RANGES = ['limited', 'full'] as const;
export const SITINGS = ['centre', 'left', 'top-left'] as const;
export const SUBSAMPLINGS = ['444', '422', '420', '440', '411'] as const;

export type MatrixName = (typeof MATRICES)[number];
export type RangeName = (typeof RANGES)[number];
export type Siting = (typeof SITINGS)[number];
export type Subsampling = (typeof SUBSAMPLINGS)[number];

export interface YcbcrCoding {
  matrix: MatrixName;
  range: RangeName;
  siting: Siting;
}

export const DEFAULT_CODING: YcbcrCoding = { matrix: 'bt601', range: 'limited', siting: 'centre' };

export const SUBSAMPLING_FACTORS: Record<Subsampling, Pair> = {
  444: [1, 1],
  422: [2, 1],
  420: [2, 2],
  440: [1, 2],
  411: [4, 1],
};

export const subsamplingName = ([x, y]: Pair): Subsampling | undefined =>
  SUBSAMPLINGS.find((name) => SUBSAMPLING_FACTORS[name][0] === x && SUBSAMPLING_FACTORS[name][1] === y);

/** Per axis, whether chroma lies on the first of its luma samples instead of in their middle. */
export const cositing = (siting: Siting): Pair<boolean> => [siting !== 'centre', siting === 'top-left'];

export type Triple<T = number> = readonly [T, T, T];
/** Three gains and an offset. */
export type MatrixRow = readonly [number, number, number, number];
export type ColourMatrix = Triple<MatrixRow>;

export const triple = <T>(make: (index: 0 | 1 | 2) => T): Triple<T> => [make(0), make(1), make(2)];

const RED_AND_BLUE: Record<MatrixName, Pair> = {
  bt601: [0.299, 0.114],
  bt709: [0.2126, 0.0722],
  bt2020: [0.2627, 0.0593],
  analogue: [0.299, 0.114],
};

export function lumaWeights(matrix: MatrixName): Triple {
  const [red, blue] = RED_AND_BLUE[matrix];
  return [red, 1 - red - blue, blue];
}

/** What B - Y and R - Y are divided by. Analogue V swings past a half, so saturated colours clip. */
function chromaDivisors(matrix: MatrixName): Pair {
  const [red, blue] = RED_AND_BLUE[matrix];
  return matrix === 'analogue' ? [1 / 0.492, 1 / 0.877] : [2 * (1 - blue), 2 * (1 - red)];
}

const peakOf = (depth: number | undefined): number => (depth === undefined ? 1 : 2 ** depth - 1);

/** Per channel, code = zero + swing * value. Floats hold 8-bit codes over 255, as a shader reads them. */
function quantisation(range: RangeName, depth: number | undefined): { zero: Triple; swing: Triple } {
  const unit = depth === undefined ? 1 / 255 : 2 ** (depth - 8);
  const limited = range === 'limited';
  return {
    zero: triple((c) => unit * (c ? 128 : limited ? 16 : 0)),
    swing: triple((c) => (limited ? unit * (c ? 224 : 219) : peakOf(depth))),
  };
}

/** The codes that limited-range video allows. */
export function legalCodes(channel: 'luma' | 'chroma', depth: number | undefined): Interval {
  const { zero, swing } = quantisation('limited', depth);
  return channel === 'luma' ? [zero[0], zero[0] + swing[0]] : [zero[1] - swing[1] / 2, zero[1] + swing[1] / 2];
}

export const blackCodes = (range: RangeName, depth: number | undefined): Triple => quantisation(range, depth).zero;

export interface Depths {
  rgb: number | undefined;
  ycbcr: number | undefined;
}

export function rgbToYcbcrMatrix({ matrix, range }: YcbcrCoding, depths: Depths): ColourMatrix {
  const luma = lumaWeights(matrix);
  const [forCb, forCr] = chromaDivisors(matrix);
  const difference = (own: 0 | 2, divisor: number): Triple => triple((i) => (Number(i === own) - luma[i]) / divisor);
  const rows: Triple<Triple> = [luma, difference(2, forCb), difference(0, forCr)];
  const { zero, swing } = quantisation(range, depths.ycbcr);
  return triple((c) => [...triple((i) => (rows[c][i] * swing[c]) / peakOf(depths.rgb)), zero[c]]);
}

export function ycbcrToRgbMatrix({ matrix, range }: YcbcrCoding, depths: Depths): ColourMatrix {
  const [red, green, blue] = lumaWeights(matrix);
  const [fromCb, fromCr] = chromaDivisors(matrix);
  const rows: Triple<Triple> = [
    [1, 0, fromCr],
    [1, (-blue * fromCb) / green, (-red * fromCr) / green],
    [1, fromCb, 0],
  ];
  const { zero, swing } = quantisation(range, depths.ycbcr);
  return triple((c) => {
    const gains = triple((i) => (rows[c][i] * peakOf(depths.rgb)) / swing[i]);
    return [...gains, -(gains[0] * zero[0] + gains[1] * zero[1] + gains[2] * zero[2])];
  });
}
