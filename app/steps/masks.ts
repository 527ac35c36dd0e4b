// Masks are u8 planes. A pixel counts where its mask is not 0.
import { UserError } from '../model/errors.ts';
import { clipTo, formatSize, isEmpty, perAxis, type Rect, type Size, sameSize, wholeOf } from '../model/geometry.ts';
import { ALPHA, channelOf, colourChannelNames, hasChannel } from '../model/image.ts';
import { step } from '../model/steps.ts';
import type { Channel, Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { reducePeaks, wholeBlocks } from '../runtime/peaks.ts';
import { combine, cropPlane, fill, onlyChannel } from '../runtime/planes.ts';
import { toRgb } from './colour.ts';

export const bytePlane = (compute: Compute, like: Size): Plane =>
  compute.plane({ ...wholeOf(like), channels: ['mask'], type: 'u8' });

/** 1 where any of up to three channels is not 0. */
async function nonZero(compute: Compute, sources: Channel[]): Promise<Channel> {
  const signs = bytePlane(compute, sources[0] as Channel);
  // A huge gain saturates every other value at -1 or 1, and -1 read as u8 is not 0 either.
  const saturate = { gains: sources.map(() => 1e300), limits: [-1, 1] as const };
  await combine(compute, sources, onlyChannel({ ...signs, type: 'i8' }), saturate);
  const ones = onlyChannel(bytePlane(compute, signs));
  await combine(compute, [onlyChannel(signs)], ones, { limits: [0, 1] });
  return ones;
}

/** A u8 plane that is not 0 wherever the mask image is neither black nor transparent. */
export async function maskOf(compute: Compute, given: Image, size: Image): Promise<Plane> {
  if (!sameSize(given, size)) {
    throw new UserError(
      'unsuitable-image',
      `The mask is ${formatSize(given)}, but the images are ${formatSize(size)}.`,
    );
  }
  const image = given.meaning.model === 'ycbcr' ? await toRgb(compute, given, step('rgb', {})) : given;
  const [first, ...others] = image.planes;
  if (first?.type === 'u8' && first.channels.length === 1 && others.length === 0) return first;
  const names = colourChannelNames(image);
  if (names.length > 3)
    throw new UserError('unsuitable-image', `The mask has ${names.length} channels, but needs one, or RGB.`);
  const groups = [names, hasChannel(image, ALPHA) ? [ALPHA] : []].filter((group) => group.length > 0);
  const parts: Channel[] = [];
  for (const group of groups)
    parts.push(
      await nonZero(
        compute,
        group.map((name) => channelOf(image, name)),
      ),
    );
  const mask = bytePlane(compute, image);
  await combine(compute, parts, onlyChannel(mask), { combination: 'threshold', offset: -parts.length });
  return mask;
}

/** A subsampled sample counts if any pixel over it does. */
export async function maskFor(compute: Compute, mask: Plane, plane: Plane): Promise<Plane> {
  if (sameSize(mask, plane)) return mask;
  return reducePeaks(
    compute,
    mask,
    perAxis((axis) => wholeBlocks(mask, axis, plane.subsampling[axis])),
  );
}

/** The mask, or else the whole image, less some rectangles. They may reach outside the image. */
export async function withoutRects(
  compute: Compute,
  mask: Plane | undefined,
  size: Size,
  rects: readonly Rect[] = [],
): Promise<Plane | undefined> {
  if (rects.length === 0) return mask;
  const result = bytePlane(compute, size);
  await combine(compute, mask ? [onlyChannel(mask)] : [], onlyChannel(result), { offset: mask ? 0 : 1 });
  for (const rect of rects) {
    const inside = clipTo(rect, size);
    if (!isEmpty(inside)) await fill(compute, cropPlane(result, inside), () => 0);
  }
  return result;
}
