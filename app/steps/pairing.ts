// Brings two images into one layout, so that they can be compared plane by plane.
import { wholeOf } from '../model/geometry.ts';
import { ALPHA, channelOf, hasChannel, nominalRangeOf, sampleTypeOf } from '../model/image.ts';
import { PLAIN_RGB } from '../model/steps/colour.ts';
import { type PairPlan, planPair } from '../model/steps/pairing.ts';
import { step } from '../model/steps.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { fill, interleave, mapPlanes } from '../runtime/planes.ts';
import { toRgb } from './colour.ts';
import { convert } from './samples.ts';

export interface ImagePair {
  actual: Image;
  reference: Image;
}

async function withAlpha(compute: Compute, image: Image): Promise<Image> {
  if (hasChannel(image, ALPHA)) return image;
  const opaque = compute.plane({ ...wholeOf(image), channels: [ALPHA], type: sampleTypeOf(image) });
  await fill(compute, opaque, () => nominalRangeOf(image)[1]);
  return { ...image, planes: [...image.planes, opaque] };
}

async function prepared(compute: Compute, given: Image, { inRgb, addsAlpha, type }: PairPlan): Promise<Image> {
  let image = inRgb && given.meaning.model !== 'rgb' ? await toRgb(compute, given, PLAIN_RGB) : given;
  if (addsAlpha) image = await withAlpha(compute, image);
  return type ? convert(compute, image, step('convert', { type })) : image;
}

/** Both images with the reference's channel names and grouping, and one sample type. No value is rescaled. */
export async function pairUp(compute: Compute, first: Image, second: Image): Promise<ImagePair> {
  const plan = planPair(first, second);
  const [actual, reference] = [await prepared(compute, first, plan), await prepared(compute, second, plan)];
  const planes = await mapPlanes(reference, ({ channels }) =>
    interleave(
      compute,
      channels.map((name) => channelOf(actual, plan.counterparts.get(name) as string)),
      channels,
    ),
  );
  return { actual: { ...actual, planes }, reference };
}
