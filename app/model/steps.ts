// One schema per step gives its validation, its type, its command-line options and its saved form.
import * as z from 'zod';
import { MATRICES, RANGES, SITINGS, SUBSAMPLINGS } from './colour.ts';
import { parse } from './errors.ts';
import { FILTERS } from './filters.ts';
import { rectSchema, sizeSchema } from './geometry.ts';
import { MAX_SIDE } from './limits.ts';
import { SAMPLE_TYPES } from './samples.ts';
import { CURVES } from './transfer.ts';

const pairOf = (item: z.ZodNumber): z.ZodReadonly<z.ZodTuple<[z.ZodNumber, z.ZodNumber], null>> =>
  z.tuple([item, item]).readonly();
const flag = (description: string): z.ZodDefault<z.ZodBoolean> => z.boolean().default(false).describe(description);

const shift = pairOf(z.number().min(-MAX_SIDE).max(MAX_SIDE)).default([0, 0]);
const factorRange = 'expected a number from 0.0001 to 10000';
const factor = z.number(factorRange).min(1e-4, factorRange).max(1e4, factorRange);
const match = z.enum(['npp']).optional().describe("reproduce NPP's geometry and rounding");
const depth = z.union([z.int().min(8).max(16), z.literal('float')], 'expected 8 to 16, or float').optional();
const matrix = z.enum(MATRICES).optional();
const range = z.enum(RANGES).optional();
const siting = z.enum(SITINGS).optional();

const sides = {
  plane: z.string().optional().describe('the channel to use (default: luma for colour)'),
  threshold: z
    .union([z.number(), z.literal('otsu')], 'expected a number or otsu')
    .optional()
    .describe('samples at or above it are inside: a value or otsu (default: the middle of the value range)'),
  invert: flag('samples under the threshold are inside'),
};

const mixedChannel = z
  .strictObject({
    name: z.string(),
    from: z.array(z.string()).max(3),
    gains: z.array(z.number()).max(3),
    offset: z.number().default(0),
  })
  .refine(({ from, gains }) => from.length === gains.length, 'needs one gain for each channel in from');

