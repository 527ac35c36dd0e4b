// The numbers by which ITU-T H.273, and so PNG's cICP chunk, names primaries and transfer curves.
import type { Primaries, Transfer } from './meaning.ts';

export const SRGB_PRIMARIES: Primaries = [0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329];

export const PRIMARIES_BY_CODE: ReadonlyMap<number, Primaries> = new Map<number, Primaries>([
  [1, SRGB_PRIMARIES],
  [5, [0.64, 0.33, 0.29, 0.6, 0.15, 0.06, 0.3127, 0.329]],
  [6, [0.63, 0.34, 0.31, 0.595, 0.155, 0.07, 0.3127, 0.329]],
  [9, [0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329]],
  [11, [0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.314, 0.351]],
  [12, [0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329]],
]);

export const TRANSFERS_BY_CODE: ReadonlyMap<number, Transfer> = new Map<number, Transfer>([
  [1, 'bt709'],
  [8, 'linear'],
  [13, 'srgb'],
  [16, 'pq'],
  [18, 'hlg'],
]);

/** Files round chromaticities in different ways. */
export const samePrimaries = (a: Primaries, b: Primaries): boolean =>
  a.every((value, index) => Math.abs(value - (b[index] as number)) < 0.002);
