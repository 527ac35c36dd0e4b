// Short cuts for a check whose two files are equal byte for byte, as most are.

import type { Evaluator } from '../../engine/evaluator.ts';
import type { Check } from '../../model/checks/results.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { Image } from '../../runtime/addon.ts';

/** Equally damaged twins must not pass, and nor must a check that names a part which the image may lack. */
export async function passesWithoutDecoding(
  { sources }: Evaluator,
  { actual, reference, mask, options }: Check,
): Promise<boolean> {
  const { tolerance, ignoreAlpha: _, ...narrowing } = options;
  const { path: __, ...reading } = actual.source;
  const asked = [mask, tolerance?.planes, ...Object.values({ ...narrowing, ...reading })];
  const isPlain = actual.steps.length + reference.steps.length === 0 && asked.every((part) => part === undefined);
  return isPlain && sources.provesWhole(actual.source);
}

/** Decodes twins once. Raw files are read twice all the same, since their names may give them different layouts. */
export async function twinLoader(evaluator: Evaluator, check: Check): Promise<(recipe: Recipe) => Promise<Image>> {
  const stored = await evaluator.evaluate({ source: check.actual.source, steps: [] });
  return (recipe) =>
    recipe !== check.mask && (recipe === check.actual || stored.file?.raw === undefined)
      ? evaluator.apply(stored, recipe.steps)
      : evaluator.evaluate(recipe);
}
