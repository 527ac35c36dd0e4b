// Taking one channel as an image of its own.

import * as z from 'zod';
import { UserError } from '../errors.ts';
import { extentOf, type Pair, perAxis, rectOf, spanOf, subsampledRect } from '../geometry.ts';
import {
  ALPHA,
  channelNames,
  channelOf,
  colourChannelNames,
  depthOf,
  hasChannel,
  type ImageInfo,
  RGB,
  resolveChannel,
  sampleTypeOf,
  YCBCR,
} from '../image.ts';
import { type Meaning, meaningOf, withLightOf, withoutFacts } from '../meaning.ts';
import { FILTER_PLANES, patternOf, siteOf, withoutMosaic } from '../mosaic.ts';
import { PLAIN_RGB, rgb, ycbcr } from './colour.ts';
import { inPlace, inWholeSamples, type Movement, type StepDefinition } from './definition.ts';
import { atSize, planeOf, unsuitable } from './results.ts';

export const LUMA = 'luma';

export interface FoundChannel {
  /** The colour model that the image is converted to first, if only that has the channel. */
  through?: 'rgb' | 'ycbcr';
  /** For one filter of a mosaic: where its first sample lies. */
  site?: Pair;
  /** The image, so converted. */
  of: ImageInfo;
  /** Absent for the luma of RGB, which is BT.601's weighted sum on RGB's own scale. */
  name?: string;
}

function storedLuma(image: ImageInfo): string {
  if (hasChannel(image, 'y')) return 'y';
  const [only = ALPHA, ...others] = colourChannelNames(image);
  if (others.length === 0) return only;
  const channels = channelNames(image);
  const text = `The image has no luma; name one of ${channels.join(', ')}.`;
  throw new UserError('no-channel', text, { channel: LUMA, channels });
}

function findFilter(image: ImageInfo, name: string, site: Pair): FoundChannel {
  const [width, height] = perAxis((axis) => Math.ceil((extentOf(image, axis) - site[axis]) / 2));
  if (width * height === 0) throw unsuitable(`The filter plane ${name} needs 2x2 samples or more`, image);
  const planes = [planeOf({ width, height }, [name], sampleTypeOf(image))];
  return { site, name, of: { ...atSize(image, { width, height }), planes, meaning: withoutMosaic(image.meaning) } };
}

export function findChannel(image: ImageInfo, wanted: string): FoundChannel {
  if (wanted === LUMA) return image.meaning.model === 'rgb' ? { of: image } : { of: image, name: storedLuma(image) };
  const lower = wanted.toLowerCase();
  const [pattern, filter] = [patternOf(image.meaning), FILTER_PLANES.find((each) => each === lower)];
  if (pattern && filter) return findFilter(image, filter, siteOf(pattern, filter));
  const lacks = (names: readonly string[]): boolean =>
    names.includes(lower) && !hasChannel(image, lower) && !hasChannel(image, wanted) && image.meaning.model !== 'data';
  if (lacks(YCBCR)) return { through: 'ycbcr', of: ycbcr.describe({ op: 'ycbcr' }, [image]), name: lower };
  if (lacks(RGB)) return { through: 'rgb', of: rgb.describe(PLAIN_RGB, [image]), name: lower };
  return { of: image, name: resolveChannel(image, wanted) };
}

function channelMeaning(image: ImageInfo, name: string): Meaning {
  const { meaning } = image;
  if (meaning.model === 'data' || patternOf(meaning)) return meaning;
  const range = 'range' in meaning && name !== ALPHA ? meaning.range : undefined;
  const { kind, white, invalid, edge } = meaning;
  const grey = meaningOf('grey', 'user', { kind, depth: depthOf(image), white, range, invalid, edge });
  // A guess must not come out of this as a fact.
  for (const fact of ['kind', 'range', 'invalid'] as const) {
    if (grey.origins[fact]) grey.origins[fact] = meaning.origins[fact];
  }
  const isLight = ![ALPHA, 'cb', 'cr'].includes(name);
  return isLight ? withoutFacts(withLightOf(meaning, grey), 'profile', 'primaries', 'alpha') : grey;
}

export function describeChannel(image: ImageInfo, wanted: string): ImageInfo {
  const { of, name } = findChannel(image, wanted);
  const { type, subsampling, ...size } = channelOf(of, name ?? 'r');
  return {
    ...atSize(of, size),
    planes: [planeOf(size, [name ?? 'y'], type)],
    meaning: channelMeaning(of, name ?? 'y'),
    written: of.written && subsampledRect(of.written, subsampling),
  };
}

const subsamplingOfFound = ({ of, name, site }: FoundChannel): Pair =>
  site ? [2, 2] : channelOf(of, name ?? 'r').subsampling;

/** The movement of any step whose result has the size of one channel. */
export function movementToChannel(image: ImageInfo, wanted: string): Movement {
  const subsampling = subsamplingOfFound(findChannel(image, wanted));
  return { factor: perAxis((axis) => 1 / subsampling[axis]), offset: [0, 0], keepsShape: true };
}

const planeSchema = z.strictObject({
  op: z.literal('plane'),
  name: z.string().describe("y, cb, cr, r, g, b, a, luma, a mosaic's gr or gb, a stored name, or an index"),
});

export const plane: StepDefinition<typeof planeSchema> = {
  label: 'Take plane',
  schema: planeSchema,
  describe: ({ name }, [image]) => describeChannel(image, name),
  needs({ name }, region, inputs) {
    const found = findChannel(inputs[0], name);
    if (patternOf(inputs[0].meaning) && (found.site || found.through)) return undefined;
    const subsampling = subsamplingOfFound(found);
    const spans = perAxis((axis) => spanOf(region, axis).map((end) => end * subsampling[axis]) as [number, number]);
    const under = inWholeSamples(rectOf(spans), inputs);
    const { input } =
      (found.through === 'ycbcr' && ycbcr.needs({ op: 'ycbcr' }, under, inputs)) ||
      (found.through === 'rgb' && rgb.needs(PLAIN_RGB, under, inputs)) ||
      inPlace(under);
    return { input, gives: subsampledRect(input, subsampling) };
  },
  movement: ({ name }, input) => movementToChannel(input, name),
  keepsMeans: ({ name }, input) => findChannel(input, name).through !== 'rgb' && !patternOf(input.meaning),
  keptChannels(step, input) {
    const { through, site, name } = findChannel(input, step.name);
    return through || site || name === undefined ? undefined : [[name, name]];
  },
  namesChannels: true,
};
