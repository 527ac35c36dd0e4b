import * as z from 'zod';
import { type ImageStep, stepSchemas } from './steps.ts';

const MAX_STEPS = 64;

export const sourceSchema = z.strictObject({
  path: z.string().min(1),
  /** The layout of a raw file, as a `--raw` value. */
  raw: z.string().optional(),
  frame: z.int().min(0).optional(),
});
export type Source = z.infer<typeof sourceSchema>;

/** The image so far, less the result of another recipe. */
export interface DifferenceStep {
  op: 'difference';
  reference: Recipe;
  signed: boolean;
}
export type Step = ImageStep | DifferenceStep;

/** Everything needed to make an image, as plain data. */
export interface Recipe {
  source: Source;
  steps: Step[];
}

const differenceSchema = z.strictObject({
  op: z.literal('difference'),
  reference: z.lazy(() => recipeSchema),
  signed: z.boolean().default(false),
});

export const stepSchema: z.ZodType<Step, unknown> = z.discriminatedUnion('op', [
  differenceSchema,
  ...Object.values(stepSchemas),
]);

export const recipeSchema: z.ZodType<Recipe, unknown> = z.strictObject({
  source: sourceSchema,
  steps: z.array(stepSchema).max(MAX_STEPS).default([]),
});

export const withSteps = (recipe: Recipe, ...steps: Step[]): Recipe => ({
  source: recipe.source,
  steps: [...recipe.steps, ...steps],
});

export const withoutLastStep = (recipe: Recipe): Recipe => ({
  source: recipe.source,
  steps: recipe.steps.slice(0, -1),
});

/** Every file that a recipe reads, its own source first. */
export function sourcesOf({ source, steps }: Recipe): Source[] {
  return [source, ...steps.flatMap((step) => (step.op === 'difference' ? sourcesOf(step.reference) : []))];
}

export function mapSources({ source, steps }: Recipe, change: (source: Source) => Source): Recipe {
  return {
    source: change(source),
    steps: steps.map((step) =>
      step.op === 'difference' ? { ...step, reference: mapSources(step.reference, change) } : step,
    ),
  };
}
