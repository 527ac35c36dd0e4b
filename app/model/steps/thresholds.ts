// Steps that split one channel into an inside and an outside.
import * as z from 'zod';
import { UserError } from '../errors.ts';
import { extentOf, formatSize, perAxis, type Size, sameSize, sizeSchema } from '../geometry.ts';
import type { ImageInfo } from '../image.ts';
import { type Meaning, meaningOf } from '../meaning.ts';
import type { SampleType } from '../samples.ts';
import { needsEverything, type StepDefinition } from './definition.ts';
import { flag, shift } from './fields.ts';
import { describeChannel, LUMA, movementToChannel } from './plane.ts';
import { atSize, planeOf } from './results.ts';

const splitSchema = z.strictObject({
  plane: z.string().optional().describe('the channel to use (default: luma for colour)'),
  threshold: z
    .union([z.number(), z.literal('otsu')], 'expected a number or otsu')
    .optional()
    .describe('samples at or above it are inside: a value or otsu (default: the middle of the value range)'),
  invert: flag('samples under the threshold are inside'),
});
export type SplitOptions = z.output<typeof splitSchema>;

/** Even a mask needs the whole input, to find its threshold and to say when one side is empty. */
const SPLITTING = {
  needs: needsEverything,
  movement: ({ plane = LUMA }: SplitOptions, input: ImageInfo) => movementToChannel(input, plane),
  usesPlane: ({ plane = LUMA }: SplitOptions, { meaning }: ImageInfo) =>
    plane === LUMA && meaning.model === 'rgb' ? LUMA : undefined,
  measures: true,
};

function resultOf(
  step: SplitOptions,
  image: ImageInfo,
  names: string[],
  type: SampleType,
  meaning: Meaning,
): ImageInfo {
  const { width, height, file, window, notes } = describeChannel(image, step.plane ?? LUMA);
  return { width, height, file, window, notes, meaning, planes: [planeOf({ width, height }, names, type)] };
}

const maskSchema = z.strictObject({ op: z.literal('mask'), ...splitSchema.shape });

export const mask: StepDefinition<typeof maskSchema> = {
  ...SPLITTING,
  label: 'Threshold',
  schema: maskSchema,
  describe: (step, [image]) => resultOf(step, image, ['mask'], 'u8', meaningOf('grey', 'user', { kind: 'mask' })),
};

const distanceSchema = z.strictObject({
  op: z.literal('distance'),
  ...splitSchema.shape,
  sign: z.enum(['inside', 'outside', 'none']).default('inside').describe('the positive side, or none for unsigned'),
  subpixel: flag('treat grey edges as coverage'),
  shift: shift.describe('move the field right and down'),
  type: z.enum(['f32', 'f64']).default('f32').describe('the sample type of the field'),
  size: sizeSchema
    .optional()
    .describe("give a texture of this size; distances, the shift and the spread are then in the texture's pixels"),
  spread: z.number().positive().optional().describe('give 8 bits, with this many pixels from 127.5 to 0 and to 255'),
  allowEmpty: flag('give an infinite field where one side is empty, instead of an error'),
});

/** A distance has one unit, so both sides must shrink alike, but for rounding. */
function checkShape(size: Size, mask: Size): void {
  const shares = perAxis((axis) => extentOf(size, axis) / extentOf(mask, axis));
  const scaled = (share: number): Size => ({
    width: Math.max(Math.round(share * mask.width), 1),
    height: Math.max(Math.round(share * mask.height), 1),
  });
  if (shares.some((share) => sameSize(scaled(share), size))) return;
  const text = `A texture of ${formatSize(size)} would stretch the ${formatSize(mask)} mask, and its distances with it.`;
  throw new UserError('unsuitable-image', text, {}, [
    { kind: 'change-step', op: 'distance', settings: { size: scaled(Math.min(...shares)) } },
  ]);
}

export const distance: StepDefinition<typeof distanceSchema> = {
  ...SPLITTING,
  label: 'Distance field',
  schema: distanceSchema,
  describe(step, [image]) {
    const facts = { kind: 'distance', greater: step.sign === 'none' ? undefined : step.sign } as const;
    const field =
      step.spread === undefined
        ? resultOf(step, image, ['distance'], step.type, meaningOf('data', 'user', { ...facts, edge: 0 }))
        : resultOf(step, image, ['distance'], 'u8', meaningOf('grey', 'user', facts));
    if (!step.size) return field;
    checkShape(step.size, field);
    return atSize(field, step.size);
  },
  movement(step, input, result) {
    const factor = perAxis((axis) => extentOf(result, axis) / extentOf(input, axis));
    return step.size ? { factor, offset: [0, 0], keepsShape: true } : SPLITTING.movement(step, input);
  },
};

const voronoiSchema = z.strictObject({ op: z.literal('voronoi'), ...splitSchema.shape });

/** For each pixel, the x and y of the nearest pixel of the other side. */
export const voronoi: StepDefinition<typeof voronoiSchema> = {
  ...SPLITTING,
  label: 'Voronoi map',
  schema: voronoiSchema,
  describe: (step, [image]) => resultOf(step, image, ['x', 'y'], 'u16', meaningOf('data')),
};
