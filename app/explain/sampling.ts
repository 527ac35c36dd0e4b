// Small, fixed amounts of an image, so that fitting costs the same at any size.

import { clamp, type Pair, perAxis, type Rect, rectOf, spanOf } from '../model/geometry.ts';
import { type Interval, nominalRange, type Samples } from '../model/samples.ts';
import type { Channel, Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import type { ResampleAxis } from '../runtime/jobs.ts';
import { cropPlane, mapPlanes, readPlane } from '../runtime/planes.ts';

/** Ascending columns and rows. */
export type Grid = Pair<readonly number[]>;

const GOLDEN = (Math.sqrt(5) - 1) / 2;
const CLOSE_RUN = 8;

/**
 * About `count` places along an axis, jittered so that no pattern hides between them, with a close run around `focus`
 * for sparse pictures. They are symmetric, so a flipped sample is the sample of the flipped image.
 */
export function spread(extent: number, count: number, focus?: number): number[] {
  if (extent <= count) return Array.from({ length: extent }, (_, index) => index);
  const half = Array.from({ length: count / 2 }, (_, i) =>
    Math.floor(((i + (((i + 1) * GOLDEN) % 1)) * extent) / count),
  );
  const run =
    focus === undefined
      ? []
      : Array.from({ length: CLOSE_RUN }, (_, i) => clamp(focus + i - CLOSE_RUN / 2, 0, extent - 1));
  return [...new Set([...half, ...run].flatMap((place) => [place, extent - 1 - place]))].sort((a, b) => a - b);
}

/** The samples of a plane that lie under the crossings of a grid of pixels. */
export async function gatherPlane(compute: Compute, source: Plane, grid: Grid): Promise<Plane> {
  const target = compute.plane({ ...source, width: grid[0].length, height: grid[1].length, subsampling: [1, 1] });
  const [x, y] = perAxis((axis): ResampleAxis => {
    const first = Int32Array.from(grid[axis], (place) => place / source.subsampling[axis]);
    const weights = new (source.type === 'f64' ? Float64Array : Float32Array)(first.length).fill(1);
    return { taps: 1, first: compute.table(first), weights: compute.table(weights) };
  });
  await compute.run('resample', { source, target, x, y, limits: nominalRange(source.type) });
  return target;
}

export async function gather(compute: Compute, image: Image, grid: Grid): Promise<Image> {
  const planes = await mapPlanes(image, (plane) => gatherPlane(compute, plane, grid));
  return { ...image, width: grid[0].length, height: grid[1].length, planes, written: undefined };
}

/** One channel of interleaved samples. */
export function pick(samples: Samples, index: number, channels: number): Float64Array {
  const values = new Float64Array(samples.length / channels);
  for (let i = 0; i < values.length; i++) values[i] = samples[i * channels + index] as number;
  return values;
}

/** A weighted sum of channels of one size: a single one, or a colour difference. */
export type Signal = readonly (readonly [channel: Channel, weight: number])[];

/** A rectangle of a signal, in its own coordinates. Beyond the plane, the edge repeats. */
export async function readSignal(compute: Compute, signal: Signal, rect: Rect): Promise<Float64Array> {
  const values = new Float64Array(rect.width * rect.height);
  let read: { of: Channel; samples: Samples } | undefined;
  for (const [channel, weight] of signal) {
    const limits = perAxis((axis): Interval => [0, (axis ? channel.height : channel.width) - 1]);
    const inside = rectOf(
      perAxis((axis) => {
        const [start, end] = spanOf(rect, axis);
        return [clamp(start, ...limits[axis]), clamp(end - 1, ...limits[axis]) + 1];
      }),
    );
    if (read?.of.memory !== channel.memory || read.of.offset !== channel.offset) {
      read = { of: channel, samples: await readPlane(compute, cropPlane(channel, inside)) };
    }
    const { samples } = read;
    const stride = channel.channels.length;
    for (let y = 0; y < rect.height; y++) {
      const row = clamp(rect.y + y - inside.y, 0, inside.height - 1) * inside.width;
      for (let x = 0; x < rect.width; x++) {
        const place = row + clamp(rect.x + x - inside.x, 0, inside.width - 1);
        (values[y * rect.width + x] as number) += weight * (samples[place * stride + channel.index] as number);
      }
    }
  }
  return values;
}
