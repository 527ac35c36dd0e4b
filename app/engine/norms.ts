import { UserError } from '../model/errors.ts';
import { checkInside, formatSize, perAxis, sameSize, subsampledRect, wholeOf } from '../model/geometry.ts';
import { ALPHA, channelOf, colourChannelNames, hasChannel, nominalRangeOf, resolveChannel } from '../model/image.ts';
import { type ChannelNorms, figuresOf, NORMS_COLUMNS, type NormsOptions, type NormsTotals } from '../model/norms.ts';
import { step } from '../model/steps.ts';
import type { Channel, Image, Plane } from './addon.ts';
import type { Compute } from './compute.ts';
import type { ImagePair } from './pairing.ts';
import { reducePeaks, wholeBlocks } from './peaks.ts';
import { combine, cropPlane, figuresPlane, onlyChannel, readPlane } from './planes.ts';
import { toRgb } from './steps/colour.ts';

const bytePlane = (compute: Compute, like: Image | Plane): Plane =>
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
    throw new UserError(`The mask is ${formatSize(given)}, but the images are ${formatSize(size)}.`);
  }
  const image = given.colour.model === 'ycbcr' ? await toRgb(compute, given, step('rgb', {})) : given;
  const [first, ...others] = image.planes;
  if (first?.type === 'u8' && first.channels.length === 1 && others.length === 0) return first;
  const names = colourChannelNames(image);
  if (names.length > 3) throw new UserError(`The mask has ${names.length} channels, but needs one, or RGB.`);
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

/** The norms of each channel of a pair from `pairUp`, in one pass. `mask` comes from `maskOf`. */
export async function normsOf(
  compute: Compute,
  { actual, reference }: ImagePair,
  options: NormsOptions = {},
  mask?: Plane,
): Promise<ChannelNorms[]> {
  const only = options.channel === undefined ? undefined : resolveChannel(reference, options.channel);
  const wanted = (name: string): boolean => (only ? name === only : !(options.ignoreAlpha && name === ALPHA));
  const roi = options.roi ?? wholeOf(reference);
  checkInside('The ROI', roi, reference);
  const [low, high] = nominalRangeOf(reference);
  const norms: ChannelNorms[] = [];
  for (const [index, plane] of reference.planes.entries()) {
    const { channels, subsampling } = plane;
    if (!channels.some(wanted)) continue;
    const area = subsampledRect(roi, subsampling);
    const totals = figuresPlane(compute, NORMS_COLUMNS.length, channels.length);
    await compute.run('norms', {
      actual: cropPlane(actual.planes[index] as Plane, area),
      reference: cropPlane(plane, area),
      mask: mask && cropPlane(await maskFor(compute, mask, plane), area),
      totals,
    });
    const values = await readPlane(totals);
    for (const [row, name] of channels.entries()) {
      const entries = NORMS_COLUMNS.map((column, place) => [column, values[row * NORMS_COLUMNS.length + place]]);
      const sums = Object.fromEntries(entries) as NormsTotals;
      const worst = {
        x: area.x + (sums.worstIndex % area.width),
        y: area.y + Math.floor(sums.worstIndex / area.width),
      };
      if (wanted(name))
        norms.push({ name, ...figuresOf(sums, high - low), worst: sums.differing ? worst : null, subsampling });
    }
  }
  return norms;
}
