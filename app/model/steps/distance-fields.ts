// Steps that take a distance field as it is, in whatever units it comes.

import * as z from 'zod';
import { UserError } from '../errors.ts';
import { formatSize, perAxis, wholeOf } from '../geometry.ts';
import { colourChannelNames, type ImageInfo, isSubsampled, RGB } from '../image.ts';
import { MAX_PIXELS, MAX_SIDE } from '../limits.ts';
import { type Meaning, meaningOf } from '../meaning.ts';
import { needsEverything, type StepDefinition } from './definition.ts';
import { describeChannel, LUMA, movementToChannel } from './plane.ts';
import { atSize, planeOf } from './results.ts';

const readingSchema = z.strictObject({
  plane: z.string().optional().describe('the channel that holds the field (default: of three, their median)'),
  sign: z.enum(['inside', 'outside']).optional().describe('the side on which values are greater (default: found)'),
  scale: z.number().positive().optional().describe('how much the value changes in one pixel (default: found)'),
});
export type FieldReading = z.output<typeof readingSchema>;

/** One channel, or the three of a multi-channel field. */
export function fieldChannels(image: ImageInfo, { plane }: Pick<FieldReading, 'plane'>): [string, ...string[]] {
  const names = colourChannelNames(image);
  const isMultiple =
    plane === undefined && names.length === 3 && image.meaning.model !== 'ycbcr' && !isSubsampled(image);
  return isMultiple ? (names as [string, ...string[]]) : [plane ?? LUMA];
}

function fieldPlane(image: ImageInfo, step: FieldReading): Omit<ImageInfo, 'meaning'> {
  const { width, height, file, window, notes, planes } = describeChannel(image, fieldChannels(image, step)[0]);
  return { width, height, file, window, notes, planes };
}

const examineSchema = z.strictObject({
  op: z.literal('examine'),
  show: z
    .enum(['error', 'gradient', 'exact'])
    .default('error')
    .describe("the error in pixels, the gradient's length, or the values that the field should have"),
  ...readingSchema.shape,
});

const KINDS_SHOWN = { error: 'difference', gradient: 'scalar', exact: 'distance' } as const;

export const examine: StepDefinition<typeof examineSchema> = {
  label: 'Examine field',
  schema: examineSchema,
  describe(step, [image]) {
    const field = fieldPlane(image, step);
    const meaning: Meaning = meaningOf('data', 'user', { kind: KINDS_SHOWN[step.show] });
    return { ...field, meaning, planes: [planeOf(field, [step.show], 'f32')] };
  },
  needs: needsEverything,
  movement: (step, input) => movementToChannel(input, fieldChannels(input, step)[0]),
  measures: true,
};

const width = (description: string): z.ZodDefault<z.ZodNumber> =>
  z.number().min(0).max(64).default(0).describe(description);

const shadeSchema = z.strictObject({
  op: z.literal('shade'),
  factor: z.number().min(1e-4).max(256).default(8).describe('how much to magnify'),
  filter: z
    .enum(['bilinear', 'nearest'])
    .default('bilinear')
    .describe('how texels are fetched; nearest gives the plain mask'),
  outline: width('the width of an outline, in texels'),
  glow: width('the width of a glow, in texels'),
  ...readingSchema.shape,
});

export const shade: StepDefinition<typeof shadeSchema> = {
  label: 'Draw as a shader',
  schema: shadeSchema,
  describe(step, [image]) {
    const field = { ...fieldPlane(image, step), window: undefined, meaning: meaningOf('rgb') };
    const size = { width: Math.ceil(field.width * step.factor), height: Math.ceil(field.height * step.factor) };
    if (Math.max(size.width, size.height) > MAX_SIDE || size.width * size.height > MAX_PIXELS) {
      const most = Math.min(
        MAX_SIDE / Math.max(field.width, field.height),
        Math.sqrt(MAX_PIXELS / field.width / field.height),
      );
      const text = `Magnified ${step.factor} times, the field would be ${formatSize(size)}, which is past the limit.`;
      throw new UserError('too-large', text, {}, [
        { kind: 'change-step', op: 'shade', settings: { factor: Math.floor(most) } },
      ]);
    }
    return { ...atSize(field, size), planes: [planeOf(size, RGB, 'u8')] };
  },
  // The whole field says what its values mean, but only the region's pixels are drawn.
  needs: (_, region, [image]) => ({ input: wholeOf(image), gives: region }),
  movement(step, input) {
    const { factor } = movementToChannel(input, fieldChannels(input, step)[0]);
    return { factor: perAxis((axis) => factor[axis] * step.factor), offset: [0, 0], keepsShape: true };
  },
  coarser: (step, by) => (step.factor / by >= 1e-4 ? { ...step, factor: step.factor / by } : undefined),
};
