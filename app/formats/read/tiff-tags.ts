// The numbers in a TIFF directory, for the tags that libtiff does not know.
import { damaged } from '../faults.ts';
import type { InputFile } from '../input.ts';

const MAX_VALUES = 1 << 20;

type Read = (view: DataView, at: number, little: boolean) => number;
const [u32, i32]: [Read, Read] = [
  (view, at, little) => view.getUint32(at, little),
  (view, at, little) => view.getInt32(at, little),
];
const ratio = (part: Read): [number, Read] => [
  8,
  (view, at, little) => part(view, at, little) / part(view, at + 4, little),
];

/** The bytes of a value, and how to read it. */
const TYPES: Partial<Record<number, [number, Read]>> = {
  1: [1, (view, at) => view.getUint8(at)],
  3: [2, (view, at, little) => view.getUint16(at, little)],
  4: [4, u32],
  5: ratio(u32),
  9: [4, i32],
  10: ratio(i32),
  11: [4, (view, at, little) => view.getFloat32(at, little)],
  12: [8, (view, at, little) => view.getFloat64(at, little)],
  16: [8, (view, at, little) => Number(view.getBigUint64(at, little))],
};

/** Gives no numbers for a tag that is absent. */
export type Tags = (tag: number) => Promise<number[]>;

export async function tagsAt(file: InputFile, directory: number): Promise<Tags> {
  const little = file.head[0] === 0x49;
  const isBig = file.head[2] === 0x2b || file.head[3] === 0x2b;
  const [countType, wordType, wordBytes] = isBig ? [16, 16, 8] : [3, 4, 4];
  const numberIn = (bytes: Buffer, type: number, at: number): number =>
    (TYPES[type] as [number, Read])[1](new DataView(bytes.buffer, bytes.byteOffset, bytes.length), at, little);
  const [countBytes, entryBytes] = [isBig ? 8 : 2, 4 + 2 * wordBytes];
  const length = Math.min(numberIn(await file.header(directory, countBytes), countType, 0), 0xffff);
  const entries = await file.header(directory + countBytes, length * entryBytes);
  const places = new Map(
    Array.from({ length }, (_, index) => [numberIn(entries, 3, index * entryBytes), index * entryBytes]),
  );

  return async (tag) => {
    const at = places.get(tag);
    if (at === undefined) return [];
    const [type, count, field] = [
      numberIn(entries, 3, at + 2),
      numberIn(entries, wordType, at + 4),
      at + 4 + wordBytes,
    ];
    const bytes = TYPES[type]?.[0];
    if (!bytes || count > MAX_VALUES) throw damaged(`its tag ${tag} is not a list of numbers`);
    const values =
      bytes * count <= wordBytes
        ? entries.subarray(field)
        : await file.header(numberIn(entries, wordType, field), bytes * count);
    return Array.from({ length: count }, (_, index) => numberIn(values, type, bytes * index));
  };
}
