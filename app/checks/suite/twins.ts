// Short cuts for a check whose two files are equal byte for byte, as most are.

import { readFile, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import type { Evaluator } from '../../engine/evaluator.ts';
import { provesWhole } from '../../formats/index.ts';
import type { Check } from '../../model/checks/results.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { Image } from '../../runtime/addon.ts';

const MAX_BYTES_TO_MATCH = 32 * 2 ** 20;

export async function areTwins({ actual, reference }: Check): Promise<boolean> {
  const [ours, theirs] = [actual.source, reference.source];
  if (ours.raw !== theirs.raw || ours.frame !== theirs.frame || extname(ours.path) !== extname(theirs.path))
    return false;
  const [a, b] = await Promise.all([stat(ours.path), stat(theirs.path)]);
  if (!a.isFile() || !b.isFile() || a.size !== b.size || a.size > MAX_BYTES_TO_MATCH) return false;
  const [first, second] = await Promise.all([readFile(ours.path), readFile(theirs.path)]);
  return first.equals(second);
}

/** Equally damaged twins must not pass, and nor must a check that names a part which the image may lack. */
export async function passesUnread({ actual, reference, mask, options }: Check): Promise<boolean> {
  const { tolerance, ignoreAlpha: _, ...narrowing } = options;
  const { path, ...reading } = actual.source;
  const asked = [mask, tolerance?.planes, ...Object.values({ ...narrowing, ...reading })];
  const isPlain = actual.steps.length + reference.steps.length === 0 && asked.every((part) => part === undefined);
  return isPlain && provesWhole(path);
}

/** Decodes twins once. Raw files are read twice all the same, since their names may give them different layouts. */
export async function twinLoader(evaluator: Evaluator, check: Check): Promise<(recipe: Recipe) => Promise<Image>> {
  const stored = await evaluator.evaluate({ source: check.actual.source, steps: [] });
  return (recipe) =>
    recipe !== check.mask && (recipe === check.actual || stored.file?.raw === undefined)
      ? evaluator.apply(stored, recipe.steps)
      : evaluator.evaluate(recipe);
}
