// `compare` as the library offers it.

import { type Evaluator, withEvaluator } from '../engine/evaluator.ts';
import type { BackendOption, RecipeInput } from '../index.ts';
import { type CompareOptions, compareOptionsSchema } from '../model/checks/tolerance.ts';
import type { Verdict } from '../model/checks/verdict.ts';
import { parse, UserError } from '../model/errors.ts';
import { textsOf } from '../model/notes.ts';
import { recipeSchema, sourcesOf } from '../model/recipe.ts';
import type { Image } from '../runtime/addon.ts';
import { together } from '../runtime/compute.ts';
import { isSameFile } from '../system/files.ts';
import { compare as compareSides, type Side } from './compare.ts';
import { writeDiff } from './diff.ts';

/** An image, or a path or recipe, which stands for all the frames of its file unless it names one. */
export type Comparable = Image | string | RecipeInput;

export interface CompareSettings extends CompareOptions, BackendOption {
  /** Pixels count where it is neither black nor transparent. */
  mask?: Comparable;
  /** Test the usual mistakes. */
  explain?: boolean;
  /** Where to write a picture of the changes. */
  diff?: string;
}

export async function sideOf(evaluator: Evaluator, given: Comparable): Promise<Side> {
  if (typeof given === 'object' && 'planes' in given) return { image: given };
  const recipe = parse(recipeSchema, typeof given === 'string' ? { source: { path: given } } : given);
  return { recipe, image: await evaluator.evaluate(recipe) };
}

async function checkNoInput(output: string, sides: (Side | undefined)[]): Promise<void> {
  for (const { path } of sides.flatMap((side) => (side?.recipe ? sourcesOf(side.recipe) : (side?.image.file ?? [])))) {
    if (await isSameFile(path, output))
      throw new UserError('invalid', `${output} is also an input; name another diff.`);
  }
}

/** Without a tolerance, any difference in stored values fails. It throws only where there is no answer. */
export async function compare(
  actual: Comparable,
  reference: Comparable,
  settings: CompareSettings = {},
): Promise<Verdict> {
  const { backend = 'auto', mask, explain, diff, ...rest } = settings;
  const options = parse(compareOptionsSchema, rest, (path) => path.join('.') || 'The options');
  return withEvaluator({ backend }, async (evaluator) => {
    const sides = await together([
      sideOf(evaluator, actual),
      sideOf(evaluator, reference),
      mask === undefined ? undefined : sideOf(evaluator, mask),
    ]);
    if (diff) await checkNoInput(diff, sides);
    const judged = await compareSides(
      evaluator,
      { actual: sides[0], reference: sides[1], mask: sides[2]?.image },
      options,
      { explain },
    );
    const notes = diff ? textsOf(await writeDiff(evaluator.compute, judged, diff)) : [];
    return { ...judged.verdict, notes: [...judged.verdict.notes, ...notes] };
  });
}
