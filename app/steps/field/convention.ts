// Finds what a distance field's values mean, from a small sample of them.

import { UserError } from '../../model/errors.ts';
import type { FieldConvention } from '../../model/field.ts';
import { formatSample } from '../../model/figures.ts';
import { ALPHA, edgeOf, hasChannel, nominalRangeOf, sampleTypeOf } from '../../model/image.ts';
import type { Remedy } from '../../model/remedies.ts';
import { type Interval, isFloat } from '../../model/samples.ts';
import { type FieldReading, fieldChannels } from '../../model/steps/distance-fields.ts';
import type { StepOf } from '../../model/steps.ts';
import type { Channel, Image } from '../../runtime/addon.ts';
import { type Compute, together } from '../../runtime/compute.ts';
import { cropPlane, rangeOfAll, remembered } from '../../runtime/planes.ts';
import { medianOf, quantile } from '../../runtime/sampling.ts';
import {
  MEDIAN,
  mergedPatches,
  type Neighbourhood,
  neighbourhoodsOf,
  slopeOf,
  slopingWithin,
} from '../neighbourhoods.ts';
import { takeChannel } from '../plane.ts';

type FieldStep = StepOf<'examine' | 'shade'>;

export interface Field extends FieldConvention {
  channels: Channel[];
}

const PLACES = 128;
const FEWEST_SLOPES = 8;
/** Floats that change by this near to 1 in a pixel are in pixels. */
const NEARLY_PIXELS = 0.04;

export const inUsualUnits = (image: Image, scale: number): number =>
  isFloat(sampleTypeOf(image)) && Math.abs(scale - 1) < NEARLY_PIXELS ? 1 : scale;

function roughScale(near: Neighbourhood[], range: Interval): number {
  const sloping = slopingWithin(near, range);
  if (sloping.length >= FEWEST_SLOPES) return medianOf(sloping.map(slopeOf));
  // The band is so narrow that a limit cuts every slope, and the steepest are cut least.
  const slopes = Float64Array.from(near, slopeOf).filter((slope) => slope > 0);
  return quantile(slopes.sort(), 0.9);
}

/** Integers stop at their ends, and any field at a least or greatest value that fills an area. */
function limitsOf(image: Image, near: Neighbourhood[], range: Interval): Interval {
  const ends = isFloat(sampleTypeOf(image)) ? [-Infinity, Infinity] : nominalRangeOf(image);
  const limitAt = (end: 0 | 1): number =>
    near.some(({ low, high }) => low === high && low === range[end]) ? range[end] : (ends[end] as number);
  return [limitAt(0), limitAt(1)];
}

async function signOf(compute: Compute, channels: Channel[], edge: number): Promise<FieldConvention['sign']> {
  const { width, height } = channels[0] as Channel;
  const sides = [
    ...[0, height - 1].map((y) => ({ x: 0, y, width, height: 1 })),
    ...[0, width - 1].map((x) => ({ x, y: 0, width: 1, height })),
  ];
  let greater = 0;
  for (const side of sides) {
    const { samples } = await mergedPatches(
      compute,
      channels.map((channel) => cropPlane(channel, side)),
      MEDIAN,
      PLACES,
    );
    for (const value of samples) greater += Math.sign(value - edge) || 0;
  }
  return greater > 0 ? 'outside' : 'inside';
}

function noEdge(image: Image, step: FieldStep, edge: number, [low, high]: Interval): UserError {
  const remedies: Remedy[] = [];
  if (low < high) remedies.push({ kind: 'assume', settings: { edge: Number(formatSample(low / 2 + high / 2)) } });
  else if (hasChannel(image, ALPHA) && step.plane !== ALPHA)
    remedies.push({ kind: 'change-step', op: step.op, settings: { plane: ALPHA } });
  const values = low < high ? `run from ${formatSample(low)} to ${formatSample(high)}` : `are all ${formatSample(low)}`;
  const text = `The field has no edge: its values ${values}, and do not cross ${formatSample(edge)}.`;
  return new UserError('empty-side', text, { threshold: edge }, remedies);
}

async function findConvention(
  compute: Compute,
  image: Image,
  step: FieldStep,
  channels: Channel[],
): Promise<FieldConvention> {
  const range = await rangeOfAll(compute, channels);
  if (!range) throw new UserError('unsuitable-image', 'The field has no finite sample.');
  const near = await neighbourhoodsOf(compute, channels, MEDIAN, PLACES);
  const scale = inUsualUnits(image, roughScale(near, range) || range[1] - range[0]);
  const usual = edgeOf(image, range);
  // A field that is 0 on one side, as SciPy's and OpenCV's are, has its edge half a pixel from there.
  const isOneSided = image.meaning.edge === undefined && usual === 0 && range[0] === 0 && range[1] > 0;
  const edge = isOneSided ? scale / 2 : usual;
  if (!(range[0] < edge && edge <= range[1])) throw noEdge(image, step, edge, range);
  const [low, high] = limitsOf(image, near, range);
  return { edge, scale, sign: await signOf(compute, channels, edge), limits: [isOneSided ? 0 : low, high] };
}

/** What the step does not say is found, once for an image. */
export async function fieldOf(compute: Compute, image: Image, step: FieldStep): Promise<Field> {
  const channels = await together(fieldChannels(image, step).map((name) => takeChannel(compute, image, name)));
  const question = `convention ${channels.length} ${image.meaning.edge} ${nominalRangeOf(image)}`;
  const found = await remembered(channels[0] as Channel, question, () =>
    findConvention(compute, image, step, channels),
  );
  const { scale = found.scale, sign = image.meaning.greater ?? found.sign }: FieldReading = step;
  return { ...found, scale, sign, channels };
}
