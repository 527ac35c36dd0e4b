// Images of different sample types or depths.
import { depthOf, type ImageInfo, nominalRangeOf, sampleTypeOf } from '../model/image.ts';
import { isFloat } from '../model/samples.ts';
import { step } from '../model/steps.ts';
import { bitAlignment, bitsApart, shiftedBits } from './causes/bit-alignment.ts';
import { rounding } from './causes/rounding.ts';
import type { Evidence } from './evidence.ts';
import { momentsOf } from './moments.ts';
import { leastBy, otherSide, type Proposal, type Side, type Suspect } from './suspect.ts';
import { type Trial, trialsOn } from './trial.ts';

const precisionOf = (image: ImageInfo): number => (isFloat(sampleTypeOf(image)) ? 64 : (depthOf(image) as number));

/** The conversion of the finer image to the coarser one's codes that fits best; none if they are stored alike. */
export async function reconcileStorage(evidence: Evidence): Promise<Trial | undefined> {
  const { images } = evidence;
  const [ours, theirs] = [precisionOf(images.actual), precisionOf(images.reference)];
  if (ours === theirs && (ours === 64 || sampleTypeOf(images.actual) === sampleTypeOf(images.reference)))
    return undefined;
  const side: Side = ours > theirs ? 'actual' : 'reference';
  const coarse = images[otherSide(side)];
  const storage = { type: sampleTypeOf(coarse), depth: depthOf(coarse) };
  const [actual, reference] = [images.actual, images.reference].map((image) => nominalRangeOf(image).join(' to '));
  const bits = bitsApart(momentsOf(evidence.colours));

  const options: [Suspect, Proposal][] = [
    [
      bitAlignment,
      {
        side,
        steps: [step('convert', { ...storage, rescale: true })],
        finding: `Stored as ${actual} where the reference has ${reference}`,
        hint: 'Saving at another depth does this.',
        parameters: { gain: nominalRangeOf(images.actual)[1] / nominalRangeOf(images.reference)[1] },
      },
    ],
    [
      rounding,
      {
        side,
        steps: [step('convert', storage)],
        finding: `Only the ${side === 'actual' ? 'reference' : 'actual image'} is rounded to ${storage.type}`,
        hint: 'Comparing integers with unrounded results does this.',
        parameters: { type: storage.type },
      },
    ],
  ];
  if (bits && bits > 0 === (side === 'actual')) {
    const steps = [step('convert', { ...storage, gain: 2 ** -Math.abs(bits) })];
    options.push([bitAlignment, { side, steps, ...shiftedBits(bits) }]);
  }
  // The sample is in one common type already, which would hide each image's own range from `rescale`.
  const onImages = await trialsOn(evidence, 'images');
  const trials: Trial[] = [];
  for (const option of options) trials.push(await onImages(...option));
  return leastBy(trials, ({ removed }) => -removed);
}
