// What the causes look at: the pair, and a sample of it.
import type { Compute } from '../../engine/compute.ts';
import { type ImagePair, pairUp } from '../../engine/pairing.ts';
import { readPlane } from '../../engine/planes.ts';
import { ALPHA, type ImageInfo, nominalRangeOf, sampleTypeOf } from '../../model/image.ts';
import { type Interval, isFloat } from '../../model/samples.ts';
import { type Mismatch, mismatchOf } from './mismatch.ts';
import { type Moments, momentsOf, type Values } from './moments.ts';
import { type Grid, gather, pick, spread } from './sampling.ts';
import { SIDES, type Side } from './suspect.ts';

const SAMPLE_SIDE = 96;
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
  /** The greatest magnitude in the sample. */
  peak: number;
  /** Errors up to this size pass for noise. */
  noise: number;
  /** The step between sample values: 1, or 0 for floats. */
  code: number;
  /** What samples saturate at. */
  limits: Interval;
}

async function channelsOf(sample: ImagePair): Promise<SampledChannel[]> {
  const [actual = [], reference = []] = await Promise.all(
    [sample.actual, sample.reference].map(({ planes }) => Promise.all(planes.map(readPlane))),
  );
  return sample.reference.planes.flatMap(({ channels }, plane) =>
    channels.map((name, index) => {
      const from = (planes: typeof actual): Float64Array => pick(planes[plane] as never, index, channels.length);
      const values = { actual: from(actual), reference: from(reference) };
      return { name, ...values, moments: momentsOf([values]) };
    }),
  );
}

function peakOf(channels: Values[]): number {
  let peak = 0;
  for (const values of channels.flatMap((channel) => SIDES.map((side) => channel[side]))) {
    for (let i = 0; i < values.length; i++) {
      const magnitude = Math.abs(values[i] as number);
      if (magnitude > peak && magnitude < Infinity) peak = magnitude;
    }
  }
  return peak || 1;
}

/** Nothing if the images are equal. */
export async function gatherEvidence(compute: Compute, images: ImagePair): Promise<Evidence | undefined> {
  const pair = await pairUp(compute, images.actual, images.reference);
  const mismatch = await mismatchOf(compute, pair);
  if (!mismatch.worst) return undefined;
  const info = pair.reference;
  const grid: Grid = [
    spread(info.width, SAMPLE_SIDE, mismatch.worst.x),
    spread(info.height, SAMPLE_SIDE, mismatch.worst.y),
  ];
  const sample = { actual: await gather(compute, pair.actual, grid), reference: await gather(compute, info, grid) };
  const channels = await channelsOf(sample);
  const colours = channels.filter(({ name }) => name !== ALPHA);
  const peak = peakOf(colours);
  const code = isFloat(sampleTypeOf(info)) ? 0 : 1;
  const noise = Math.max(NOISE_SHARE * peak, NOISE_CODES * code);
  const limits: Interval = code ? nominalRangeOf(info) : [-Infinity, Infinity];
  return { compute, images, pair, info, mismatch, grid, sample, channels, colours, peak, noise, code, limits };
}

const meanOver = ({ channels }: Evidence, figure: (moments: Moments) => number): number =>
  channels.reduce((sum, { moments }) => sum + figure(moments), 0) / channels.length;

/** How much there is to see in one image. */
export const varianceOf = (evidence: Evidence, side: Side): number =>
  meanOver(evidence, ({ variance }) => variance[side]);

export const sampledError = (evidence: Evidence): number => meanOver(evidence, (of) => of.meanSquaredError);
