// Neighbours in a picture are alike and its channels are not, so a small sample tells which axis holds the channels.
import { type Triple, triple } from '../../model/colour.ts';
import type { Word } from '../../model/raw/fields.ts';
import type { Axis, Tensor } from './tensor.ts';

const MOST_SLICES = 8;
const MOST_BYTES = 2 ** 20;
const PLACES = [0.5, 0.25, 0];
const POINTS = 2000;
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

/** For each of three axes, how large the steps to the next sample along it are, from the same points of some slices. */
function roughness({ word, bigEndian }: Tensor, bytes: Buffer, [first, middle, last]: Triple<Axis>): number[] {
  const [view, read] = [new DataView(bytes.buffer, bytes.byteOffset, bytes.length), READERS[word]];
  // The root keeps a few large values from deciding.
  const stepAt = (at: number, { stride }: Axis): number =>
    Math.sqrt(Math.abs(read(view, at + stride, !bigEndian) - read(view, at, !bigEndian)));
  let [random, a, b, c] = [1, 0, 0, 0];
  const somewhereOn = ({ count, stride }: Axis): number => {
    random = (Math.imul(random, 1664525) + 1013904223) | 0;
    return ((random >>> 8) % (count - 1)) * stride;
  };
  for (let point = 0; point < POINTS; point++) {
    const at = somewhereOn(first) + somewhereOn(middle) + somewhereOn(last);
    const onFirst = stepAt(at, first);
    const onMiddle = stepAt(at, middle);
    const onLast = stepAt(at, last);
    if (!Number.isFinite(onFirst + onMiddle + onLast)) continue;
    a += onFirst;
    b += onMiddle;
    c += onLast;
  }
  return [a ** 2, b ** 2, c ** 2];
}

/** Of three axes, the first or the last if that is clearly the roughest. */
export async function roughEnd(tensor: Tensor, axes: Triple<Axis>): Promise<'first' | 'last' | undefined> {
  const slowest = axes.reduce((a, b) => (b.stride > a.stride ? b : a));
  const count = Math.min(MOST_SLICES, slowest.count, Math.floor(MOST_BYTES / slowest.stride));
  if (count < 2) return undefined;
  const cut = triple((index) => (axes[index] === slowest ? { ...slowest, count } : axes[index]));
  for (const slice of new Set(PLACES.map((place) => Math.floor(place * (slowest.count - count))))) {
    const bytes = await tensor.storage.peek(slice * slowest.stride, count * slowest.stride);
    if (bytes.length < count * slowest.stride) continue;
    const [first = 0, middle = 0, last = 0] = roughness(tensor, bytes, cut);
    if (first > CLEARLY * Math.max(middle, last)) return 'first';
    if (last > CLEARLY * Math.max(middle, first)) return 'last';
    // Only a flat place is worth a look at another.
    if (middle > 0) break;
  }
  return undefined;
}
