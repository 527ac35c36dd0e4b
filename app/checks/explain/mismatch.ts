// The one measure of error that all causes are ranked by.
import type { Plane } from '../../engine/addon.ts';
import { Compute } from '../../engine/compute.ts';
import { applySteps } from '../../engine/evaluate.ts';
import { type ImagePair, pairUp } from '../../engine/pairing.ts';
import { figuresPlane, readPlane } from '../../engine/planes.ts';
import type { Correction } from '../../model/corrections.ts';
import type { Point } from '../../model/geometry.ts';
import { NORMS_COLUMNS } from '../../model/norms.ts';

/** Sums over every sample of every channel. Pairs with NaN or Inf are only counted. */
export interface Mismatch {
  squares: number;
  magnitudes: number;
  nonFinite: number;
  samples: number;
  /** The pixel with the greatest error, if any differs. */
  worst?: Point;
}

/** Takes a pair from `pairUp`. */
export async function mismatchOf(compute: Compute, { actual, reference }: ImagePair): Promise<Mismatch> {
  const sums: Mismatch = { squares: 0, magnitudes: 0, nonFinite: 0, samples: 0 };
  let greatest = -1;
  for (const [index, plane] of reference.planes.entries()) {
    const totals = figuresPlane(compute, NORMS_COLUMNS.length, plane.channels.length);
    await compute.run('norms', { actual: actual.planes[index] as Plane, reference: plane, totals });
    const values = await readPlane(totals);
    for (const row of plane.channels.keys()) {
      const total = (name: (typeof NORMS_COLUMNS)[number]): number =>
        values[row * NORMS_COLUMNS.length + NORMS_COLUMNS.indexOf(name)] as number;
      sums.squares += total('errorSquares');
      sums.magnitudes += total('errorSum');
      sums.nonFinite += total('nonFinite');
      sums.samples += total('counted');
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

/** What a correction leaves. The corrected images are freed at once. */
export function mismatchAfter(compute: Compute, images: ImagePair, steps: Correction): Promise<Mismatch> {
  return new Compute(compute.status).use(async (inner) => {
    const { actual, reference } = await corrected(inner, images, steps);
    return mismatchOf(inner, await pairUp(inner, actual, reference));
  });
}
