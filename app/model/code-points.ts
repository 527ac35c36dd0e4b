// The numbers by which ITU-T H.273, and so PNG's cICP chunk, names primaries, transfer curves and matrices.
import type { MatrixName } from './colour.ts';
import type { Primaries, Transfer } from './meaning.ts';
import { PRIMARIES } from './primaries.ts';

export const UNSPECIFIED = 2;

/** Of codes that mean the same, the usual one comes first. */
export const PRIMARIES_BY_CODE: ReadonlyMap<number, Primaries> = new Map<number, Primaries>([
  [1, PRIMARIES.sRGB],
  [5, PRIMARIES['BT.601 PAL']],
  [6, PRIMARIES['BT.601 NTSC']],
  [7, PRIMARIES['BT.601 NTSC']],
  [9, PRIMARIES['BT.2020']],
  [11, PRIMARIES['DCI-P3']],
  [12, PRIMARIES['Display P3']],
]);

export const TRANSFERS_BY_CODE: ReadonlyMap<number, Transfer> = new Map<number, Transfer>([
  [1, 'bt709'],
  [6, 'bt709'],
  [8, 'linear'],
  [13, 'srgb'],
  [14, 'bt709'],
  [15, 'bt709'],
  [16, 'pq'],
  [18, 'hlg'],
]);

export const MATRICES_BY_CODE: ReadonlyMap<number, MatrixName> = new Map<number, MatrixName>([
  [1, 'bt709'],
  [6, 'bt601'],
  [5, 'bt601'],
  [9, 'bt2020'],
]);
