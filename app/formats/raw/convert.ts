// Brings an image to a pixel format, through the engine's steps.

import { subsamplingName } from '../../model/colour.ts';
import { UserError } from '../../model/errors.ts';
import {
  ALPHA,
  channelNames,
  channelOf,
  depthOf,
  hasChannel,
  isSubsampled,
  nominalRangeOf,
  sampleTypeOf,
  subsamplingOf,
  summarise,
} from '../../model/image.ts';
import { type Note, note } from '../../model/notes.ts';
import { type Field, sampleTypeFor } from '../../model/raw/fields.ts';
import { parseLayout, pixelFormat } from '../../model/raw/layout.ts';
import { chromaOf, fieldsOf, type PixelFormat } from '../../model/raw/pixel-formats.ts';
import { fullDepth, isFloat, isSigned, nominalRange, type SampleType } from '../../model/samples.ts';
import { LUMA } from '../../model/steps/plane.ts';
import { step } from '../../model/steps.ts';
import type { Image } from '../../runtime/addon.ts';
import { modelOf } from '../../runtime/arrays.ts';
import type { Compute } from '../../runtime/compute.ts';
import { arrange, fill, interleave } from '../../runtime/planes.ts';
import { toRgb, toYcbcr } from '../../steps/colour.ts';
import { takePlane } from '../../steps/plane.ts';
import { convert } from '../../steps/samples.ts';
import { formatInterval, holdsWideIntegers, rangeBeyondNominal } from '../write/clipping.ts';
import { channelsOf } from './frame.ts';

export function storageOf(format: PixelFormat): { type: SampleType; depth: number | undefined } {
  const type = sampleTypeFor(fieldsOf(format)[0] as Field);
  return { type, depth: format.depth ?? fullDepth(type) };
}

/** Whether the format stores the image's very samples, at its depth. */
export function holdsAsItIs(format: PixelFormat, image: Image): boolean {
  const { type, depth } = storageOf(format);
  const channels = channelsOf(format);
  const model = modelOf(channels);
  // Only video formats can hold the difference of two subsampled images.
  const sameModel =
    model === image.meaning.model || (image.meaning.model === 'data' && (model !== 'ycbcr' || isSubsampled(image)));
  const sameAlpha =
    image.meaning.model === 'data' || channels.includes(ALPHA) === hasChannel(image, ALPHA) || channels.length === 1;
  return (
    sameModel &&
    sameAlpha &&
    channels.length === channelNames(image).length &&
    String(chromaOf(format)) === String(subsamplingOf(image)) &&
    type === sampleTypeOf(image) &&
    (isFloat(type) || depth === depthOf(image))
  );
}

/** What to do about an image that `format` cannot hold as it is. */
export function remedyFor(image: Image, format: string): string {
  const [first, ...others] = channelNames(image);
  const hasNoColour =
    image.meaning.model === 'data' && others.length > 0 && modelOf(channelsOf(pixelFormat(format))) === 'ycbcr';
  return hasNoColour ? `pick one channel with --plane ${first}` : `convert it with --to ${format}`;
}

/** Channels with no colour, or a lone one, take the format's names in turn. */
export function renamedFor(format: PixelFormat, image: Image): Image {
  const names = channelsOf(format);
  if (channelNames(image).every((name) => names.includes(name))) return image;
  const planes = image.planes.map((plane) => ({ ...plane, channels: names.splice(0, plane.channels.length) }));
  return { ...image, planes };
}

async function toVideo(compute: Compute, image: Image, format: PixelFormat): Promise<Image> {
  const stored = image.meaning.model === 'ycbcr' ? image.meaning : undefined;
  const chromaStays = stored && String(chromaOf(format)) === String(subsamplingOf(image));
  const subsampling = chromaStays ? undefined : subsamplingName(chromaOf(format));
  if (!chromaStays && !subsampling)
    throw new UserError('invalid', `--to ${format.name}: that subsampling can be read, but not made.`);
  // Chroma that stays in its place must not be filtered, whatever its siting.
  const source: Image = chromaStays ? { ...image, meaning: { ...stored, siting: 'centre' } } : image;
  const range = format.fullRange ? 'full' : undefined;
  const result = await toYcbcr(compute, source, step('ycbcr', { subsampling, range, depth: storageOf(format).depth }));
  if (result.meaning.model !== 'ycbcr') return result;
  return {
    ...result,
    meaning: {
      ...result.meaning,
      standsForRgb: false,
      ...(stored && { siting: stored.siting, origins: stored.origins }),
    },
  };
}

