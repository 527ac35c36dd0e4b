// Where two images differ: a map of changed pixels, and its regions.

import type { Region, Verdict } from '../model/checks/verdict.ts';
import type { Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { figuresPlane, readPlane } from '../runtime/planes.ts';
import { bytePlane } from '../steps/masks.ts';
import type { ImagePair } from '../steps/pairing.ts';

export const LISTED_REGIONS = 100;
export const REGION_COLUMNS = 5;

export const regionOf = ([x = 0, y = 0, width = 0, height = 0, pixels = 0]: Iterable<number>): Region => ({
  x,
  y,
  width,
  height,
  pixels,
});

/** A pair from `pairUp`, and the part of it that is compared. */
export interface Scope extends ImagePair {
  channels: string[];
  mask: Plane | undefined;
  /** The number of pixels inside the mask. */
  compared: number;
}

/** A bit for each of a plane's channels that is among these. */
export const wantedBits = (plane: Plane, channels: readonly string[]): number =>
  plane.channels.reduce((bits, name, bit) => bits | (Number(channels.includes(name)) << bit), 0);

export async function mapChanges(compute: Compute, scope: Scope): Promise<Plane> {
  const { channels, mask } = scope;
  const map = bytePlane(compute, scope.reference);
  let clear = true;
  for (const [index, reference] of scope.reference.planes.entries()) {
    const wanted = wantedBits(reference, channels);
    if (wanted === 0) continue;
    const actual = scope.actual.planes[index] as Plane;
    const { subsampling } = reference;
    await compute.run('markChanges', { actual, reference, wanted, subsampling, clear, mask, map });
    clear = false;
  }
  return map;
}

export type Changes = Pick<Verdict, 'pixels' | 'regions' | 'regionCount' | 'shifts'>;

export const noChanges = (compared: number): Changes => ({
  pixels: { compared, changed: 0, antialiased: 0, imperceptible: 0, shifted: 0 },
  regions: [],
  regionCount: 0,
  shifts: [],
});

export async function countChanges(compute: Compute, map: Plane, compared: number): Promise<Omit<Changes, 'shifts'>> {
  const job = { map, counts: figuresPlane(compute, 6), regions: figuresPlane(compute, REGION_COLUMNS, LISTED_REGIONS) };
  await compute.run('findRegions', job);
  const [counts, rows] = await Promise.all([readPlane(compute, job.counts), readPlane(compute, job.regions)]);
  const [, changed = 0, antialiased = 0, imperceptible = 0, shifted = 0, regionCount = 0] = counts;
  const regions = Array.from({ length: Math.min(regionCount, LISTED_REGIONS) }, (_, row) =>
    regionOf(rows.subarray(row * REGION_COLUMNS)),
  );
  return { pixels: { compared, changed, antialiased, imperceptible, shifted }, regions, regionCount };
}
