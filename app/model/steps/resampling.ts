// Steps that weigh samples along each axis.

import * as z from 'zod';
import { blackCodes } from '../colour.ts';
import { UserError } from '../errors.ts';
import { FILTERS } from '../filters.ts';
import {
  extentOf,
  isEmpty,
  type Pair,
  perAxis,
  type Rect,
  rectOf,
  rectSchema,
  type Span,
  sameSize,
  sizeSchema,
  spanOf,
  subsampledSpan,
} from '../geometry.ts';
import { ALPHA, depthOf, type ImageInfo, isSubsampled, nominalRangeOf, sampleTypeOf } from '../image.ts';
import { withoutMosaic } from '../mosaic.ts';
import { note } from '../notes.ts';
import { planResize } from '../resize-plan.ts';
import { isFloat } from '../samples.ts';
import { type AxisPlan, reachOf } from '../taps.ts';
import { planTexture } from '../texture-plan.ts';
import { inWholeSamples, type Need, type StepDefinition } from './definition.ts';
import { flag, match, pairOf, shift } from './fields.ts';
import { atSize, notesAfterUsing } from './results.ts';
import { convert } from './samples.ts';

/** The pixels that any plane's taps reach. A texture fetch also reads the next sample where it weighs nothing. */
function needOfAxes(axes: Pair<AxisPlan>[], region: Rect, image: ImageInfo): Need {
  const spans = perAxis((axis): Span => {
    if (extentOf(region, axis) === axes[0]?.[axis].targetSize) return [0, extentOf(image, axis)];
    const ends = image.planes.flatMap(({ subsampling }, index) => {
      const wanted = subsampledSpan(spanOf(region, axis), subsampling[axis]);
      const [start, end] = reachOf((axes[index] as Pair<AxisPlan>)[axis], wanted);
      return [start * subsampling[axis], (end + 1) * subsampling[axis]];
    });
    return [Math.min(...ends), Math.max(...ends)];
  });
  return { input: inWholeSamples(rectOf(spans), [image]), gives: region };
}

const factorRange = 'expected a number from 0.0001 to 10000';
const factor = z.number(factorRange).min(1e-4, factorRange).max(1e4, factorRange);

const resizeSchema = z.strictObject({
  op: z.literal('resize'),
  factor: pairOf(factor).optional().describe('scale along x and y'),
  shift: shift.describe('move right and down, in result pixels'),
  size: sizeSchema.optional().describe('the size of the result; without a factor, scale to fill it'),
  filter: z.enum(FILTERS).default('lanczos-advanced').describe('how samples are weighed'),
  lobes: z.int().min(2).max(64).default(16).describe('of the sinc filter'),
  antialias: flag('widen the filter when shrinking'),
  srcRoi: rectSchema.optional().describe('write only what comes from this part of the source'),
  dstRoi: rectSchema.optional().describe('write only this part of the result'),
  fill: z.number().optional().describe('the value of unwritten samples (default: black)'),
  extend: flag('repeat the edge instead of leaving pixels unwritten'),
  ignoreAlpha: flag('leave alpha unwritten: the fill, or else opaque'),
  match,
});
export type ResizeStep = z.output<typeof resizeSchema>;

/** The value of each channel's unwritten samples. */
export function fillOf(image: ImageInfo, { fill, ignoreAlpha }: ResizeStep): (channel: string) => number {
  const [low, high] = nominalRangeOf(image);
  if (fill !== undefined && !isFloat(sampleTypeOf(image)) && !(Number.isInteger(fill) && fill >= low && fill <= high)) {
    const text = `The fill is ${fill}, but these samples are whole numbers from ${low} to ${high}.`;
    throw new UserError('unsuitable-image', text);
  }
  const range = 'range' in image.meaning && image.meaning.range;
  const [y, cb, cr] = range ? blackCodes(range, depthOf(image)) : [];
  const black: Record<string, number | undefined> = { y, cb, cr, [ALPHA]: ignoreAlpha ? high : 0 };
  return (channel) => fill ?? black[channel] ?? 0;
}

export const resizeAxes = (step: ResizeStep, image: ImageInfo): Pair<AxisPlan>[] => planResize(image, step).planes;

export const resize: StepDefinition<typeof resizeSchema> = {
  label: 'Resize',
  schema: resizeSchema,
  describe(step, [image]) {
    const plan = planResize(image, step);
    fillOf(image, step);
    const { written } = plan;
    const movesChroma = isSubsampled(image) && !step.match && plan.factor.some((each) => each !== 1);
    const notes = [
      ...notesAfterUsing(image, movesChroma ? ['siting'] : []),
      ...plan.notes,
      ...(isEmpty(written) ? [note('nothing-written', 'No pixel of the result comes from the source.')] : []),
    ];
    return {
      ...atSize({ ...image, meaning: withoutMosaic(image.meaning), notes }, plan),
      written: sameSize(written, plan) ? undefined : written,
    };
  },
  needs: (step, region, [image]) => needOfAxes(resizeAxes(step, image), region, image),
  movement: (step, input, result) => ({
    factor: step.factor ?? perAxis((axis) => extentOf(result, axis) / extentOf(input, axis)),
    offset: [0, 0],
    keepsShape: false,
  }),
  axes: resizeAxes,
};

const textureSchema = z.strictObject({
  op: z.literal('texture'),
  shift: shift.describe('dx and dy of tex2D(x + dx, y + dy), which move the picture left and up'),
  centre: flag('add the 0.5 that addresses texel centres'),
});
export type TextureStep = z.output<typeof textureSchema>;

export const TO_FLOATS = { op: 'convert', type: 'f32', rescale: false, gain: 1, offset: 0 } as const;

export const textureAxes = (step: TextureStep, { planes }: ImageInfo): Pair<AxisPlan>[] =>
  planes.map((plane) => planTexture(plane, step));

/** A texture fetch gives floats, which is how a 16 becomes 16.25. */
export const texture: StepDefinition<typeof textureSchema> = {
  label: 'Texture fetch',
  schema: textureSchema,
  describe: (_, [image]) => convert.describe(TO_FLOATS, [{ ...image, meaning: withoutMosaic(image.meaning) }]),
  needs: (step, region, [image]) => needOfAxes(textureAxes(step, image), region, image),
  axes: textureAxes,
};
