import type { Plane } from '../../engine/addon.ts';
import { Compute } from '../../engine/compute.ts';
import { type ImagePair, pairUp } from '../../engine/pairing.ts';
import { cropPlane } from '../../engine/planes.ts';
import type { Correction, Explanation } from '../../model/corrections.ts';
import { clipTo, sameSize } from '../../model/geometry.ts';
import { corrected, mismatchOf } from './mismatch.ts';

/** Causes are fitted to the whole images, so one may lie wholly in a part that the check leaves out. It is dropped. */
export async function whereItCounts(
  outer: Compute,
  images: ImagePair,
  mask: Plane,
  explanations: Explanation[],
): Promise<Explanation[]> {
  const errorAfter = (steps: Correction): Promise<number> =>
    new Compute(outer.status).use(async (compute) => {
      const { actual, reference } = await corrected(compute, images, steps);
      const last = steps.reference.at(-1);
      const kept = last?.op === 'crop' ? cropPlane(mask, clipTo(last.rect, mask)) : mask;
      // Another pitch gives another size, which the mask says nothing about.
      if (!sameSize(reference, kept)) return 0;
      const { squares, nonFinite } = await mismatchOf(compute, await pairUp(compute, actual, reference), kept);
      return nonFinite > 0 ? Number.MAX_VALUE : squares;
    });
  const before = await errorAfter({ actual: [], reference: [] });
  const helpful: Explanation[] = [];
  for (const explanation of explanations) if ((await errorAfter(explanation.steps)) < before) helpful.push(explanation);
  return helpful;
}
