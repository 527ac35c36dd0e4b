// What a comparison may overlook. With none of it, any difference in stored values fails.
import * as z from 'zod';
import { normsOptionsSchema } from '../norms.ts';
import { recipeSchema } from '../recipe.ts';

const ceiling = (description: string): z.ZodOptional<z.ZodNumber> => z.number().min(0).optional().describe(description);

export const limitsSchema = z.strictObject({
  relInf: ceiling('the most for max|actual - reference| / max|reference|'),
  relL1: ceiling('the most for the relative L1 norm'),
  relL2: ceiling('the most for the relative L2 norm'),
  maxAbs: ceiling('the largest difference of a sample, in stored units'),
  maxPixels: z.int().min(0).optional().describe('the most pixels that may change'),
  maxShare: z.number().min(0).lt(1).optional().describe('the share of pixels that may change: 0.01 is 1%'),
  minPsnr: z.number().positive().optional().describe('the least PSNR, in dB'),
  minSsim: z.number().positive().max(1).optional().describe('the least SSIM'),
  minMeanPsnr: z.number().positive().optional().describe("the least PSNR of a clip's mean squared error, in dB"),
  minMeanSsim: z.number().positive().max(1).optional().describe("the least mean of a clip's SSIM"),
});
export type Limits = z.infer<typeof limitsSchema>;
export type LimitName = keyof Limits;
export const LIMIT_NAMES = Object.keys(limitsSchema.shape) as LimitName[];

/** Every limit that is given must hold. A plane that differs and has no limit fails. */
export const toleranceSchema = z.strictObject({
  ...limitsSchema.shape,
  perceptual: z
    .number()
    .min(0)
    .lt(1)
    .optional()
    .describe('a pixel has changed only if its colour moved by more than this, from 0 to 1; 0.1 suits screenshots'),
  countAntialiasing: z.boolean().optional().describe('with perceptual, anti-aliased pixels count as changed too'),
  planes: z.record(z.string(), limitsSchema).optional().describe('limits for single planes, by name or index'),
});
export type Tolerance = z.infer<typeof toleranceSchema>;

export const compareOptionsSchema = z.strictObject({
  ...normsOptionsSchema.shape,
  tolerance: toleranceSchema.optional(),
  ssim: z.boolean().optional().describe('report SSIM, even where no limit needs it'),
  frameOffset: z
    .int()
    .optional()
    .describe('pair frame 0 with this frame of the reference, and do not align the clips by content'),
});
export type CompareOptions = z.infer<typeof compareOptionsSchema>;

/** Two recipes and a tolerance. A source without a `frame` stands for all its frames. */
export const comparisonSchema = z.strictObject({
  actual: recipeSchema,
  reference: recipeSchema,
  /** Pixels count where it is neither black nor transparent. */
  mask: recipeSchema.optional(),
  options: compareOptionsSchema.default({}),
});
export type Comparison = z.infer<typeof comparisonSchema>;
