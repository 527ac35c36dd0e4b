// Tells bytes from 16-bit words and floats by their bits, which rules out most pixel formats at once.
import { mosaicFormats, packedGrey } from './mosaic.ts';
import { spread } from './pitch.ts';

/** The formats tried for each kind of word, with a cost for being rarer. */
const FORMATS = {
  bytes: {
    nv12: 0,
    yuv420p: 0,
    rgb24: 0,
    bgr24: 0.3,
    rgba: 0,
    bgra: 0.1,
    gray: 0,
    yuyv422: 0,
    uyvy422: 0,
    nv21: 1.6,
    yv12: 1.8,
    yvyu422: 2,
    yuv422p: 0.3,
    yuv444p: 0.3,
    nv16: 0.8,
    nv24: 0.8,
    gbrp: 0.8,
    argb: 0.8,
    abgr: 1,
    rgb565le: 3,
  },
  low10: { yuv420p10le: 0, yuv422p10le: 0.3, yuv444p10le: 0.3, gray10le: 0.3, gbrp10le: 0.8 },
  low12: { yuv420p12le: 0, yuv422p12le: 0.3, yuv444p12le: 0.3, gray12le: 0, gbrp12le: 0.8 },
  high10: { p010le: 0, p210le: 0.5, p410le: 0.8, y210le: 0.5, gray16le: 0.3, rgb48le: 0.5, yuv420p16le: 0.8 },
  little: {
    gray16le: 0,
    rgb48le: 0,
    bgr48le: 1.1,
    rgba64le: 0,
    p016le: 0.3,
    yuv420p16le: 0.3,
    yuv422p16le: 0.6,
    yuv444p16le: 0.6,
    gbrp16le: 0.8,
  },
  big: { gray16be: 0, rgb48be: 0, rgba64be: 0, yuv420p16be: 0.5 },
  float: { grayf32le: 0, rgbf32le: 0, rgbaf32le: 0, gbrpf32le: 0.3, f32x3p: 0.3 },
  tenBitFields: { v210: 0, x2rgb10le: 0.5 },
} satisfies Record<string, Record<string, number>>;

const POINTS = 600;

/** A 32-bit word, and the one below it. */
type Column = [here: Buffer, below: Buffer];

const share = <T>(items: T[], holds: (item: T) => boolean): number =>
  items.filter(holds).length / Math.max(items.length, 1);
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / Math.max(values.length, 1);

/** Whether byte `low` of each pair is the low half of a word: it is then noise, or wraps when the high half steps. */
function carries(columns: Column[], low: 0 | 1): boolean {
  const steps = columns.flatMap(([here, below]) =>
    [0, 2].map(
      (at) =>
        [low, 1 - low].map((byte) => (below[at + byte] as number) - (here[at + byte] as number)) as [number, number],
    ),
  );
  const moving = steps.filter(([lower, upper]) => lower || upper);
  const [lowRoughness, highRoughness] = [0, 1].map((half) =>
    mean(moving.map((step) => Math.abs(step[half] as number))),
  ) as [number, number];
  const byOne = steps.filter(([, upper]) => Math.abs(upper) === 1);
  const wraps = byOne.length > 10 && share(byOne, ([lower, upper]) => lower * upper < -64) > 0.5;
  return wraps || (lowRoughness > 50 && lowRoughness > 2.5 * highRoughness);
}

function kindsOf(columns: Column[]): (keyof typeof FORMATS)[] {
  // A repeated byte may be the padding of a narrower plane.
  const words = columns.map(([here]) => here).filter((word) => word.some((byte) => byte !== word[0]));
  const all = (holds: (word: Buffer) => boolean): boolean => words.length > 0 && share(words, holds) > 0.98;
  const bothHalves = (holds: (half: number) => boolean): boolean =>
    all((word) => holds(word.readUInt16LE(0)) && holds(word.readUInt16LE(2)));
  const isFloat = (value: number): boolean => Math.abs(value) > 2 ** -24 && Math.abs(value) < 2 ** 17;
  const fieldStep = ([here, below]: Column): number =>
    Math.abs(((here.readUInt32LE() >> 10) & 1023) - ((below.readUInt32LE() >> 10) & 1023));
  const byteStep = (byte: number): number =>
    mean(columns.map(([here, below]) => Math.abs((here[byte] as number) - (below[byte] as number))));
  if (bothHalves((half) => half < 1 << 10)) return ['low10'];
  if (bothHalves((half) => half < 1 << 12) && byteStep(0) > 4 * byteStep(1)) return ['low12'];
  if (bothHalves((half) => half % 64 === 0) && !bothHalves((half) => half % 256 === 128)) return ['high10'];
  if (all((word) => isFloat(word.readFloatLE())) && Math.max(byteStep(1), byteStep(2)) > 8 * byteStep(3) + 2)
    return ['float'];
  if (bothHalves((half) => half % 257 === 0)) return ['little'];
  const spareBits = all((word) => (word[3] as number) < 64) || all((word) => (word[3] as number) >= 192);
  if (
    spareBits &&
    Math.abs(Math.log2((byteStep(2) + 0.1) / (byteStep(3) + 0.1))) > 2 &&
    mean(columns.map(fieldStep)) < 1.5 * byteStep(1)
  )
    return ['tenBitFields', 'bytes'];
  if (carries(columns, 0)) return ['little', 'bytes'];
  return carries(columns, 1) ? ['big', 'bytes'] : ['bytes'];
}

/** The pixel formats that the bits of the first plane allow, and their costs. The first kind of word is the likelier. */
export function formatsFor(data: Buffer, pitch: number, offset: number): Map<string, number> {
  const mosaics = mosaicFormats(data, pitch, offset);
  if (mosaics.length > 0) return new Map(mosaics);
  const rows = Math.floor((data.length - offset) / pitch / 3);
  const columns = Array.from({ length: rows > 1 && pitch >= 8 ? POINTS : 0 }, (_, point): Column => {
    // The right of a row may be padding.
    const at =
      offset + pitch * Math.floor(rows * spread(point)) + 4 * Math.floor((pitch / 8) * spread(point, 0.754877666));
    return [data.subarray(at, at + 4), data.subarray(at + pitch, at + pitch + 4)];
  });
  const plain = kindsOf(columns).flatMap((kind, rank) =>
    Object.entries(FORMATS[kind]).map(([name, cost]): [string, number] => [name, cost + 2 * rank]),
  );
  return new Map([...plain, ...packedGrey(data, pitch, offset)]);
}
