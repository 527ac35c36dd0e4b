// Settings that several steps have.
import * as z from 'zod';
import { MATRICES, RANGES, SITINGS } from '../colour.ts';
import { MAX_SIDE } from '../limits.ts';

export const pairOf = (item: z.ZodNumber): z.ZodReadonly<z.ZodTuple<[z.ZodNumber, z.ZodNumber], null>> =>
  z.tuple([item, item]).readonly();
export const flag = (description: string): z.ZodDefault<z.ZodBoolean> =>
  z.boolean().default(false).describe(description);

export const shift = pairOf(z.number().min(-MAX_SIDE).max(MAX_SIDE)).default([0, 0]);
export const match = z.enum(['npp']).optional().describe("reproduce NPP's geometry and rounding");
export const matrix = z.enum(MATRICES).optional();
export const range = z.enum(RANGES).optional();
export const siting = z.enum(SITINGS).optional();
