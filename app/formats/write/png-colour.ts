// The chunks in which PNG states its colours.

import { PRIMARIES_BY_CODE, TRANSFERS_BY_CODE } from '../../model/code-points.ts';
import type { ImageInfo } from '../../model/image.ts';
import { impliedPrimaries } from '../../model/light.ts';
import { samePrimaries } from '../../model/primaries.ts';
import { profileBytes, statedLight } from './statements.ts';

const [UNSPECIFIED, RGB_MATRIX, FULL_RANGE, PERCEPTUAL] = [2, 0, 1, 0];

function fractions(...values: number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  for (const [index, value] of values.entries()) bytes.writeUInt32BE(Math.round(value * 100_000), 4 * index);
  return bytes;
}

const codeOf = <Value>(table: ReadonlyMap<number, Value>, fits: (value: Value) => boolean): number | undefined =>
  [...table].find(([, value]) => fits(value))?.[0];

async function profileChunk(profile: Uint8Array): Promise<Buffer> {
  const { deflateSync } = await import('node:zlib');
  return Buffer.concat([Buffer.from('ICC profile\0\0'), deflateSync(profile)]);
}

/** `cHRM` has no negative numbers, which imaginary primaries such as ACES's need. */
export const holdsPrimaries = ({ meaning }: ImageInfo): boolean =>
  meaning.primaries?.every((value) => value >= 0 && value < 2) !== false;

/** The data of each chunk, by its type. A reader prefers `cICP` to `iCCP`, that to `sRGB`, and that to the others. */
export async function colourChunks(image: ImageInfo): Promise<Record<string, Buffer>> {
  const { transfer, primaries } = statedLight(image);
  const codePoints = statedLight(image).profile?.codePoints;
  if (codePoints) return { cICP: Buffer.from(codePoints) };
  const profile = profileBytes(image);
  const gamut = codeOf(PRIMARIES_BY_CODE, (known) => samePrimaries(known, primaries ?? impliedPrimaries(transfer)));
  const curve = codeOf(TRANSFERS_BY_CODE, (known) => known === transfer) ?? UNSPECIFIED;
  const cICP = Buffer.of(gamut ?? UNSPECIFIED, curve, RGB_MATRIX, FULL_RANGE);
  const isVideoCurve = transfer === 'bt709' || transfer === 'pq' || transfer === 'hlg';
  if (profile) return { ...(isVideoCurve && { cICP }), iCCP: await profileChunk(profile) };
  if (transfer === 'srgb' && gamut === 1) return { sRGB: Buffer.of(PERCEPTUAL) };
  const gamma = transfer === 'linear' ? 1 : transfer === 'srgb' ? 2.2 : transfer;
  return {
    ...((isVideoCurve || (transfer === 'srgb' && gamut)) && { cICP }),
    ...(typeof gamma === 'number' && { gAMA: fractions(1 / gamma) }),
    ...(primaries && { cHRM: fractions(...primaries.slice(6), ...primaries.slice(0, 6)) }),
  };
}