async function toModel(compute: Compute, image: Image, format: PixelFormat): Promise<Image> {
  const names = channelsOf(format);
  const model = modelOf(names);
  const { type, depth } = storageOf(format);
  if (model === 'ycbcr') return toVideo(compute, image, format);
  const sameCount = names.length === channelNames(image).length;
  if (model === image.meaning.model || (sameCount && image.meaning.model === 'data')) return image;
  if (model === 'data' || image.meaning.model === 'data') {
    if (sameCount && image.meaning.model !== 'ycbcr') return image;
    throw new UserError(
      'invalid',
      `--to ${format.name} cannot be made of ${summarise(image)}; pick one channel with --plane.`,
    );
  }
  if (model === 'rgb')
    return toRgb(compute, image, step('rgb', { depth: isSigned(type) ? undefined : (depth ?? 'float') }));
  const grey = await takePlane(compute, image, step('plane', { name: LUMA }));
  const alpha = hasChannel(image, ALPHA) ? [await interleave(compute, [channelOf(image, ALPHA)], [ALPHA])] : [];
  return { ...grey, planes: [...grey.planes, ...alpha] };
}

/** Drops alpha, or adds an opaque one. */
async function withAlpha(compute: Compute, image: Image, wanted: boolean): Promise<Image> {
  const lone = channelNames(image).length === 1 && !wanted;
  if (hasChannel(image, ALPHA) === wanted || lone || image.meaning.model === 'data') return image;
  if (wanted) {
    const alpha = compute.plane({
      width: image.width,
      height: image.height,
      channels: [ALPHA],
      type: sampleTypeOf(image),
    });
    await fill(compute, alpha, () => nominalRangeOf(image)[1]);
    return { ...image, planes: [...image.planes, alpha] };
  }
  const kept = image.planes
    .map(({ channels }) => channels.filter((name) => name !== ALPHA))
    .filter((names) => names.length > 0);
  return arrange(compute, image, kept);
}

export interface Converted {
  image: Image;
  notes: Note[];
}

/** Depths are rescaled, black to black and white to white. Integers of 32 or 64 bits, in or out, keep their values. */
export async function convertTo(compute: Compute, given: Image, format: PixelFormat): Promise<Converted> {
  if (given.meaning.model !== 'ycbcr' && holdsAsItIs(format, given))
    return { image: renamedFor(format, given), notes: [] };
  const storage = storageOf(format);
  const isWhole = holdsWideIntegers(given);
  // Floats with a depth are codes of that depth, which need no rescaling.
  const image = isWhole ? { ...given, meaning: { ...given.meaning, depth: storage.depth } } : given;
  const keepsValues =
    (isWhole && isSigned(storage.type)) ||
    fieldsOf(format).some(({ word, bits }) => !bits && /^[ui](32|64)$/.test(word));
  const modelled = await toModel(compute, image, format);
  const stored = await convert(compute, modelled, step('convert', { ...storage, rescale: !keepsValues }));
  const beyond = isFloat(storage.type) ? undefined : await rangeBeyondNominal(compute, image);
  const kept = keepsValues ? nominalRange(storage.type) : nominalRangeOf(image);
  const clips = beyond && (beyond[0] < kept[0] || beyond[1] > kept[1]);
  return {
    image: renamedFor(format, await withAlpha(compute, stored, channelsOf(format).includes(ALPHA))),
    notes: clips
      ? [
          note(
            'converted',
            `--to ${format.name} clipped values that run from ${formatInterval(beyond)}, as it spans only ${formatInterval(kept)}.`,
          ),
        ]
      : [],
  };
}

/** A container has no padding, but one that gives channels no meaning can keep the order of packed RGB. */
export async function convertForContainer(
  compute: Compute,
  image: Image,
  to: string,
): Promise<Converted & { order?: string[] | undefined }> {
  const { format: name, ...padding } = parseLayout(to, '--to');
  if (Object.keys(padding).length > 0)
    throw new UserError('invalid', `--to ${to}: only a raw output takes a size or padding.`);
  const format = pixelFormat(name);
  if (fieldsOf(format).some(({ bits, depth }) => bits < depth))
    throw new UserError('invalid', `--to ${to}: only a raw output can hold its bit fields.`);
  const isPackedRgb = format.regions.length === 1 && modelOf(channelsOf(format)) === 'rgb';
  return { ...(await convertTo(compute, image, format)), order: isPackedRgb ? channelsOf(format) : undefined };
}
