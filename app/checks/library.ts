// `compare` as the library offers it.

import { type Evaluator, withEvaluator } from '../engine/evaluator.ts';
import { withAdvice } from '../model/advice.ts';
import type { ClipProgress } from '../model/checks/sequence.ts';
import { type CompareOptions, compareOptionsSchema } from '../model/checks/tolerance.ts';
import { type WordedVerdict, wordedVerdict } from '../model/checks/verdict.ts';
import { parse, UserError } from '../model/errors.ts';
import type { BackendChoice } from '../model/queries.ts';
import { type RecipeInput, recipeSchema, sourcesOf } from '../model/recipe.ts';
import { filesOfSource } from '../model/source.ts';
import type { Image } from '../runtime/addon.ts';
import { together } from '../runtime/compute.ts';
import { replacesAny } from '../system/numbered.ts';
import { writePerFrame } from './clips/per-frame.ts';
import { backendForVerdicts, compare as compareOperands } from './compare.ts';
import { writeDiff } from './diff.ts';
import type { Operand } from './operands.ts';

/** An image, or a path or recipe, which stands for all the frames of its file unless it names one. */
export type Comparable = Image | string | RecipeInput;

export interface CompareSettings extends CompareOptions {
  /** `auto`, the default, is the CPU, as for a suite. */
  backend?: BackendChoice;
  /** Pixels count where it is neither black nor transparent. */
  mask?: Comparable;
  /** Test the usual mistakes. */
  explain?: boolean;
  /** Where to write a picture of the changes. */
  diff?: string;
  /** Where to write each frame's PSNR and SSIM, as CSV. */
  perFrame?: string;
  /** Called some ten times a second while clips are compared. */
  onProgress?: (progress: ClipProgress) => void;
}

async function operandOf(evaluator: Evaluator, given: Comparable): Promise<Operand> {
  if (typeof given === 'object' && 'planes' in given) return { image: given };
  const recipe = parse(recipeSchema, typeof given === 'string' ? { source: { path: given } } : given);
  return { recipe, image: await evaluator.evaluate(recipe) };
}

async function checkNoInput(output: string, operands: (Operand | undefined)[]): Promise<void> {
  const sources = operands.flatMap((each) => (each?.recipe ? sourcesOf(each.recipe) : (each?.image.file ?? [])));
  if (await replacesAny(output, sources.flatMap(filesOfSource)))
    throw new UserError('output-is-input', `${output} is also an input; name another output.`, { path: output });
}

/** Without a tolerance, any difference in stored values fails. It throws only where there is no answer. */
export async function compare(
  actual: Comparable,
  reference: Comparable,
  settings: CompareSettings = {},
): Promise<WordedVerdict> {
  const { backend, mask, explain, diff, perFrame, onProgress, ...rest } = settings;
  const options = parse(compareOptionsSchema, rest, (path) => path.join('.') || 'The options');
  return withEvaluator({ backend: backendForVerdicts(backend), guessesKinds: false }, async (evaluator) => {
    const operands = await together([
      operandOf(evaluator, actual),
      operandOf(evaluator, reference),
      mask === undefined ? undefined : operandOf(evaluator, mask),
    ]);
    for (const output of [diff, perFrame]) if (output) await checkNoInput(output, operands);
    const judged = await compareOperands(
      evaluator,
      { actual: operands[0], reference: operands[1], mask: operands[2]?.image },
      { ...options, ...(perFrame && { ssim: true }) },
      { explain, onProgress },
    );
    if (perFrame) await writePerFrame(perFrame, judged.verdict);
    const notes = diff ? await writeDiff(evaluator.compute, judged, diff) : [];
    return wordedVerdict({ ...judged.verdict, notes: [...judged.verdict.notes, ...notes] }, withAdvice);
  });
}
