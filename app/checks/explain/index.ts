import type { Image } from '../../engine/addon.ts';
import type { Compute } from '../../engine/compute.ts';
import type { Explanation } from '../../model/corrections.ts';

/** The usual mistakes that account for the difference, best first. No cause is tested yet. */
export async function explain(_compute: Compute, _actual: Image, _reference: Image): Promise<Explanation[]> {
  return [];
}
