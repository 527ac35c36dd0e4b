import { checkInside, subsampledRect, wholeOf } from '../model/geometry.ts';
import { ALPHA, type ImageInfo, nominalRangeOf, type PlaneInfo, resolveChannel } from '../model/image.ts';
import { type ChannelNorms, figuresOf, NORMS_COLUMNS, type NormsOptions, type NormsTotals } from '../model/norms.ts';
import type { Samples } from '../model/samples.ts';
import type { Plane } from '../runtime/addon.ts';
import { type Compute, together } from '../runtime/compute.ts';
import { cropPlane, figuresPlane, readPlane } from '../runtime/planes.ts';
import { maskFor, withoutRects } from '../steps/masks.ts';
import type { ImagePair } from '../steps/pairing.ts';

type ChannelTotals = Pick<ChannelNorms, 'name' | 'worst' | 'subsampling'> & { sums: NormsTotals };

/** The sums of each channel of a pair from `pairUp`, in one pass. A mask comes from `maskOf`. */
export async function totalsOf(
  compute: Compute,
  { actual, reference }: ImagePair,
  options: NormsOptions = {},
  given?: Plane,
): Promise<ChannelTotals[]> {
  const wanted = wantedBy(reference, options);
  const roi = options.roi ?? wholeOf(reference);
  checkInside('The ROI', roi, reference);
  const mask = await withoutRects(compute, given, reference, options.ignore);
  const totalsIn = async (plane: Plane, index: number): Promise<ChannelTotals[]> => {
    const found: ChannelTotals[] = [];
    const { channels, subsampling } = plane;
    if (!channels.some(wanted)) return found;
    const area = subsampledRect(roi, subsampling);
    const totals = figuresPlane(compute, NORMS_COLUMNS.length, channels.length);
    await compute.run('norms', {
      actual: cropPlane(actual.planes[index] as Plane, area),
      reference: cropPlane(plane, area),
      mask: mask && cropPlane(await maskFor(compute, mask, plane), area),
      totals,
    });
    const values = await readPlane(compute, totals);
    for (const [row, name] of channels.entries()) {
      if (wanted(name)) found.push(totalsOfRow(values.subarray(row * NORMS_COLUMNS.length), name, plane, area));
    }
    return found;
  };
  return (await together(reference.planes.map(totalsIn))).flat();
}

export async function normsOf(
  compute: Compute,
  pair: ImagePair,
  options?: NormsOptions,
  mask?: Plane,
): Promise<ChannelNorms[]> {
  const [low, high] = nominalRangeOf(pair.reference);
  const totals = await totalsOf(compute, pair, options, mask);
  return totals.map((each) => normsFrom(each, high - low));
}

/** Tells of a channel whether it is to be compared. */
export function wantedBy(reference: ImageInfo, { channel, ignoreAlpha }: NormsOptions): (name: string) => boolean {
  const only = channel === undefined ? undefined : resolveChannel(reference, channel);
  return (name) => (only ? name === only : !(ignoreAlpha && name === ALPHA));
}

/** From a row that the kernel filled for an area of a plane. */
export function totalsOfRow(
  row: Samples,
  name: string,
  { width, subsampling }: PlaneInfo,
  area = { x: 0, y: 0, width },
): ChannelTotals {
  const sums = {} as NormsTotals;
  for (const [place, column] of NORMS_COLUMNS.entries()) sums[column] = row[place] as number;
  const worst = { x: area.x + (sums.worstIndex % area.width), y: area.y + Math.floor(sums.worstIndex / area.width) };
  return { name, sums, worst: sums.differing ? worst : null, subsampling };
}

export const normsFrom = ({ name, sums, worst, subsampling }: ChannelTotals, peak: number): ChannelNorms => ({
  name,
  ...figuresOf(sums, peak),
  worst,
  subsampling,
});