/** The steps that take one image. */
export const stepSchemas = {
  /** Changes what the samples mean, and none of them. */
  assume: z.strictObject({
    op: z.literal('assume'),
    matrix: matrix.describe("the matrix of a Y'CbCr input"),
    range: range.describe("the range of a Y'CbCr input"),
    siting: siting.describe("the chroma siting of a Y'CbCr input"),
    order: z.enum(['rgb', 'bgr']).optional().describe('the channel order of an RGB input'),
    depth: z.int().min(1).max(16).optional().describe('the bits that an integer input uses'),
  }),
  /** What is not given stays as stored, or for RGB is BT.601, limited, 4:2:0, centre. */
  ycbcr: z.strictObject({
    op: z.literal('ycbcr'),
    matrix: matrix.describe('(default: as stored, else bt601)'),
    range: range.describe('(default: as stored, else limited)'),
    subsampling: z.enum(SUBSAMPLINGS).optional().describe('(default: as stored, else 420)'),
    siting: siting.describe('where chroma samples lie (default: as stored, else centre)'),
    depth: depth.describe("8 to 16, or float (default: the input's)"),
    pitches: z.tuple([z.int(), z.int(), z.int()]).readonly().optional().describe('bytes per row of Y, Cb and Cr'),
    match,
  }),
  rgb: z.strictObject({
    op: z.literal('rgb'),
    upsampling: z.enum(['bilinear', 'nearest']).default('bilinear').describe('how chroma is enlarged'),
    order: z.enum(['rgb', 'bgr']).default('rgb').describe('the channel order of the result'),
    depth: depth.describe("8 to 16, or float (default: the input's)"),
    match,
  }),
  plane: z.strictObject({
    op: z.literal('plane'),
    name: z.string().describe('y, cb, cr, r, g, b, a, luma, a stored name, or an index'),
  }),
  crop: z.strictObject({ op: z.literal('crop'), rect: rectSchema.describe('the part to keep') }),
  convert: z.strictObject({
    op: z.literal('convert'),
    type: z.enum(SAMPLE_TYPES).describe('the sample type of the result'),
    depth: z.int().min(1).max(16).optional().describe('the bits that an integer result uses'),
    rescale: flag('map black to black and white to white, instead of keeping the values'),
    gain: z.number().default(1).describe('multiplies each sample'),
    offset: z.number().default(0).describe('is then added'),
  }),
  resize: z.strictObject({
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
  }),
  texture: z.strictObject({
    op: z.literal('texture'),
    shift: shift.describe('dx and dy of tex2D(x + dx, y + dy), which move the picture left and up'),
    centre: flag('add the 0.5 that addresses texel centres'),
  }),
  mask: z.strictObject({ op: z.literal('mask'), ...sides }),
  distance: z.strictObject({
    op: z.literal('distance'),
    ...sides,
    sign: z.enum(['inside', 'outside', 'none']).default('inside').describe('the positive side, or none for unsigned'),
    subpixel: flag('treat grey edges as coverage'),
    shift: shift.describe('move the field right and down'),
    type: z.enum(['f32', 'f64']).default('f32').describe('the sample type of the field'),
    spread: z.number().positive().optional().describe('give 8 bits, with this many pixels from 127.5 to 0 and to 255'),
    allowEmpty: flag('give an infinite field where one side is empty, instead of an error'),
  }),
  /** For each pixel, the x and y of the nearest pixel of the other side. */
  voronoi: z.strictObject({ op: z.literal('voronoi'), ...sides }),
  flip: z.strictObject({
    op: z.literal('flip'),
    axis: z.enum(['horizontal', 'vertical', 'both']).default('vertical').describe('the direction to reverse'),
  }),
  mix: z.strictObject({
    op: z.literal('mix'),
    channels: z.array(mixedChannel).describe('the channels to replace, each by a weighted sum and an offset'),
  }),
  /** Leaves alpha and chroma alone. */
  transfer: z.strictObject({
    op: z.literal('transfer'),
    curve: z
      .union([z.enum(CURVES), z.number().min(0.01).max(100)])
      .default('srgb')
      .describe('srgb, bt709 or a gamma'),
    direction: z.enum(['encode', 'decode']).default('decode').describe('from linear light, or to it'),
  }),
  premultiply: z.strictObject({ op: z.literal('premultiply') }),
  /** Straightens a picture whose padded rows were read as if they were packed. */
  repitch: z.strictObject({
    op: z.literal('repitch'),
    padding: z
      .int()
      .min(0)
      .max(4 * MAX_SIDE)
      .describe('the samples to skip after each row'),
  }),
  shear: z.strictObject({
    op: z.literal('shear'),
    slope: z.int().min(-MAX_SIDE).max(MAX_SIDE).describe('pixels that each row moves right of the one above, wrapping'),
  }),
  shiftChroma: z.strictObject({
    op: z.literal('shiftChroma'),
    shift: shift.describe('move colour, but not luma, right and down, in pixels'),
    filter: z.enum(FILTERS).default('linear').describe('how samples are weighed'),
    matrix: z.enum(MATRICES).default('bt601').describe('defines the luma of an RGB input'),
  }),
};

export type StepName = keyof typeof stepSchemas;
export type StepOf<Name extends StepName> = z.output<(typeof stepSchemas)[Name]>;
/** A step's settings as a user gives them, with defaults left out. */
export type OptionsOf<Name extends StepName> = Omit<z.input<(typeof stepSchemas)[Name]>, 'op'>;
export type ImageStep = { [Name in StepName]: StepOf<Name> }[StepName];

/** Validates the options and fills in the defaults. */
export function step<Name extends StepName>(op: Name, options: OptionsOf<Name>): StepOf<Name> {
  return parse(stepSchemas[op], { ...options, op }, (path) => [op, ...path].join(' ')) as StepOf<Name>;
}
