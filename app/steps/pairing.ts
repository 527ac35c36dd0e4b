// Brings two images into one layout, so that they can be compared plane by plane.
import { UserError } from '../model/errors.ts';
import { formatSize, sameSize, wholeOf } from '../model/geometry.ts';
import {
  ALPHA,
  channelNames,
  channelOf,
  colourChannelNames,
  hasChannel,
  nominalRangeOf,
  sampleTypeOf,
  subsamplingOf,
} from '../model/image.ts';
import { step } from '../model/steps.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { fill, interleave, mapPlanes } from '../runtime/planes.ts';
import { toRgb } from './colour.ts';
import { convert } from './samples.ts';

/** The images differ in size or channels, so no sample of one corresponds to a sample of the other. */
export class Incomparable extends UserError {}

export interface ImagePair {
  actual: Image;
  reference: Image;
}

const eachOf = async (
  { actual, reference }: ImagePair,
  change: (image: Image) => Promise<Image>,
): Promise<ImagePair> => ({
  actual: await change(actual),
  reference: await change(reference),
});

export function needsRgb({ actual, reference }: ImagePair): boolean {
  const [first, second] = [actual.colour.model, reference.colour.model];
  if (first === 'data' || second === 'data') return false;
  return first !== second || String(subsamplingOf(actual)) !== String(subsamplingOf(reference));
}

async function withAlpha(compute: Compute, image: Image): Promise<Image> {
  if (hasChannel(image, ALPHA)) return image;
  const opaque = compute.plane({ ...wholeOf(image), channels: [ALPHA], type: sampleTypeOf(image) });
  await fill(compute, opaque, () => nominalRangeOf(image)[1]);
  return { ...image, planes: [...image.planes, opaque] };
}

/** For each channel of the reference, its counterpart: by name where the names agree, and else by place. */
function counterparts({ actual, reference }: ImagePair): Map<string, string> {
  const [ours, theirs] = [channelNames(actual), channelNames(reference)];
  const byName = theirs.every((name) => ours.includes(name));
  const pairs = new Map(theirs.map((name, index) => [name, byName ? name : (ours[index] as string)]));
  const fits = ([name, other]: [string, string]): boolean =>
    sameSize(channelOf(reference, name), channelOf(actual, other));
  if (ours.length === theirs.length && [...pairs].every(fits)) return pairs;
  throw new Incomparable(`The channels differ: ${ours.join(', ')} against the reference's ${theirs.join(', ')}.`);
}

/**
 * Both images with the reference's channel names and grouping, and one sample type. No value is rescaled.
 * Different colour models or subsamplings meet in RGB, and a missing alpha counts as opaque.
 */
export async function pairUp(compute: Compute, actual: Image, reference: Image): Promise<ImagePair> {
  if (!sameSize(actual, reference)) {
    throw new Incomparable(`The sizes differ: ${formatSize(actual)} against the reference's ${formatSize(reference)}.`);
  }
  let pair = { actual, reference };
  if (needsRgb(pair)) {
    pair = await eachOf(pair, async (image) =>
      image.colour.model === 'rgb' ? image : toRgb(compute, image, step('rgb', {})),
    );
  }
  const sameColours = colourChannelNames(pair.actual).length === colourChannelNames(pair.reference).length;
  if (sameColours && (hasChannel(actual, ALPHA) || hasChannel(reference, ALPHA))) {
    pair = await eachOf(pair, (image) => withAlpha(compute, image));
  }
  const types = new Set([...pair.actual.planes, ...pair.reference.planes].map((plane) => plane.type));
  if (types.size > 1) {
    const type = types.has('f64') ? 'f64' : 'f32';
    pair = await eachOf(pair, (image) => convert(compute, image, step('convert', { type })));
  }
  const names = counterparts(pair);
  const planes = await mapPlanes(pair.reference, ({ channels }) =>
    interleave(
      compute,
      channels.map((name) => channelOf(pair.actual, names.get(name) as string)),
      channels,
    ),
  );
  return { actual: { ...pair.actual, planes }, reference: pair.reference };
}
