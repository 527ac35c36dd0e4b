// Every cause costs a pass over each channel, so among hundreds it is sought in a few and then confirmed on all.
import type { Explanation } from '../model/corrections.ts';
import { hasCode, UserError } from '../model/errors.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { type ImagePair, pairUp } from '../steps/pairing.ts';
import { mismatchAfter } from './mismatch.ts';
import { withShare } from './trial.ts';

export const MOST_SEARCHED_CHANNELS = 128;
const SAMPLED_PLANES = 8;
const LEAST_REMOVED = 0.75;

export async function explainBySomeChannels(
  compute: Compute,
  images: ImagePair,
  explain: (images: ImagePair) => Promise<Explanation[]>,
): Promise<Explanation[]> {
  const pair = await pairUp(compute, images.actual, images.reference);
  const every = Math.ceil(pair.reference.planes.length / SAMPLED_PLANES);
  const some = (image: Image): Image => ({ ...image, planes: image.planes.filter((_, index) => index % every === 0) });
  const found = await explain({ actual: some(pair.actual), reference: some(pair.reference) });
  if (found.length === 0) return [];
  const before = await mismatchAfter(compute, images, { actual: [], reference: [] });
  const confirmed: Explanation[] = [];
  for (const explanation of found) {
    const after = await mismatchAfter(compute, images, explanation.steps).catch((error: unknown) =>
      error instanceof UserError && !hasCode(error, 'cancelled') ? before : Promise.reject(error),
    );
    const removed = 1 - after.squares / before.squares;
    if (removed >= LEAST_REMOVED && after.nonFinite <= before.nonFinite)
      confirmed.push(withShare(explanation, removed));
  }
  return confirmed;
}
