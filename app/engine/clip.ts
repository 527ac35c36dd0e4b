// Reads the frames of a recipe in batches, since a small frame costs less to compute than to ask for.
import type { Batch } from '../formats/runs.ts';
import type { Recipe } from '../model/recipe.ts';
import type { Image } from '../runtime/addon.ts';
import { type Compute, together } from '../runtime/compute.ts';
import { oneAtATime, type Span, spansOf } from '../runtime/pipeline.ts';
import type { Evaluator } from './evaluator.ts';
import { frameRecipes } from './sequence.ts';

/** A decoder gives frames in order, but numbered files gain from being decoded side by side. */
const READ_TOGETHER = 4;

export type ClipReader = (compute: Compute, span: Span) => Promise<Batch>;

/** Saying what the samples mean leaves them the file's own. */
export const isAsStored = (recipe: Recipe | undefined): boolean =>
  recipe?.steps.every(({ op }) => op === 'assume') ?? false;

/** `onFault` may add to the error of a frame that was read alone. */
export async function clipReader(
  evaluator: Evaluator,
  recipe: Recipe,
  { withoutNotes = false, onFault = (error: unknown, _frame: number): unknown => error } = {},
): Promise<ClipReader> {
  const recipeAt = await frameRecipes(evaluator, recipe);
  const inTurn = oneAtATime();
  let givesRuns = isAsStored(recipe);

  async function asRun(compute: Compute, { from, count }: Span): Promise<Batch | undefined> {
    const run = await evaluator.sources.readRun(compute, recipeAt(from).source, { count, withoutNotes });
    const [first] = run?.images ?? [];
    if (!run || !first || recipe.steps.length === 0) return run;
    const told = await evaluator.on(compute).apply(first, recipe.steps);
    const images = run.images.map(({ planes, file }) => ({
      ...told,
      ...(file && { file }),
      planes: planes.map((plane, index) => ({ ...plane, channels: told.planes[index]?.channels ?? [] })),
    }));
    return { ...run, images };
  }

  async function oneByOne(compute: Compute, { from, count }: Span): Promise<Batch> {
    const read = (frame: number): Promise<Image> =>
      evaluator
        .on(compute)
        .evaluate(recipeAt(frame))
        .catch((error: unknown) => Promise.reject(onFault(error, frame)));
    const images: Image[] = [];
    for (const part of spansOf(from, from + count, READ_TOGETHER))
      images.push(...(await together(Array.from({ length: part.count }, (_, at) => read(part.from + at)))));
    return { images };
  }

  return async (compute, span) => {
    const run = givesRuns ? await asRun(compute, span) : undefined;
    if (run) return run;
    givesRuns = false;
    return inTurn(() => oneByOne(compute, span));
  };
}
