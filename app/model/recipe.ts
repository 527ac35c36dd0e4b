import * as z from 'zod';
import type { ImageInfo } from './image.ts';
import { type Source, sourceSchema } from './source.ts';
import type { Inputs, StepDefinition } from './steps/definition.ts';
import { difference } from './steps/difference.ts';
import { type ImageStep, STEPS, stepSchemas } from './steps.ts';

const MAX_STEPS = 64;
const MAX_NESTING = 16;
/** With those of the recipes inside it. */
const MAX_STEPS_IN_ALL = 1024;

/** A step with two inputs names the recipe of the second as its `reference`. */
export type DifferenceStep = z.output<typeof difference.schema> & { reference: Recipe };
export type Step = ImageStep | DifferenceStep;

/** Everything needed to make an image, as plain data. */
export interface Recipe {
  source: Source;
  steps: Step[];
}

/** A recipe as a caller writes it, before it is validated. */
export interface RecipeInput {
  source: Source;
  steps?: readonly ({ op: Step['op'] } & Record<string, unknown>)[];
}

export const DEFINITIONS = { ...STEPS, difference };

export const definitionOf = ({ op }: Pick<Step, 'op'>): StepDefinition<z.ZodObject, Step> =>
  DEFINITIONS[op] as StepDefinition<z.ZodObject, Step>;

/** The description of a step's result, from those of its inputs. */
export const describeStep = (step: Step, ...inputs: Inputs): ImageInfo => definitionOf(step).describe(step, inputs);

export const referenceOf = (step: Step): Recipe | undefined => ('reference' in step ? step.reference : undefined);

const stepSchema: z.ZodType<Step, unknown> = z.discriminatedUnion('op', [
  difference.schema.extend({ reference: z.lazy(() => innerRecipeSchema) }),
  ...Object.values(stepSchemas),
]);
const innerStepsSchema = z.array(stepSchema).max(MAX_STEPS, `expected at most ${MAX_STEPS} steps`);
const innerRecipeSchema: z.ZodType<Recipe, unknown> = z.strictObject({
  source: sourceSchema,
  steps: innerStepsSchema.default([]),
});

const partOf = (value: unknown, key: string): unknown => (value as Record<string, unknown> | null | undefined)?.[key];

/** Goes level by level over steps that are not yet validated, because validation recurses and would overflow. */
function checkBounds(steps: unknown, context: z.RefinementCtx): void {
  let [level, count] = [[steps].flat(), 0];
  for (let depth = 0; level.length > 0; depth++) {
    count += level.length;
    if (depth > MAX_NESTING || count > MAX_STEPS_IN_ALL) {
      context.addIssue(`expected at most ${MAX_STEPS_IN_ALL} steps in all, nested at most ${MAX_NESTING} deep`);
      return;
    }
    level = level.flatMap((each) => partOf(partOf(each, 'reference'), 'steps') ?? []);
  }
}

function bounded<Value>(schema: z.ZodType<Value, unknown>, stepsIn: (given: unknown) => unknown): z.ZodType<Value> {
  return z.preprocess((given, context) => {
    checkBounds(stepsIn(given), context);
    return given;
  }, schema);
}

export const stepsSchema: z.ZodType<Step[], unknown> = bounded(innerStepsSchema, (steps) => steps);
export const recipeSchema: z.ZodType<Recipe, unknown> = bounded(innerRecipeSchema, (recipe) => partOf(recipe, 'steps'));

export const withSteps = (recipe: Recipe, ...steps: Step[]): Recipe => ({
  source: recipe.source,
  steps: [...recipe.steps, ...steps],
});

export const withoutLastStep = (recipe: Recipe): Recipe => ({
  source: recipe.source,
  steps: recipe.steps.slice(0, -1),
});

/** Every source that a recipe reads, its own first. */
export function sourcesOf({ source, steps }: Recipe): Source[] {
  return [source, ...steps.flatMap((step) => ('reference' in step ? sourcesOf(step.reference) : []))];
}

export function mapSources({ source, steps }: Recipe, change: (source: Source) => Source): Recipe {
  return {
    source: change(source),
    steps: steps.map((step) =>
      'reference' in step ? { ...step, reference: mapSources(step.reference, change) } : step,
    ),
  };
}

/** Whether its result is a chart, whose own pixels are of no interest. */
export const endsInChart = ({ steps }: Recipe): boolean => steps.slice(-1).some((step) => definitionOf(step).isChart);
