// What squares of 3 by 3 samples from all over an image say about how its values change.
import type { Interval } from '../model/samples.ts';
import type { Channel } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { together } from '../runtime/compute.ts';
import { type Patches, patchesOf } from '../runtime/sampling.ts';

export interface Neighbourhood {
  centre: number;
  low: number;
  high: number;
  /** Whether it holds a fourth value: an edge that is blurred or antialiased does, and one between labels does not. */
  graded: boolean;
  /** The change in one pixel, by Sobel's weights. */
  across: number;
  down: number;
}

/** Makes one value of a pixel's three. */
export type Merge = (first: number, second: number, third: number) => number;

export const MEDIAN: Merge = (a, b, c) => Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));

/** Patches of one channel, or of three merged. */
export async function mergedPatches(
  compute: Compute,
  channels: readonly Channel[],
  merge: Merge,
  count: number,
  side = 1,
): Promise<Patches> {
  const all = await together(channels.map((channel) => patchesOf(compute, channel, count, side)));
  const [first, second, third] = all as [Patches, Patches?, Patches?];
  if (!second || !third) return first;
  const samples = Float64Array.from(first.samples, (a, i) =>
    merge(a, second.samples[i] as number, third.samples[i] as number),
  );
  return { ...first, samples };
}

/** Those with a sample that is not finite are left out. Every command runs this cold, so it keeps to plain loops. */
export async function neighbourhoodsOf(
  compute: Compute,
  channels: readonly Channel[],
  merge: Merge,
  count: number,
): Promise<Neighbourhood[]> {
  const { samples, width, height } = await mergedPatches(compute, channels, merge, count, 3);
  const found: Neighbourhood[] = [];
  for (let y = 1; y < height; y += 3) {
    for (let at = y * width + 1; at < (y + 1) * width; at += 3) {
      const centre = samples[at] as number;
      let low = centre,
        high = centre,
        second = centre,
        third = centre,
        graded = false,
        across = 0,
        down = 0;
      for (let row = -1; row <= 1; row++) {
        for (let column = -1; column <= 1; column++) {
          const value = samples[at + row * width + column] as number;
          if (value === centre) continue;
          if (value < low) low = value;
          if (value > high) high = value;
          if (second === centre) second = value;
          else if (value !== second && third === centre) third = value;
          else if (value !== second && value !== third) graded = true;
          across += (value - centre) * column * (row ? 0.125 : 0.25);
          down += (value - centre) * row * (column ? 0.125 : 0.25);
        }
      }
      if (Number.isFinite(across + down)) found.push({ centre, low, high, graded, across, down });
    }
  }
  return found;
}

export const slopeOf = ({ across, down }: Neighbourhood): number => Math.sqrt(across * across + down * down);

/** Those that slope, and do not touch the values at which a clamped field stops. */
export const slopingWithin = (all: readonly Neighbourhood[], [least, most]: Interval): Neighbourhood[] =>
  all.filter(({ low, high }) => low < high && low > least && high < most);
