// Makes an image fit a container, wherever that keeps its meaning.
import {
  ALPHA,
  channelNames,
  colourChannelNames,
  depthOf,
  hasChannel,
  type ImageInfo,
  RGB,
  sampleTypeOf,
  YCBCR,
} from '../../model/image.ts';
import { fullDepth, isFloat, isSigned } from '../../model/samples.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import type { Target } from '../output.ts';
import { type Capacity, holds } from './capacities.ts';
import {
  curveOfCodes,
  fromYcbcr,
  isFloatPicture,
  needsSrgb,
  noted,
  toCodes,
  toLinear,
  toSrgb,
  withAlphaOf,
  withFullWhite,
} from './light.ts';

export interface Fitted {
  image: Image;
  /** In the order in which to store them. */
  channels: readonly string[];
}

/** Containers store colour in one order, whatever the image's layout, with alpha last. */
function usualOrder(image: ImageInfo): readonly string[] {
  const colours = { rgb: RGB, ycbcr: YCBCR, grey: colourChannelNames(image), data: undefined }[image.meaning.model];
  return colours ? [...colours, ...(hasChannel(image, ALPHA) ? [ALPHA] : [])] : channelNames(image);
}

/** Another colour model or another kind of sample. Where the user has named a pixel format, that stands. */
async function converted(compute: Compute, source: Image, capacity: Capacity, { to, exact }: Target): Promise<Image> {
  const { label, types, anyChannels } = capacity;
  const mayChange = to === undefined && !exact && !anyChannels && !isSigned(sampleTypeOf(source));
  const given = mayChange && needsSrgb(source, capacity) ? await toSrgb(compute, source) : source;
  const { meaning } = given;
  const curve = mayChange && !types.includes('u8') ? curveOfCodes(given) : undefined;
  const becomesRgb = meaning.model === 'ycbcr' && (meaning.standsForRgb || mayChange);
  const asFloats = curve !== undefined || (isFloat(sampleTypeOf(given)) && types.includes('f32'));
  const image = becomesRgb ? await fromYcbcr(compute, given, label, asFloats) : given;
  if (curve !== undefined) return toLinear(compute, image, curve, label);
  return mayChange && !types.includes('f32') && isFloatPicture(image) ? toCodes(compute, image, capacity) : image;
}

function withDepthNote(image: Image, { label }: Capacity): Image {
  const [depth, full] = [depthOf(image), fullDepth(sampleTypeOf(image))];
  if (full === undefined || depth === full) return image;
  const text = `The ${depth}-bit codes are kept as they are in ${label}'s ${full} bits, so other programs show them dark.`;
  return noted(image, text);
}

export async function fitTo(compute: Compute, source: Image, capacity: Capacity, target: Target): Promise<Fitted> {
  const { image: given, order } =
    target.to === undefined
      ? { image: source, order: undefined }
      : await (await import('./pixel-format.ts')).convertForContainer(compute, source, target, capacity);
  let image = await converted(compute, given, capacity, target);
  if (!holds(capacity, image)) {
    throw await (await import('./refusal.ts')).containerRefusal(compute, given, capacity, target);
  }
  if (image.meaning.model === 'ycbcr') {
    image = noted(image, `${target.path} holds Y, Cb and Cr as three plain channels, which read back as RGB.`);
  }
  image = await withAlphaOf(compute, image, capacity);
  if (!capacity.anyChannels && !capacity.records.includes('white')) {
    image = withDepthNote(await withFullWhite(compute, image, capacity.label), capacity);
  }
  return { image, channels: (capacity.anyChannels && order) || usualOrder(image) };
}
