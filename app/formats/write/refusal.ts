// The error for an image that a format cannot hold. Remedies that lose nothing come first; the others say what they lose.

import { basename, extname } from 'node:path';
import { subsamplingName } from '../../model/colour.ts';
import { UserError } from '../../model/errors.ts';
import { formatSample } from '../../model/figures.ts';
import {
  ALPHA,
  channelNames,
  depthOf,
  hasChannel,
  type ImageInfo,
  planesAreFullSize,
  sampleTypeOf,
  subsamplingOf,
  summarise,
} from '../../model/image.ts';
import { pixelFormat } from '../../model/raw/layout.ts';
import { hintsIn } from '../../model/raw/names.ts';
import { chromaOf, type PixelFormat } from '../../model/raw/pixel-formats.ts';
import { describeStep } from '../../model/recipe.ts';
import type { Remedy } from '../../model/remedies.ts';
import { type Interval, isFloat, isSigned } from '../../model/samples.ts';
import { type ImageStep, step } from '../../model/steps.ts';
import type { Image } from '../../runtime/addon.ts';
import { modelOf } from '../../runtime/arrays.ts';
import type { Compute } from '../../runtime/compute.ts';
import type { Target } from '../output.ts';
import { channelsOf } from '../raw/frame.ts';
import { CAPACITIES, type Capacity, holds, rgbDepthFor } from './capacities.ts';
import { formatInterval, holdsWideIntegers, rangeBeyondNominal } from './clipping.ts';
import { ALL_FORMATS, firstHolding, plainFormatOf, storageOf, Y4M_FORMATS } from './holding.ts';
import { alphaClashes } from './light.ts';
import { clashesWithMosaic } from './pixel-format.ts';
import { lossesIn } from './statements.ts';

const STILLS = ['png', 'npy', 'tif', 'exr'] as const;
const MOST_FORMATS = 2;
const WHITE_16 = 65535;

/** A format that has refused an image. */
interface Refuser {
  label: string;
  /** The pixel format that is nearest to the image, among those that it holds. */
  nearest: string;
  holds(image: ImageInfo): boolean;
  takesSequences?: boolean;
}

function videoExtensions(image: ImageInfo, path: string): string[] {
  // A raw file whose name gives a format must be of that format.
  const isNameFree = hintsIn(`${basename(path, extname(path))}.raw`).formats.length === 0;
  const fitsRaw = isNameFree && (firstHolding(ALL_FORMATS, image) ?? plainFormatOf(image));
  return [...(firstHolding(Y4M_FORMATS, image) ? ['y4m'] : []), ...(fitsRaw ? ['raw'] : [])];
}

/** Those that keep every sample, and the most of what the image says about itself. */
function stillExtensions(image: ImageInfo): string[] {
  const holding = STILLS.filter((name) => holds(CAPACITIES[name], image) && !alphaClashes(image, CAPACITIES[name]));
  const losses = holding.map((name) => lossesIn(CAPACITIES[name], image).length);
  return holding.filter((_, index) => losses[index] === Math.min(...losses));
}

/** The formats that hold the image as it is. */
export function exactFormats(image: ImageInfo, path: string, takesSequences = true): Remedy[] {
  const isSequence = takesSequences && (image.file?.frames ?? 1) > 1;
  const isVideo = isSequence || image.meaning.model === 'ycbcr' || !planesAreFullSize(image);
  const videos = isVideo ? videoExtensions(image, path) : [];
  const loses = isSequence && videos.length === 0 ? 'all frames but one' : undefined;
  return (videos.length > 0 ? videos : stillExtensions(image))
    .slice(0, MOST_FORMATS)
    .map((extension) => ({ kind: 'write', extension, ...(loses && { loses }) }));
}

function canBecome(image: ImageInfo, format: PixelFormat): boolean {
  if (clashesWithMosaic(image, format)) return false;
  const [from, to] = [image.meaning.model, modelOf(channelsOf(format))];
  if (from === 'data' || to === 'data') {
    return from !== 'ycbcr' && to !== 'ycbcr' && channelsOf(format).length === channelNames(image).length;
  }
  if (to === 'ycbcr') return !isSigned(sampleTypeOf(image)) && subsamplingName(chromaOf(format)) !== undefined;
  return from === to || to === 'grey' || !isSigned(sampleTypeOf(image));
}

/** Y'CbCr needs two more bits to give every RGB colour back. */
const SPARE_BITS = 2;

