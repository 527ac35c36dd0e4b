import { UserError } from '../model/errors.ts';
import { formatSample } from '../model/figures.ts';
import { ALPHA, hasChannel, type ImageInfo, type Threshold } from '../model/image.ts';
import { type Note, note } from '../model/notes.ts';
import type { Remedy } from '../model/remedies.ts';
import { type Interval, isFloat } from '../model/samples.ts';
import { LUMA } from '../model/steps/plane.ts';
import { mask as definition, type SplitOptions } from '../model/steps/thresholds.ts';
import type { StepOf } from '../model/steps.ts';
import type { Channel, Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import type { ThresholdedChannel } from '../runtime/jobs.ts';
import { combine, finiteRange, onlyChannel } from '../runtime/planes.ts';
import { takeChannel } from './plane.ts';
import { type Runner, runnerOf, type Work } from './runner.ts';
import { histogramOf } from './statistics.ts';

type SplitStep = StepOf<'mask' | 'distance' | 'voronoi'>;

export interface Split {
  thresholded: ThresholdedChannel;
  threshold: Threshold;
  /** Set if one side has no pixel: it says so, and what would work. */
  emptySide?: Note | undefined;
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

function describeEmptySide(image: Image, { value, range }: Threshold, step: SplitStep): Note {
  const [low, high] = range.map((end) => formatSample(end));
  const change = (settings: Partial<SplitOptions>): Remedy[] => [{ kind: 'change-step', op: step.op, settings }];
  const facts = { threshold: value };
  if (range[0] === range[1]) {
    const mayBeAlpha = hasChannel(image, ALPHA) && step.plane !== ALPHA;
    const hint = mayBeAlpha ? '; the shape may be in alpha' : '';
    const text = `Every sample is ${low}, so one side is empty and no threshold gives an edge${hint}.`;
    return note('empty-side', text, facts, mayBeAlpha ? change({ plane: ALPHA }) : []);
  }
  const side = value > range[1] !== step.invert ? 'inside' : 'outside';
  const text = `The threshold ${formatSample(value)} leaves nothing ${side}: the values run from ${low} to ${high}.`;
  const rounded = Number(formatSample(middleOf(range)));
  return note(
    'empty-side',
    text,
    facts,
    change({ threshold: rounded > range[0] && rounded <= range[1] ? rounded : range[1] }),
  );
}

/** NaN and infinities lie outside the finite range, and may be all that one side has. */
async function hasBothSides(
  compute: Compute,
  thresholded: ThresholdedChannel,
  [low, high]: Interval,
): Promise<boolean> {
  if (thresholded.threshold > low && thresholded.threshold <= high) return true;
  if (!isFloat(thresholded.source.type)) return false;
  const [least, most] = (await finiteRange(compute, onlyChannel(await maskPlane(compute, thresholded)))) ?? [];
  return least !== most;
}

export async function split({ compute, image, second, step: options }: Work<SplitStep>): Promise<Split> {
  const source = second
    ? onlyChannel(second.planes[0] as Plane)
    : await takeChannel(compute, image, options.plane ?? LUMA);
  const range = await finiteRange(compute, source);
  if (!range) throw new UserError('unsuitable-image', 'The image has no finite sample to threshold.');
  const wanted = options.threshold === 'otsu' ? await otsu(compute, source, range) : options.threshold;
  const value = wanted ?? middleOf(range);
  const threshold = { value, range };
  // A threshold typed as 0.9 means the f32 sample that prints as 0.9.
  const thresholded = { source, threshold: source.type === 'f32' ? Math.fround(value) : value, invert: options.invert };
  const fine = await hasBothSides(compute, thresholded, range);
  return { thresholded, threshold, emptySide: fine ? undefined : describeEmptySide(image, threshold, options) };
}

async function maskPlane(compute: Compute, { source, threshold, invert }: ThresholdedChannel): Promise<Plane> {
  const plane = compute.plane({ width: source.width, height: source.height, channels: ['mask'], type: 'u8' });
  const limits: Interval = invert ? [255, 0] : [0, 255];
  await combine(compute, [source], onlyChannel(plane), { combination: 'threshold', offset: -threshold, limits });
  return plane;
}

/** A thresholding step's one plane, and what it found. */
export function measured(
  result: ImageInfo,
  { threshold, emptySide }: Split,
  plane: Plane,
): Pick<Image, 'planes' | 'threshold' | 'notes'> {
  return { planes: [plane], threshold, notes: emptySide ? [...result.notes, emptySide] : result.notes };
}

export const mask: Runner<StepOf<'mask'>> = runnerOf(definition, async (work) => {
  const found = await split(work);
  return measured(work.result, found, await maskPlane(work.compute, found.thresholded));
});
