// The one measure of error that all causes are ranked by.

import { applySteps } from '../engine/evaluate.ts';
import type { Correction } from '../model/corrections.ts';
import type { Point } from '../model/geometry.ts';
import { NORMS_COLUMNS } from '../model/norms.ts';
import { type ImageStep, step } from '../model/steps.ts';
import type { Plane } from '../runtime/addon.ts';
import { Compute } from '../runtime/compute.ts';
import { figuresPlane, readPlane } from '../runtime/planes.ts';
import { maskFor } from '../steps/masks.ts';
import { type ImagePair, pairUp } from '../steps/pairing.ts';

/** Each sum, and the column of the norms kernel that it adds up. Pairs with NaN or Inf are only counted. */
const COLUMNS = {
  squares: 'errorSquares',
  magnitudes: 'errorSum',
  nonFinite: 'nonFinite',
  differing: 'differing',
  samples: 'counted',
} as const;
const SUMS = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];

/** Sums over every sample of every channel. */
export interface Mismatch extends Record<keyof typeof COLUMNS, number> {
  /** The pixel with the greatest error, if any differs. */
  worst?: Point;
}

const noMismatch = (): Mismatch => ({ squares: 0, magnitudes: 0, nonFinite: 0, differing: 0, samples: 0 });

/** Takes a pair from `pairUp`. */
export async function mismatchOf(compute: Compute, { actual, reference }: ImagePair, mask?: Plane): Promise<Mismatch> {
  const sums = noMismatch();
  let greatest = -1;
  for (const [index, plane] of reference.planes.entries()) {
    const totals = figuresPlane(compute, NORMS_COLUMNS.length, plane.channels.length);
    await compute.run('norms', {
      actual: actual.planes[index] as Plane,
      reference: plane,
      mask: mask && (await maskFor(compute, mask, plane)),
      totals,
    });
    const values = await readPlane(totals);
    for (const row of plane.channels.keys()) {
      const total = (name: (typeof NORMS_COLUMNS)[number]): number =>
        values[row * NORMS_COLUMNS.length + NORMS_COLUMNS.indexOf(name)] as number;
      for (const key of SUMS) sums[key] += total(COLUMNS[key]);
      if (total('differing') === 0 || total('errorMax') <= greatest) continue;
      greatest = total('errorMax');
      const [across, down] = plane.subsampling;
      const place = total('worstIndex');
      sums.worst = { x: (place % plane.width) * across, y: Math.floor(place / plane.width) * down };
    }
  }
  return sums;
}

export async function corrected(compute: Compute, images: ImagePair, steps: Correction): Promise<ImagePair> {
  const [actual, reference] = [
    await applySteps(compute, images.actual, steps.actual),
    await applySteps(compute, images.reference, steps.reference),
  ];
  return { actual, reference };
}

/** Steps for which a band of rows needs nothing from the rest, but for a row of interpolated chroma. */
const LOCAL_STEPS = new Set<ImageStep['op']>(['mix', 'convert', 'transfer', 'premultiply', 'rgb']);
const BAND_PIXELS = 2 ** 21;

/** What a correction leaves. It is applied in bands where it can be, and freed at once, to bound memory. */
export async function mismatchAfter(outer: Compute, images: ImagePair, steps: Correction): Promise<Mismatch> {
  const { width, height } = images.reference;
  const local = [...steps.actual, ...steps.reference].every(({ op }) => LOCAL_STEPS.has(op));
  const rows = local ? 4 * Math.ceil(BAND_PIXELS / width / 4) : height;
  const sums = noMismatch();
  for (let y = 0; y < height; y += rows) {
    const band = rows < height ? [step('crop', { rect: { x: 0, y, width, height: Math.min(rows, height - y) } })] : [];
    const inBand = { actual: [...band, ...steps.actual], reference: [...band, ...steps.reference] };
    const part = await new Compute(outer.status).use(async (compute) => {
      const { actual, reference } = await corrected(compute, images, inBand);
      return mismatchOf(compute, await pairUp(compute, actual, reference));
    });
    for (const key of SUMS) sums[key] += part[key];
  }
  return sums;
}
