// Says why two images differ. docs/explanations.md describes the method.

import type { Correction, Explanation } from '../model/corrections.ts';
import { hasCode } from '../model/errors.ts';
import { sameSize } from '../model/geometry.ts';
import { channelNames, sampleTypeOf } from '../model/image.ts';
import { isSigned } from '../model/samples.ts';
import { needsRgb } from '../model/steps/pairing.ts';
import { type ImageStep, step } from '../model/steps.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import type { ImagePair } from '../steps/pairing.ts';
import { gatherEvidence } from './evidence.ts';
import { explainBySomeChannels, MOST_SEARCHED_CHANNELS } from './many-channels.ts';
import { explainUnderMask } from './masked.ts';
import { corrected } from './mismatch.ts';
import { search } from './search.ts';
import { reconcileStorage } from './storage.ts';
import { correctionOf } from './suspect.ts';
import { explanationOf } from './trial.ts';

/** The explanations of a pair that `first` has already been applied to, as explanations of the pair before it. */
function after(first: Correction, explanations: Explanation[]): Explanation[] {
  return explanations.map(({ steps, ...explanation }) => ({
    ...explanation,
    steps: { actual: [...first.actual, ...steps.actual], reference: [...first.reference, ...steps.reference] },
  }));
}

async function explainInOneModel(compute: Compute, images: ImagePair): Promise<Explanation[]> {
  const evidence = await gatherEvidence(compute, images);
  if (!evidence) return [];
  const storage = await reconcileStorage(evidence);
  if (!storage) return (await search(evidence)).map(explanationOf);
  // Another scale dwarfs every other error, so the rest is sought without it.
  const steps = correctionOf(storage.proposal);
  const rest = await gatherEvidence(compute, await corrected(compute, images, steps));
  const others = rest ? after(steps, (await search(rest)).map(explanationOf)) : [];
  return storage.convincing ? [...others, explanationOf(storage)] : others;
}

/** The usual mistakes that account for the difference, best first. Empty if none does, or the images do not pair up. */
export async function explain(outer: Compute, actual: Image, reference: Image, mask?: Plane): Promise<Explanation[]> {
  if (!sameSize(actual, reference)) return [];
  const images = { actual, reference };
  const inRgb = needsRgb(images);
  if (inRgb && [actual, reference].some((image) => isSigned(sampleTypeOf(image)))) return [];
  const toRgb = ({ meaning }: Image): ImageStep[] => (inRgb && meaning.model !== 'rgb' ? [step('rgb', {})] : []);
  const steps = { actual: toRgb(actual), reference: toRgb(reference) };
  try {
    return await outer.scoped((compute) => {
      const inAllChannels = async (pair: ImagePair): Promise<Explanation[]> =>
        after(steps, await explainInOneModel(compute, await corrected(compute, pair, steps)));
      const explainPair = (pair: ImagePair): Promise<Explanation[]> =>
        channelNames(reference).length > MOST_SEARCHED_CHANNELS
          ? explainBySomeChannels(compute, pair, inAllChannels)
          : inAllChannels(pair);
      return mask ? explainUnderMask(compute, images, mask, explainPair) : explainPair(images);
    });
  } catch (error) {
    if (hasCode(error, 'incomparable')) return [];
    throw error;
  }
}
