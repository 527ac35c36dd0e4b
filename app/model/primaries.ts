// The usual primaries, and what primaries do to a colour.
import { type ColourMatrix, type Triple, triple } from './colour.ts';
import type { Primaries } from './meaning.ts';

const D65 = [0.3127, 0.329] as const;
const ACES_WHITE = [0.32168, 0.33767] as const;

export const PRIMARIES = {
  sRGB: [0.64, 0.33, 0.3, 0.6, 0.15, 0.06, ...D65],
  'Display P3': [0.68, 0.32, 0.265, 0.69, 0.15, 0.06, ...D65],
  'DCI-P3': [0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.314, 0.351],
  'BT.2020': [0.708, 0.292, 0.17, 0.797, 0.131, 0.046, ...D65],
  'BT.601 PAL': [0.64, 0.33, 0.29, 0.6, 0.15, 0.06, ...D65],
  'BT.601 NTSC': [0.63, 0.34, 0.31, 0.595, 0.155, 0.07, ...D65],
  'Adobe RGB': [0.64, 0.33, 0.21, 0.71, 0.15, 0.06, ...D65],
  ProPhoto: [0.7347, 0.2653, 0.1596, 0.8404, 0.0366, 0.0001, 0.3457, 0.3585],
  ACEScg: [0.713, 0.293, 0.165, 0.83, 0.128, 0.044, ...ACES_WHITE],
  'ACES2065-1': [0.7347, 0.2653, 0, 1, 0.0001, -0.077, ...ACES_WHITE],
} as const satisfies Record<string, Primaries>;

/** As settings name them. */
export const PRIMARIES_BY_ID = {
  srgb: PRIMARIES.sRGB,
  p3: PRIMARIES['Display P3'],
  bt2020: PRIMARIES['BT.2020'],
  'adobe-rgb': PRIMARIES['Adobe RGB'],
  prophoto: PRIMARIES.ProPhoto,
  acescg: PRIMARIES.ACEScg,
  aces: PRIMARIES['ACES2065-1'],
};
export const PRIMARIES_IDS = Object.keys(PRIMARIES_BY_ID) as (keyof typeof PRIMARIES_BY_ID)[];

/** By rows. */
export type Matrix = Triple<Triple>;

/** The white that ICC profiles adapt to, as XYZ. */
export const D50: Triple = [0.9642, 1, 0.8249];
const BRADFORD: Matrix = [
  [0.8951, 0.2664, -0.1614],
  [-0.7502, 1.7135, 0.0367],
  [0.0389, -0.0685, 1.0296],
];
/** Profiles of one space from different makers lie well within this, and BT.601's primaries four times as far from sRGB's. */
const XYZ_TOLERANCE = 0.005;

export const times = (matrix: Matrix | ColourMatrix, [x, y, z]: Triple): Triple =>
  triple((row) => matrix[row][0] * x + matrix[row][1] * y + matrix[row][2] * z);

export function inverseOf(matrix: Matrix): Matrix {
  const at = (row: number, column: number): number => matrix[row % 3]?.[column % 3] as number;
  const cofactor = (row: number, column: number): number =>
    at(row + 1, column + 1) * at(row + 2, column + 2) - at(row + 1, column + 2) * at(row + 2, column + 1);
  const determinant = at(0, 0) * cofactor(0, 0) + at(0, 1) * cofactor(0, 1) + at(0, 2) * cofactor(0, 2);
  return triple((row) => triple((column) => cofactor(column, row) / determinant));
}

/** A colour seen under one white, as it would be under another. All are XYZ. */
export function adapted(colour: Triple, from: Triple, to: Triple): Triple {
  const [cones, before, after] = [times(BRADFORD, colour), times(BRADFORD, from), times(BRADFORD, to)];
  return times(
    inverseOf(BRADFORD),
    triple((c) => (cones[c] * after[c]) / before[c]),
  );
}

/** From linear red, green and blue to XYZ. */
export function colorantsOf(primaries: Primaries, under: 'D50' | 'own white' = 'D50'): Matrix {
  const xyzOf = (index: number): Triple => {
    const [x = 0, y = 0] = primaries.slice(2 * index);
    return [x, y, 1 - x - y];
  };
  const white = triple((c) => xyzOf(3)[c] / primaries[7]);
  const amounts = times(inverseOf(triple((row) => triple((column) => xyzOf(column)[row]))), white);
  const colorant = (index: 0 | 1 | 2): Triple => triple((c) => xyzOf(index)[c] * amounts[index]);
  const columns = triple((index) => (under === 'D50' ? adapted(colorant(index), white, D50) : colorant(index)));
  return triple((row) => triple((column) => columns[column][row]));
}

/** From linear light of these primaries to sRGB's, with white staying white. */
export function toSrgbPrimaries(primaries: Primaries): Matrix {
  const [toXyz, fromXyz] = [colorantsOf(primaries), inverseOf(colorantsOf(PRIMARIES.sRGB))];
  const columns = triple((column) =>
    times(
      fromXyz,
      triple((row) => toXyz[row][column]),
    ),
  );
  return triple((row) => triple((column) => columns[column][row]));
}

/** Whether a colour-managed viewer would show the same colours with either. */
export function samePrimaries(first: Primaries, second: Primaries): boolean {
  if (String(first) === String(second)) return true;
  const theirs = colorantsOf(second).flat();
  const isNear = (value: number, index: number): boolean =>
    Math.abs(value - (theirs[index] as number)) <= XYZ_TOLERANCE;
  return colorantsOf(first).flat().every(isNear);
}

export const usualPrimariesLike = (primaries: Primaries): [name: string, Primaries] | undefined =>
  Object.entries(PRIMARIES).find(([, usual]) => samePrimaries(primaries, usual));

export const primariesName = (primaries: Primaries): string => usualPrimariesLike(primaries)?.[0] ?? 'custom';