function lostIn(format: PixelFormat, image: Image): string | undefined {
  const [from, to] = [image.meaning.model, modelOf(channelsOf(format))];
  const { type, depth = Infinity } = storageOf(format);
  const sourceType = sampleTypeOf(image);
  const needed = holdsWideIntegers(image) ? 16 : isFloat(sourceType) ? Infinity : (depthOf(image) as number);
  const spare = to === 'ycbcr' && from !== 'ycbcr' ? SPARE_BITS : 0;
  const rounds = depth < needed + spare || (sourceType === 'f64' && type === 'f32');
  const losses = [
    hasChannel(image, ALPHA) && from !== 'data' && !channelsOf(format).includes(ALPHA) && 'alpha',
    to === 'grey' && (from === 'rgb' || from === 'ycbcr') && 'colour',
    from !== 'grey' &&
      chromaOf(format).some((factor, axis) => factor > (subsamplingOf(image)[axis] as number)) &&
      'colour detail',
    (rounds || (from === 'ycbcr' && to === 'rgb')) && 'precision',
  ];
  return losses.filter(Boolean).join(' and ') || undefined;
}

/** A step that brings values far from black and white into 16 bits, where a pixel format would clip them. */
function scaling([low, high]: Interval): ImageStep {
  const gain = Number(formatSample(WHITE_16 / (high - low || 1)));
  return step('convert', { type: 'u16', gain, offset: Math.round(-gain * low) });
}

function conversions(image: Image, refuser: Refuser, { to }: Target, range: Interval | undefined): Remedy[] {
  // A step would come before the pixel format that was asked for, which would undo it.
  const adding = (added: ImageStep, loses: string): Remedy[] =>
    to === undefined && refuser.holds(describeStep(added, image)) ? [{ kind: 'add-step', step: added, loses }] : [];
  if (range && image.meaning.kind === 'distance' && image.threshold && to === undefined) {
    const spread = Math.ceil(Math.max(-range[0], range[1]));
    return [{ kind: 'change-step', op: 'distance', settings: { spread }, loses: 'precision' }];
  }
  if (range) return adding(scaling(range), 'the scale');
  const format = pixelFormat(refuser.nearest);
  if (!canBecome(image, format))
    return adding(step('plane', { name: channelNames(image)[0] as string }), 'the other channels');
  const loses = lostIn(format, image);
  return [{ kind: 'write', to: format.name, ...(loses && { loses }) }];
}

export async function refusal(compute: Compute, image: Image, refuser: Refuser, target: Target): Promise<UserError> {
  const { path } = target;
  const { type, depth } = storageOf(pixelFormat(refuser.nearest));
  const scaled = holdsWideIntegers(image) ? { ...image, meaning: { ...image.meaning, depth } } : image;
  const range = isFloat(type) ? undefined : await rangeBeyondNominal(compute, scaled);
  const values = range ? `, whose values run from ${formatInterval(range)}` : '';
  const remedies = [
    ...exactFormats(image, path, refuser.takesSequences ?? false),
    ...conversions(image, refuser, target, range),
  ];
  const text = `${path}: ${refuser.label} cannot hold ${summarise(image)}${target.exact ? ' exactly' : values}.`;
  const losslessFirst = remedies.toSorted((a, b) => Number('loses' in a) - Number('loses' in b));
  return new UserError('unfit-format', text, { path }, target.exact ? [] : losslessFirst);
}

/** By the number of channels; then 8 bits, 16 bits and floats. */
const PLAIN_FORMATS = [
  ['gray', 'gray16le', 'grayf32le'],
  ['ya8', 'ya16le', 'rgbaf32le'],
  ['rgb24', 'rgb48le', 'rgbf32le'],
  ['rgba', 'rgba64le', 'rgbaf32le'],
];

export function containerRefusal(
  compute: Compute,
  image: Image,
  capacity: Capacity,
  target: Target,
): Promise<UserError> {
  const { label, types, channelCounts } = capacity;
  const count = Math.min(channelNames(image).length, PLAIN_FORMATS.length);
  const kept = channelCounts?.includes(count) === false ? Math.max(count - 1, 1) : count;
  const isDeep = rgbDepthFor(image) > 8;
  const asFloats = !types.includes('u8') || (isFloat(sampleTypeOf(image)) && types.includes('f32'));
  const nearest = PLAIN_FORMATS[kept - 1]?.[asFloats ? 2 : Number(isDeep)] as string;
  return refusal(compute, image, { label, nearest, holds: (other) => holds(capacity, other) }, target);
}

/** The planar format of Y4M and `.yuv` files that is nearest to an image. */
export function nearestVideoFormat(image: ImageInfo): string {
  const { model } = image.meaning;
  const isGrey = channelNames(image).length === 1;
  const bits = isFloat(sampleTypeOf(image)) ? 16 : (depthOf(image) as number) + (model === 'rgb' ? SPARE_BITS : 0);
  const depth = [8, 10, 12].find((each) => each >= bits) ?? 16;
  if (!isGrey && hasChannel(image, ALPHA) && depthOf(image) === 8) return 'yuva444p';
  return `${isGrey ? 'gray' : 'yuv444p'}${depth > 8 ? `${depth}le` : ''}`;
}
