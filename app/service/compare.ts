import { compare, openSides } from '../checks/compare.ts';
import type { Evaluator } from '../engine/evaluator.ts';
import type { Verdict } from '../model/checks/verdict.ts';
import type { Query } from '../model/queries.ts';

/** The window's verdict, from cached images. */
export async function answerCompare(
  evaluator: Evaluator,
  { options, explain, ...recipes }: Query<'compare'>,
): Promise<Verdict> {
  const sides = await openSides(recipes, (recipe) => evaluator.evaluate(recipe));
  return (await compare(evaluator, sides, options, { explain, signal: evaluator.compute.context.signal })).verdict;
}
