// What the configuration of an AV1 or HEVC item says, and how such items become a stream that ffmpeg reads.

import type { Siting } from '../../model/colour.ts';
import type { Pair, Size } from '../../model/geometry.ts';
import { BoxReader } from './boxes.ts';
import { type Item, propertyOf } from './heif-items.ts';
import { av1Colours, type CodePoints, hevcColours } from './stream-colours.ts';

export interface Coding {
  /** Such as `AV1, 10 bits, 2x2`. Items with the same one decode to planes of the same form. */
  name: string;
  depth: number;
  /** The subsampling, unless it is grey. */
  chroma: Pair | undefined;
  siting?: Siting | undefined;
  /** `start` is the first of an item's data. */
  colours(start: Buffer): CodePoints | undefined;
  demuxer: string;
  start(tile: Size): Buffer[];
  frame(data: Buffer, index: number): Buffer[];
}

const START_CODE = Buffer.of(0, 0, 0, 1);
/** After it, the next tile's picture may have the same number as this one. */
const END_OF_SEQUENCE = Buffer.of(0x48, 1);
const TEMPORAL_DELIMITER = Buffer.of(0x12, 0);
const AV1_SITINGS = [undefined, 'left', 'top-left'] as const;
const HEVC_CHROMAS: (Pair | undefined)[] = [undefined, [2, 2], [2, 1], [1, 1]];

function ivfHeader({ width, height }: Size): Buffer[] {
  const header = Buffer.alloc(32);
  header.write('DKIF\0\0\x20\0AV01', 'latin1');
  header.writeUInt16LE(width, 12);
  header.writeUInt16LE(height, 14);
  // One frame a second.
  header.writeUInt32LE(1, 16);
  header.writeUInt32LE(1, 20);
  return [header];
}

function ivfFrame(data: Buffer, index: number): Buffer[] {
  const header = Buffer.alloc(12);
  header.writeUInt32LE(TEMPORAL_DELIMITER.length + data.length, 0);
  header.writeUInt32LE(index, 4);
  return [header, TEMPORAL_DELIMITER, data];
}

function av1(box: BoxReader): Omit<Coding, 'name'> {
  const flags = box.number(3);
  const has = (bit: number): number => (flags >> bit) & 1;
  return {
    depth: has(6) ? 10 + 2 * has(5) : 8,
    chroma: has(4) ? undefined : [1 + has(3), 1 + has(2)],
    siting: AV1_SITINGS[flags & 3],
    ...{ colours: av1Colours, demuxer: 'ivf', start: ivfHeader, frame: ivfFrame },
  };
}

function hevc(box: BoxReader): Omit<Coding, 'name'> {
  const fixed = box.bytes(22);
  const parameterSets = box.list(box.number(1), () => box.list(box.number(3) & 0xffff, () => box.bytes(box.number(2))));
  const lengthBytes = (fixed.readUInt8(21) & 3) + 1;
  return {
    depth: 8 + (fixed.readUInt8(17) & 7),
    chroma: HEVC_CHROMAS[fixed.readUInt8(16) & 3],
    colours: () => hevcColours(parameterSets.flat()),
    demuxer: 'hevc',
    start: () => [],
    frame(data) {
      const [units, reader] = [parameterSets.flat(), new BoxReader('mdat', data, 0)];
      while (reader.at < data.length) units.push(reader.bytes(reader.number(lengthBytes)));
      return [Buffer.concat([...units, END_OF_SEQUENCE].flatMap((unit) => [START_CODE, unit]))];
    },
  };
}

const CODECS = [
  { type: 'av01', property: 'av1C', label: 'AV1', read: av1 },
  { type: 'hvc1', property: 'hvcC', label: 'HEVC', read: hevc },
];

export function codingOf(item: Item): Coding | undefined {
  const codec = CODECS.find(({ type }) => type === item.type);
  const box = codec && propertyOf(item, codec.property);
  if (!box) return undefined;
  const coding = codec.read(box);
  return { ...coding, name: `${codec.label}, ${coding.depth} bits, ${coding.chroma?.join('x') ?? 'grey'}` };
}
