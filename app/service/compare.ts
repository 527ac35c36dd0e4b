import { compare, openOperands } from '../checks/compare.ts';
import type { Evaluator } from '../engine/evaluator.ts';
import type { Verdict } from '../model/checks/verdict.ts';
import type { Query } from '../model/queries.ts';

/** The window's verdict, from cached images. */
export async function answerCompare(
  evaluator: Evaluator,
  { options, explain, ...recipes }: Query<'compare'>,
): Promise<Verdict> {
  const operands = await openOperands(recipes, (recipe) => evaluator.evaluate(recipe));
  return (await compare(evaluator, operands, options, { explain })).verdict;
}
