// Neighbours in a picture are alike and its channels are not, so a small sample tells which axis holds the channels.
import { bytesPerWord, type Word } from '../../model/raw/fields.ts';
import type { Axis, Tensor } from './tensor.ts';

const MOST_SLICES = 8;
const MOST_BYTES = 2 ** 20;
const PLACES = [0, 0.3, 0.6];
const POINTS = 1500;
/** Far more than noise would give with this many points. */
const CLEARLY = 1.3;

function halfOf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size = exponent === 31 ? NaN : exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return bits >> 15 ? -size : size;
}

const scratch = new DataView(new ArrayBuffer(4));

const READERS: Record<Word, (view: DataView, at: number, little: boolean) => number> = {
  u8: (view, at) => view.getUint8(at),
  i8: (view, at) => view.getInt8(at),
  u16: (view, at, little) => view.getUint16(at, little),
  i16: (view, at, little) => view.getInt16(at, little),
  u32: (view, at, little) => view.getUint32(at, little),
  i32: (view, at, little) => view.getInt32(at, little),
  u64: (view, at, little) => Number(view.getBigUint64(at, little)),
  i64: (view, at, little) => Number(view.getBigInt64(at, little)),
  f32: (view, at, little) => view.getFloat32(at, little),
  f64: (view, at, little) => view.getFloat64(at, little),
  f16: (view, at, little) => halfOf(view.getUint16(at, little)),
  bf16(view, at, little) {
    scratch.setUint16(0, view.getUint16(at, little));
    return scratch.getFloat32(0);
  },
};

/** For each axis, the sum of the steps to the next sample along it, from the same points. */
async function roughness({ word, bigEndian, storage }: Tensor, axes: readonly Axis[]): Promise<number[]> {
  const size = bytesPerWord(word);
  const slowest = axes.reduce((a, b) => (b.stride > a.stride ? b : a));
  const slices = Math.min(MOST_SLICES, slowest.count, Math.floor(MOST_BYTES / slowest.stride));
  const sums = axes.map(() => 0);
  if (slices < 2) return sums;
  let random = 1;
  const below = (count: number): number => {
    random = (random * 48271) % 2147483647;
    return random % count;
  };
  for (const first of new Set(PLACES.map((place) => Math.floor(place * (slowest.count - slices))))) {
    const bytes = await storage.peek(first * slowest.stride, slices * slowest.stride);
    if (bytes.length < slices * slowest.stride) continue;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const read = (at: number): number => (at + size <= bytes.length ? READERS[word](view, at, !bigEndian) : NaN);
    for (let point = 0; point < POINTS; point++) {
      const at = axes.reduce((sum, axis) => sum + below((axis === slowest ? slices : axis.count) - 1) * axis.stride, 0);
      // The root keeps a few large values from deciding.
      const steps = axes.map(({ stride }) => Math.sqrt(Math.abs(read(at + stride) - read(at))));
      if (steps.every(Number.isFinite)) for (const [index, step] of steps.entries()) (sums[index] as number) += step;
    }
  }
  return sums.map((sum) => sum ** 2);
}

/** Of three axes, the first or the last if that is clearly the roughest. */
export async function roughEnd(tensor: Tensor, axes: readonly Axis[]): Promise<'first' | 'last' | undefined> {
  const [first = 0, middle = 0, last = 0] = await roughness(tensor, axes);
  if (first > CLEARLY * Math.max(middle, last)) return 'first';
  return last > CLEARLY * Math.max(middle, first) ? 'last' : undefined;
}
