import { compare, openOperands } from '../checks/compare.ts';
import type { Evaluator } from '../engine/evaluator.ts';
import type { ClipProgress } from '../model/checks/sequence.ts';
import type { Verdict } from '../model/checks/verdict.ts';
import type { Events } from '../model/messages.ts';
import type { Query } from '../model/queries.ts';

export type OnProgress = (event: Events['compareProgress']) => void;

/** The window's verdict, from cached images. */
export async function answerCompare(
  evaluator: Evaluator,
  { options, explain, progress: id, ...recipes }: Query<'compare'>,
  report?: OnProgress,
): Promise<Verdict> {
  const operands = await openOperands(recipes, (recipe) => evaluator.evaluate(recipe));
  const onProgress = id === undefined ? undefined : (progress: ClipProgress) => report?.({ id, progress });
  return (await compare(evaluator, operands, options, { explain, onProgress })).verdict;
}
