// Reduces an ICC profile to what it says of colours: a transfer and primaries where it can, and else curves or a digest.
import { PRIMARIES_BY_CODE, TRANSFERS_BY_CODE } from '../model/code-points.ts';
import { type Triple, triple } from '../model/colour.ts';
import type { Primaries, SomeFacts, Transfer } from '../model/meaning.ts';
import { adapted, D50, inverseOf, PRIMARIES, times, usualPrimariesLike } from '../model/primaries.ts';
import { curveOfTransfer, type SampledCurve, sameCurve, sampled } from '../model/stated-colours.ts';
import { codecs } from './codecs.ts';
import { printable, unlessCutShort } from './faults.ts';

const TAG_TABLE = 128;
const [COLOUR_SPACE_AT, CONNECTION_SPACE_AT, SIGNATURE_AT] = [16, 20, 36];
/** How many numbers each kind of parametric curve has. */
const PARAMETER_COUNTS = [1, 3, 4, 5, 7];

type Tags = Map<string, Buffer>;

const wordAt = (bytes: Buffer, at: number): string => bytes.toString('latin1', at, at + 4);
const fixedAt = (tag: Buffer, at: number): number => tag.readInt32BE(at) / 65536;
const xyzIn = (tag: Buffer, index = 0): Triple => triple((c) => fixedAt(tag, 8 + 12 * index + 4 * c));

function tagsOf(profile: Buffer): Tags {
  const tags: Tags = new Map();
  for (let index = 0; index < profile.readUInt32BE(TAG_TABLE); index++) {
    const entry = TAG_TABLE + 4 + 12 * index;
    tags.set(wordAt(profile, entry), profile.subarray(profile.readUInt32BE(entry + 4)));
  }
  return tags;
}

function textIn(tag: Buffer | undefined): string | undefined {
  if (!tag) return undefined;
  if (wordAt(tag, 0) !== 'mluc') return tag.toString('latin1', 12, 12 + tag.readUInt32BE(8));
  const start = tag.readUInt32BE(24);
  return new TextDecoder('utf-16be').decode(tag.subarray(start, start + tag.readUInt32BE(20)));
}

function parametricCurve(tag: Buffer): (code: number) => number {
  const kind = tag.readUInt16BE(8);
  const numbers = Array.from({ length: PARAMETER_COUNTS[kind] ?? 0 }, (_, index) => fixedAt(tag, 12 + 4 * index));
  const [gamma = Number.NaN, a = 1, b = 0, c = 0, knee = 0, lift = 0, floor = 0] = numbers;
  const power = (code: number): number => Math.max(a * code + b, 0) ** gamma;
  return kind < 3 ? (code) => power(code) + c : (code) => (code < knee ? c * code + floor : power(code) + lift);
}

function listedCurve(tag: Buffer): (code: number) => number {
  const count = tag.readUInt32BE(8);
  const entry = (index: number): number => tag.readUInt16BE(12 + 2 * Math.min(index, count - 1));
  if (count < 2) return (code) => code ** (count ? entry(0) / 256 : 1);
  return (code) => {
    const [whole, part] = [Math.floor(code * (count - 1)), (code * (count - 1)) % 1];
    return ((1 - part) * entry(whole) + part * entry(whole + 1)) / 65535;
  };
}

/** Some profiles model a display's glow at black, which viewers take away again. */
function curveIn(tag: Buffer): SampledCurve {
  const light = wordAt(tag, 0) === 'para' ? parametricCurve(tag) : listedCurve(tag);
  return sampled((code) => (light(code) - light(0)) / (1 - light(0)));
}

function transferOf(curves: SampledCurve[]): Transfer | undefined {
  const [first = []] = curves;
  const gamma = Number((-Math.log2(first[(first.length - 1) / 2] ?? 0)).toFixed(3));
  const candidates = ['srgb', 'linear', 'bt709', gamma] as const;
  return candidates.find((transfer) => curves.every((curve) => sameCurve(curve, curveOfTransfer(transfer))));
}

/** A profile's colorants are adapted to D50, and it keeps either that adaptation or the white that they came from. */
function primariesOf(tags: Tags): Primaries | undefined {
  const [red, green, blue, adaptation, point] = ['rXYZ', 'gXYZ', 'bXYZ', 'chad', 'wtpt'].map((name) => tags.get(name));
  if (!red || !green || !blue) return undefined;
  const colorants = [xyzIn(red), xyzIn(green), xyzIn(blue)] as const;
  const sum = triple((c) => colorants[0][c] + colorants[1][c] + colorants[2][c]);
  const stated = point ? xyzIn(point) : D50;
  const white = adaptation ? times(inverseOf(triple((row) => xyzIn(adaptation, row))), D50) : stated;
  const corners = [...colorants.map((colorant) => adapted(colorant, sum, white)), white];
  const primaries = corners.flatMap(([x, y, z]) => [x / (x + y + z), y / (x + y + z)]) as unknown as Primaries;
  return primaries.every(Number.isFinite) ? (usualPrimariesLike(primaries)?.[1] ?? primaries) : undefined;
}

function reduced(data: Buffer, tags: Tags, name: string, digest: string): SomeFacts | undefined {
  const profile = { name, data };
  const [primariesCode = 0, transferCode = 0] = tags.get('cicp')?.subarray(8) ?? [];
  const coded = { primaries: PRIMARIES_BY_CODE.get(primariesCode), transfer: TRANSFERS_BY_CODE.get(transferCode) };
  if (coded.primaries && coded.transfer) return { ...coded, profile };

  const isGrey = wordAt(data, COLOUR_SPACE_AT) === 'GRAY';
  const curves = (isGrey ? ['kTRC'] : ['rTRC', 'gTRC', 'bTRC']).flatMap((tag) => tags.get(tag) ?? []).map(curveIn);
  const primaries = isGrey ? undefined : primariesOf(tags);
  const isWhole =
    (isGrey ? curves.length === 1 : curves.length === 3 && primaries) && curves.flat().every(Number.isFinite);
  if (isWhole && wordAt(data, CONNECTION_SPACE_AT) === 'XYZ ') {
    const transfer = transferOf(curves);
    return { transfer, primaries, profile: transfer === undefined ? { ...profile, curves, digest } : profile };
  }
  // The ICC's own sRGB profiles of version 4 hold only tables.
  return /^sRGB\b/.test(name) ? { transfer: 'srgb', primaries: PRIMARIES.sRGB, profile } : undefined;
}

/** `tag` tells profiles of one name apart. Bytes that are no profile state nothing. */
export function readProfile(data: Buffer): { tag: string; facts: SomeFacts | undefined } {
  const tags = unlessCutShort(() => tagsOf(data));
  const name = printable(unlessCutShort(() => textIn(tags?.get('desc'))) ?? '', 80) || 'unnamed';
  // The header holds a date.
  const digest = codecs.crc32(data.subarray(TAG_TABLE)).toString(16).padStart(8, '0');
  const tag = `${name} (${digest})`;
  if (!tags || wordAt(data, SIGNATURE_AT) !== 'acsp') return { tag, facts: undefined };
  return { tag, facts: unlessCutShort(() => reduced(data, tags, name, digest)) ?? { profile: { name, data, digest } } };
}
