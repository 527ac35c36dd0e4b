// Which pixel formats store an image's samples as they are.

import {
  ALPHA,
  channelNames,
  depthOf,
  hasChannel,
  type ImageInfo,
  isSubsampled,
  planesAreFullSize,
  sampleTypeOf,
  subsamplingOf,
} from '../../model/image.ts';
import { patternOf } from '../../model/mosaic.ts';
import { type Field, sampleTypeFor } from '../../model/raw/fields.ts';
import { pixelFormat } from '../../model/raw/layout.ts';
import { chromaOf, fieldsOf, PIXEL_FORMAT_GROUPS, type PixelFormat } from '../../model/raw/pixel-formats.ts';
import { fullDepth, isFloat } from '../../model/samples.ts';
import type { Storage } from '../../model/steps/colour.ts';
import type { Image } from '../../runtime/addon.ts';
import { modelOf } from '../../runtime/arrays.ts';
import { channelsOf } from '../raw/frame.ts';

export const ALL_FORMATS: readonly string[] = Object.values(PIXEL_FORMAT_GROUPS).flat();
export const MOSAIC_FORMATS: readonly string[] = PIXEL_FORMAT_GROUPS['Bayer mosaic'] ?? [];
export const Y4M_FORMATS: readonly string[] = ALL_FORMATS.filter((name) =>
  /^((gray|yuv4(20|22|44)p)(\d+le)?|yuv411p|yuva444p)$/.test(name),
);

export function storageOf(format: PixelFormat): Storage {
  const type = sampleTypeFor(fieldsOf(format)[0] as Field);
  return { type, depth: format.depth ?? fullDepth(type) };
}

/** Whether the format stores the image's very samples, at its depth. */
export function holdsAsItIs(format: PixelFormat, image: ImageInfo): boolean {
  const { type, depth } = storageOf(format);
  const channels = channelsOf(format);
  const model = modelOf(channels);
  // Only video formats can hold the difference of two subsampled images.
  const sameModel =
    model === image.meaning.model || (image.meaning.model === 'data' && (model !== 'ycbcr' || isSubsampled(image)));
  const sameAlpha =
    image.meaning.model === 'data' || channels.includes(ALPHA) === hasChannel(image, ALPHA) || channels.length === 1;
  return (
    (!format.pattern || format.pattern === patternOf(image.meaning)) &&
    sameModel &&
    sameAlpha &&
    channels.length === channelNames(image).length &&
    String(chromaOf(format)) === String(subsamplingOf(image)) &&
    type === sampleTypeOf(image) &&
    (isFloat(type) || depth === depthOf(image))
  );
}

/** The first of these formats that stores the image with no loss. */
export function firstHolding(names: readonly string[], image: ImageInfo): PixelFormat | undefined {
  const isWhole = (format: PixelFormat): boolean =>
    fieldsOf(format).every(({ word, bits, depth }) => (bits ? bits === depth : word === sampleTypeOf(image)));
  const rangeFits = ({ fullRange }: PixelFormat): boolean =>
    !fullRange || ('range' in image.meaning && image.meaning.range === 'full');
  for (const name of names) {
    const format = pixelFormat(name);
    if (holdsAsItIs(format, image) && isWhole(format) && rangeFits(format)) return format;
  }
  return undefined;
}

/** The format that is only a type and a count, such as `f32x3`, where that loses nothing. */
export function plainFormatOf(image: ImageInfo): string | undefined {
  const count = channelNames(image).length;
  const fits = image.meaning.model !== 'ycbcr' && planesAreFullSize(image);
  return fits ? `${sampleTypeOf(image)}${count > 1 ? `x${count}` : ''}` : undefined;
}

/** Channels with no colour, or a lone one, take the format's names in turn. */
export function renamedFor(format: PixelFormat, image: Image): Image {
  const names = channelsOf(format);
  if (channelNames(image).every((name) => names.includes(name))) return image;
  const planes = image.planes.map((plane) => ({ ...plane, channels: names.splice(0, plane.channels.length) }));
  return { ...image, planes };
}
