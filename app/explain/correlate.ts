// Finds a whole shift of up to half the picture: on thumbnails first, and then on a window at full size.
import { setImmediate as yieldThread } from 'node:timers/promises';
import Fft from 'fft.js';
import { clamp, extentOf, type Pair, perAxis, type Size } from '../model/geometry.ts';
import type { Channel } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { readPlane } from '../runtime/planes.ts';
import { gatherPlane, readSignal } from './sampling.ts';
import type { Side } from './suspect.ts';

const SIDE = 128;
/** Per axis, the samples that a thumbnail's pixel averages at most. */
const MOST_TAPS = 4;
const fft = new Fft(SIDE);

interface Picture extends Size {
  values: Float64Array;
}

/** Transforms the rows of interleaved complex numbers, and transposes them; twice makes the 2D transform. */
function transformRows(field: Float64Array): Float64Array {
  const result = new Float64Array(field.length);
  const row = new Float64Array(2 * SIDE);
  for (let y = 0; y < SIDE; y++) {
    fft.transform(row, field.subarray(2 * SIDE * y, 2 * SIDE * (y + 1)));
    for (let x = 0; x < SIDE; x++) {
      result[2 * (x * SIDE + y)] = row[2 * x] as number;
      result[2 * (x * SIDE + y) + 1] = row[2 * x + 1] as number;
    }
  }
  return result;
}

/** Of the gradients as complex numbers, with their lengths evened out: a picture's border or fill then weighs little. */
function spectrumOf({ values, width, height }: Picture): Float64Array {
  const field = new Float64Array(2 * SIDE * SIDE);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const here = values[y * width + x] as number;
      const dx = x + 1 < width ? (values[y * width + x + 1] as number) - here : 0;
      const dy = y + 1 < height ? (values[(y + 1) * width + x] as number) - here : 0;
      const scale = 1 / Math.sqrt(Math.sqrt(dx * dx + dy * dy));
      field[2 * (y * SIDE + x)] = dx * scale || 0;
      field[2 * (y * SIDE + x) + 1] = dy * scale || 0;
    }
  }
  return transformRows(transformRows(field));
}

async function peakOf(actual: Picture, reference: Picture): Promise<Pair> {
  const a = spectrumOf(actual);
  await yieldThread();
  const r = spectrumOf(reference);
  // The forward transform of the conjugate product has the same real part as the inverse of the product.
  for (let i = 0; i < a.length; i += 2) {
    const real = (a[i] as number) * (r[i] as number) + (a[i + 1] as number) * (r[i + 1] as number);
    a[i + 1] = (a[i] as number) * (r[i + 1] as number) - (a[i + 1] as number) * (r[i] as number);
    a[i] = real;
  }
  const correlation = transformRows(transformRows(a));
  let best = 0;
  for (let i = 1; i < SIDE * SIDE; i++)
    if ((correlation[2 * i] as number) > (correlation[2 * best] as number)) best = i;
  const centred = (index: number): number => (index < SIDE / 2 ? index : index - SIDE);
  return [centred(best % SIDE), centred(Math.floor(best / SIDE))];
}

async function thumbnailOf(compute: Compute, channel: Channel, factor: Pair): Promise<Picture> {
  const [width, height] = perAxis((axis) => Math.floor(extentOf(channel, axis) / factor[axis]));
  const taps = perAxis((axis) => Math.min(factor[axis], MOST_TAPS));
  const grid = perAxis((axis) =>
    Array.from({ length: (axis ? height : width) * taps[axis] }, (_, i) => Math.floor((i * factor[axis]) / taps[axis])),
  );
  const samples = await readPlane(compute, await gatherPlane(compute, channel, grid));
  const values = new Float64Array(width * height);
  const [across, down] = taps;
  const stride = channel.channels.length;
  for (let y = 0, place = channel.index; y < height * down; y++) {
    const row = Math.floor(y / down) * width;
    for (let x = row; x < row + width; x++) {
      for (let tap = 0; tap < across; tap++, place += stride) (values[x] as number) += samples[place] as number;
    }
  }
  return { width, height, values };
}

/** `spots` are busy pixels of the reference, the busiest first. The channel must not be subsampled. */
export async function findWholeShift(compute: Compute, channels: Record<Side, Channel>, spots: Pair[]): Promise<Pair> {
  const { actual, reference } = channels;
  const factor = perAxis((axis) => Math.ceil(extentOf(reference, axis) / SIDE));
  const peak = await peakOf(await thumbnailOf(compute, actual, factor), await thumbnailOf(compute, reference, factor));
  const coarse = perAxis((axis) => peak[axis] * factor[axis]);
  const shared = perAxis(
    (axis) => [Math.max(-coarse[axis], 0), extentOf(reference, axis) - Math.max(coarse[axis], 0)] as const,
  );
  const spot = spots.find((each) =>
    shared.every(([start, end], axis) => (each[axis] as number) >= start && (each[axis] as number) < end),
  );
  if (!spot || factor.every((each) => each === 1)) return coarse;
  const [width, height] = perAxis((axis) => Math.min(shared[axis][1] - shared[axis][0], SIDE));
  const [x, y] = perAxis((axis) =>
    clamp(spot[axis] - SIDE / 2, shared[axis][0], shared[axis][1] - (axis ? height : width)),
  );
  const windowOf = async (channel: Channel, [dx, dy]: Pair): Promise<Picture> => ({
    width,
    height,
    values: await readSignal(compute, [[channel, 1]], { x: x + dx, y: y + dy, width, height }),
  });
  const fine = await peakOf(await windowOf(actual, coarse), await windowOf(reference, [0, 0]));
  return perAxis((axis) => coarse[axis] + fine[axis]);
}
