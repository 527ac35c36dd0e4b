// What the causes look at: the pair, and a sample of it.

import { ALPHA, depthOf, type ImageInfo, nominalRangeOf, sampleTypeOf } from '../model/image.ts';
import { type Interval, isFloat } from '../model/samples.ts';
import { type ImageStep, step } from '../model/steps.ts';
import type { Compute } from '../runtime/compute.ts';
import { readPlane } from '../runtime/planes.ts';
import { type ImagePair, pairUp } from '../steps/pairing.ts';
import { type Mismatch, mismatchOf } from './mismatch.ts';
import { type Moments, momentsOf, type Values } from './moments.ts';
import { type Grid, gather, pick, spread } from './sampling.ts';
import { SIDES, type Side } from './suspect.ts';

const SAMPLE_SIDE = 96;
const SPARSE = 0.02;
const PEAK_SAMPLES = 500;
/** Its square still adds up. */
const LARGEST = 1e100;
const NOISE_SHARE = 0.04;
const NOISE_CODES = 6;

export interface SampledChannel extends Values {
  name: string;
  moments: Moments;
}

export interface Evidence {
  compute: Compute;
  /** In their own layouts: corrections apply to these. */
  images: ImagePair;
  /** In one layout. */
  pair: ImagePair;
  /** Describes both of `pair`. */
  info: ImageInfo;
  mismatch: Mismatch;
  grid: Grid;
  /** The pair at the grid's crossings, with nothing subsampled. */
  sample: ImagePair;
  channels: SampledChannel[];
  /** The channels but alpha. */
  colours: SampledChannel[];
  /** About the greatest magnitude in the sample. */
  peak: number;
  /** Errors up to this size pass for noise. */
  noise: number;
  /** The step between sample values: 1, or 0 for floats. */
  code: number;
  /** What samples saturate at. */
  limits: Interval;
  /** Steps that saturate floats in the same way, as integers do by themselves. */
  saturate: ImageStep[];
}

async function channelsOf(compute: Compute, sample: ImagePair): Promise<SampledChannel[]> {
  const [actual = [], reference = []] = await Promise.all(
    [sample.actual, sample.reference].map(({ planes }) =>
      Promise.all(planes.map((plane) => readPlane(compute, plane))),
    ),
  );
  return sample.reference.planes.flatMap(({ channels }, plane) =>
    channels.map((name, index) => {
      const from = (planes: typeof actual): Float64Array => pick(planes[plane] as never, index, channels.length);
      const values = { actual: from(actual), reference: from(reference) };
      return { name, ...values, moments: momentsOf([values]) };
    }),
  );
}

/** The greatest magnitude, unless a few highlights or marker values lie far beyond the rest. */
function peakOf(channels: Values[]): number {
  const magnitudes: number[] = [];
  for (const values of channels.flatMap((channel) => SIDES.map((side) => channel[side]))) {
    for (let i = 0; i < values.length; i += Math.ceil(values.length / PEAK_SAMPLES)) {
      const magnitude = Math.abs(values[i] as number);
      if (magnitude > 0 && magnitude < LARGEST) magnitudes.push(magnitude);
    }
  }
  const sorted = Float64Array.from(magnitudes).sort();
  return Math.min(sorted.at(-1) ?? 1, 4 * (sorted[Math.floor(0.9 * sorted.length)] ?? 1));
}

/** Floats from a shader are often clipped to 0 and 1, and then nothing lies beyond and much lies just there. */
function saturationOf(info: ImageInfo, colours: Values[]): Pick<Evidence, 'limits' | 'saturate'> {
  const type = sampleTypeOf(info);
  if (!isFloat(type)) return { limits: nominalRangeOf(info), saturate: [] };
  const anyIs = (test: (value: number) => boolean): boolean =>
    colours.some((channel) => SIDES.some((side) => channel[side].some(test)));
  const clipped = !depthOf(info) && !anyIs((value) => !(value >= 0 && value <= 1)) && anyIs((value) => value % 1 === 0);
  if (!clipped) return { limits: [-Infinity, Infinity], saturate: [] };
  return {
    limits: [0, 1],
    saturate: (['u16', type] as const).map((to) => step('convert', { type: to, rescale: true })),
  };
}

/** Nothing if the images are equal, or their error overflows. */
export async function gatherEvidence(compute: Compute, images: ImagePair): Promise<Evidence | undefined> {
  const pair = await pairUp(compute, images.actual, images.reference);
  const mismatch = await mismatchOf(compute, pair);
  if (!mismatch.worst || !Number.isFinite(mismatch.squares)) return undefined;
  const info = pair.reference;
  // Few differences could slip through the grid. Among many, the worst may be a change of content that would mislead.
  const focus = mismatch.differing < SPARSE * mismatch.samples ? mismatch.worst : undefined;
  const grid: Grid = [spread(info.width, SAMPLE_SIDE, focus?.x), spread(info.height, SAMPLE_SIDE, focus?.y)];
  const sample = { actual: await gather(compute, pair.actual, grid), reference: await gather(compute, info, grid) };
  const channels = await channelsOf(compute, sample);
  const colours = channels.filter(({ name }) => name !== ALPHA);
  const peak = peakOf(colours);
  const code = isFloat(sampleTypeOf(info)) ? 0 : 1;
  const noise = Math.max(NOISE_SHARE * peak, NOISE_CODES * code);
  const saturation = saturationOf(info, colours);
  return { compute, images, pair, info, mismatch, grid, sample, channels, colours, peak, noise, code, ...saturation };
}

const meanOver = ({ channels }: Evidence, figure: (moments: Moments) => number): number =>
  channels.reduce((sum, { moments }) => sum + figure(moments), 0) / channels.length;

/** How much there is to see in one image. */
export const varianceOf = (evidence: Evidence, side: Side): number =>
  meanOver(evidence, ({ variance }) => variance[side]);

export const sampledError = (evidence: Evidence): number => meanOver(evidence, (of) => of.meanSquaredError);
