import { UserError } from '../model/errors.ts';
import { ALPHA, hasChannel, type Threshold } from '../model/image.ts';
import type { Step } from '../model/recipe.ts';
import { formatSample, type Interval, isFloat } from '../model/samples.ts';
import type { StepOf } from '../model/steps.ts';
import type { Channel, Image, Plane, Sides } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { combine, finiteRange, onlyChannel } from '../runtime/planes.ts';
import { findChannel, LUMA } from './plane.ts';
import { histogramOf } from './statistics.ts';

export type SidesOptions = Omit<StepOf<'mask'>, 'op'>;

export interface Split {
  sides: Sides;
  threshold: Threshold;
  /** Set if one side has no pixel: a sentence that says so, and what would work. */
  emptySide?: string | undefined;
}

const middleOf = ([low, high]: Interval): number => low / 2 + high / 2;

/** The split with the greatest variance between the two sides; across a gap, its middle. */
async function otsu(compute: Compute, source: Channel, range: Interval): Promise<number> {
  const { start, binWidth, counts } = (await histogramOf(compute, source, range, 1024)).histogram;
  const total = counts.reduce((sum, count) => sum + count, 0);
  const moment = counts.reduce((sum, count, bin) => sum + count * bin, 0);
  let [below, momentBelow, best, firstBest, lastBest] = [0, 0, 0, 0, 0];
  for (const [bin, count] of counts.slice(0, -1).entries()) {
    below += count;
    momentBelow += count * bin;
    const variance = (moment * below - momentBelow * total) ** 2 / (below * (total - below));
    if (variance > best) [best, firstBest] = [variance, bin];
    if (variance === best) lastBest = bin;
  }
  if (best === 0) return middleOf(range);
  return start + ((firstBest + lastBest) / 2 + 1) * binWidth - (isFloat(source.type) ? 0 : 0.5);
}

function describeEmptySide(image: Image, { value, range }: Threshold, invert: boolean): string {
  const [low, high] = range.map(formatSample);
  if (range[0] === range[1]) {
    const hint = hasChannel(image, ALPHA) ? '; if the shape is in alpha, use plane a' : '';
    return `Every sample is ${low}, so one side is empty and no threshold gives an edge${hint}.`;
  }
  const side = value > range[1] !== invert ? 'inside' : 'outside';
  return (
    `The threshold ${formatSample(value)} leaves nothing ${side}: the values run from ${low} to ${high}, ` +
    `so a threshold of ${formatSample(middleOf(range))} would work.`
  );
}

/** NaN and infinities lie outside the finite range, and may be all that one side has. */
async function hasBothSides(compute: Compute, sides: Sides, [low, high]: Interval): Promise<boolean> {
  if (sides.threshold > low && sides.threshold <= high) return true;
  if (!isFloat(sides.source.type)) return false;
  const [least, most] = (await finiteRange(compute, onlyChannel(await maskPlane(compute, sides)))) ?? [];
  return least !== most;
}

/** The part of a thresholding step that is worth keeping while the threshold is dragged: luma, from RGB. */
export function groundworkOf(image: Image, step: Step): Step | undefined {
  const thresholds = step.op === 'mask' || step.op === 'distance' || step.op === 'voronoi';
  const needsLuma = thresholds && step.plane === undefined && image.colour.model === 'rgb';
  return needsLuma ? { op: 'plane', name: LUMA } : undefined;
}

export async function split(compute: Compute, image: Image, options: SidesOptions): Promise<Split> {
  const { channel: source } = await findChannel(compute, image, options.plane ?? LUMA);
  const range = await finiteRange(compute, source);
  if (!range) throw new UserError('The image has no finite sample to threshold.');
  const wanted = options.threshold === 'otsu' ? await otsu(compute, source, range) : options.threshold;
  const value = wanted ?? middleOf(range);
  const threshold = { value, range };
  // A threshold typed as 0.9 means the f32 sample that prints as 0.9.
  const sides = { source, threshold: source.type === 'f32' ? Math.fround(value) : value, invert: options.invert };
  const fine = await hasBothSides(compute, sides, range);
  return { sides, threshold, emptySide: fine ? undefined : describeEmptySide(image, threshold, options.invert) };
}

async function maskPlane(compute: Compute, { source, threshold, invert }: Sides): Promise<Plane> {
  const plane = compute.plane({ width: source.width, height: source.height, channels: ['mask'], type: 'u8' });
  const limits: Interval = invert ? [255, 0] : [0, 255];
  await combine(compute, [source], onlyChannel(plane), { combination: 'threshold', offset: -threshold, limits });
  return plane;
}

/** The image that a thresholding step makes of its one plane. */
export function thresholded(image: Image, { threshold, emptySide }: Split, plane: Plane, role?: Image['role']): Image {
  const notes = emptySide ? [...image.notes, emptySide] : image.notes;
  const colour = { model: plane.type === 'u8' ? 'grey' : 'data' } as const;
  return {
    width: plane.width,
    height: plane.height,
    planes: [plane],
    colour,
    file: image.file,
    role,
    threshold,
    notes,
  };
}

export async function mask(compute: Compute, image: Image, step: StepOf<'mask'>): Promise<Image> {
  const found = await split(compute, image, step);
  return thresholded(image, found, await maskPlane(compute, found.sides), 'mask');
}
