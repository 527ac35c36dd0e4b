// A few samples from all over an image, for figures that need not be exact and must cost little.
import { extentOf, perAxis, type Span } from '../model/geometry.ts';
import type { Samples } from '../model/samples.ts';
import type { Channel } from './addon.ts';
import type { Compute } from './compute.ts';
import { channelPeaks } from './peaks.ts';
import { readPlane } from './planes.ts';

/** Irrational, so that places do not fall in step with a grid of tiles or glyphs. */
const STAGGER = 0.6180339887;

export interface Patches {
  /** Square patches side by side, as one small picture. */
  samples: Samples;
  width: number;
  height: number;
}

/** Up to `count` patches along each axis, of `side` by `side` samples each. */
export async function patchesOf(compute: Compute, source: Channel, count: number, side = 1): Promise<Patches> {
  const blocks = perAxis((axis) => {
    const extent = extentOf(source, axis);
    const places = Math.max(Math.min(count, Math.floor(extent / side)), 1);
    const spans: Span[] = [];
    for (let place = 0; place < places; place++) {
      const [from, to] = [Math.floor((place * extent) / places), Math.floor(((place + 1) * extent) / places)];
      const start = from + Math.floor(((place * STAGGER) % 1) * Math.max(to - from - side + 1, 0));
      for (let at = start; at < start + side; at++) spans.push([Math.min(at, extent - 1), Math.min(at + 1, extent)]);
    }
    return spans;
  });
  const plane = await channelPeaks(compute, source, blocks);
  return { samples: await readPlane(compute, plane), width: plane.width, height: plane.height };
}

/** The value that this share of sorted values lies under. */
export const quantile = (sorted: ArrayLike<number>, share: number): number =>
  sorted[Math.round(share * (sorted.length - 1))] ?? Number.NaN;

export const medianOf = (values: Iterable<number>): number => quantile(Float64Array.from(values).sort(), 0.5);
