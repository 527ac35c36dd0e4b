import { lumaWeights } from '../model/colour.ts';
import { UserError } from '../model/errors.ts';
import { subsampledRect } from '../model/geometry.ts';
import {
  channelNames,
  channelOf,
  colourChannelNames,
  depthOf,
  hasChannel,
  nominalRangeOf,
  RGB,
  YCBCR,
} from '../model/image.ts';
import { step as makeStep, type StepOf } from '../model/steps.ts';
import type { Channel, Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { combine, interleave, nameOf, onlyChannel } from '../runtime/planes.ts';
import { toRgb, toYcbcr } from './colour.ts';

export const LUMA = 'luma';

/** Luma is the stored Y or grey; of RGB it is BT.601's weighted sum, on RGB's own scale. */
async function lumaOf(compute: Compute, image: Image): Promise<Channel> {
  if (image.colour.model === 'rgb') {
    const sources = RGB.map((name) => channelOf(image, name));
    const target = onlyChannel(compute.plane({ ...channelOf(image, 'r'), channels: ['y'] }));
    await combine(compute, sources, target, { gains: lumaWeights('bt601'), limits: nominalRangeOf(image) });
    return target;
  }
  if (hasChannel(image, 'y')) return channelOf(image, 'y');
  const [only = 'a', ...others] = colourChannelNames(image);
  if (others.length > 0) throw new UserError(`The image has no luma; name one of ${channelNames(image).join(', ')}.`);
  return channelOf(image, only);
}

/** The image, converted if only another colour model has that channel. */
async function withChannel(compute: Compute, image: Image, name: string): Promise<Image> {
  const lower = name.toLowerCase();
  const isIn = (names: readonly string[]): boolean => names.includes(lower) && !hasChannel(image, lower);
  if (hasChannel(image, name) || image.colour.model === 'data') return image;
  if (isIn(YCBCR)) return toYcbcr(compute, image, makeStep('ycbcr', {}));
  return isIn(RGB) ? toRgb(compute, image, makeStep('rgb', {})) : image;
}

/** One channel, where it lies, and the image that it belongs to. */
export async function findChannel(
  compute: Compute,
  image: Image,
  name: string,
): Promise<{ channel: Channel; of: Image }> {
  if (name === LUMA) return { channel: await lumaOf(compute, image), of: image };
  const of = await withChannel(compute, image, name);
  return { channel: channelOf(of, name), of };
}

export async function takePlane(compute: Compute, image: Image, step: StepOf<'plane'>): Promise<Image> {
  const { channel, of } = await findChannel(compute, image, step.name);
  const plane = await interleave(compute, [channel], [nameOf(channel)]);
  const range = 'range' in of.colour ? of.colour.range : undefined;
  return {
    ...of,
    width: plane.width,
    height: plane.height,
    planes: [{ ...plane, subsampling: [1, 1] }],
    colour: of.colour.model === 'data' ? of.colour : { model: 'grey', depth: depthOf(of), ...(range && { range }) },
    written: of.written && subsampledRect(of.written, plane.subsampling),
  };
}
