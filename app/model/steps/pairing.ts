// How two images come into one layout, so that they can be compared plane by plane.
import { MOST_LISTED_CHANNELS } from '../channel-summary.ts';
import { UserError } from '../errors.ts';
import { formatSize, sameSize } from '../geometry.ts';
import {
  ALPHA,
  channelNames,
  channelOf,
  colourChannelNames,
  hasChannel,
  type ImageInfo,
  sampleTypeOf,
  subsamplingOf,
} from '../image.ts';
import type { SampleType } from '../samples.ts';
import { PLAIN_RGB, rgb } from './colour.ts';
import { planeOf } from './results.ts';

export interface PairPlan {
  /** Different colour models or subsamplings meet in RGB. */
  inRgb: boolean;
  /** A missing alpha counts as opaque. */
  addsAlpha: boolean;
  /** What both become, where their sample types differ. */
  type: SampleType | undefined;
  /** For each channel of the reference, the actual image's. */
  counterparts: Map<string, string>;
  /** The actual image, in the reference's planes. */
  result: ImageInfo;
}

export function needsRgb({ actual, reference }: { actual: ImageInfo; reference: ImageInfo }): boolean {
  const [first, second] = [actual.meaning.model, reference.meaning.model];
  if (first === 'data' || second === 'data') return false;
  return first !== second || String(subsamplingOf(actual)) !== String(subsamplingOf(reference));
}

const listOf = (names: string[]): string =>
  names.length > MOST_LISTED_CHANNELS ? `${names.length} channels` : names.join(', ');

/** By name where the names agree, and else by place. */
function counterpartsOf(actual: ImageInfo, reference: ImageInfo): Map<string, string> {
  const [ours, theirs] = [channelNames(actual), channelNames(reference)];
  const byName = theirs.every((name) => hasChannel(actual, name));
  const pairs = new Map(theirs.map((name, index) => [name, byName ? name : (ours[index] as string)]));
  const fits = ([name, other]: [string, string]): boolean =>
    sameSize(channelOf(reference, name), channelOf(actual, other));
  if (ours.length === theirs.length && [...pairs].every(fits)) return pairs;
  const text = `The channels differ: ${listOf(ours)} against the reference's ${listOf(theirs)}.`;
  throw new UserError('incomparable', text, { subject: 'set of channels' });
}

const withAlpha = (image: ImageInfo): ImageInfo =>
  hasChannel(image, ALPHA)
    ? image
    : { ...image, planes: [...image.planes, planeOf(image, [ALPHA], sampleTypeOf(image))] };

export function planPair(actual: ImageInfo, reference: ImageInfo): PairPlan {
  if (!sameSize(actual, reference)) {
    const text = `The sizes differ: ${formatSize(actual)} against the reference's ${formatSize(reference)}.`;
    throw new UserError('incomparable', text, { subject: 'size' });
  }
  const inRgb = needsRgb({ actual, reference });
  const inOneModel = [actual, reference].map((image) =>
    inRgb && image.meaning.model !== 'rgb' ? rgb.describe(PLAIN_RGB, [image]) : image,
  );
  const colourCounts = new Set(inOneModel.map((image) => colourChannelNames(image).length));
  const addsAlpha = colourCounts.size === 1 && hasChannel(actual, ALPHA) !== hasChannel(reference, ALPHA);
  const [ours, theirs] = (addsAlpha ? inOneModel.map(withAlpha) : inOneModel) as [ImageInfo, ImageInfo];
  const types = new Set([...ours.planes, ...theirs.planes].map((plane) => plane.type));
  const type = types.size === 1 ? undefined : types.has('f64') ? 'f64' : 'f32';
  const planes = theirs.planes.map((plane) => planeOf(theirs, plane.channels, type ?? plane.type, plane.subsampling));
  const notes = [...ours.notes, ...theirs.notes.filter(({ code }) => code === 'assumed-coding')];
  return { inRgb, addsAlpha, type, counterparts: counterpartsOf(ours, theirs), result: { ...ours, planes, notes } };
}
