// Between the document and a comparison as the command line and suites have it.

import { produce } from 'immer';
import { type CompareOptions, type Comparison, comparisonSchema } from '../../app/model/checks/tolerance.ts';
import type { Query } from '../../app/model/queries.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import type { Document, Scope, ShownCheck } from '../../app/model/workspace.ts';
import { dropCorrection } from '../state/comparing.ts';
import { scopeOf } from '../state/document.ts';
import { atFrame } from '../state/frames.ts';
import { inLayer } from '../state/layers.ts';
import { comparisonOf, maskRecipe } from '../state/recipes.ts';

export function scopeFrom({ ignore = [], ignoreAlpha = false, channel, ...rest }: CompareOptions): Scope {
  return { ...rest, ignored: ignore, ignoreAlpha, channel: channel?.toString() };
}

/** Defaults are left out, so that a saved check says only what matters. */
export function optionsOf({ roi, ignored, channel, ignoreAlpha, tolerance, ssim }: Scope): CompareOptions {
  const ignore = ignored.length > 0 ? ignored : undefined;
  return { roi, ignore, channel, ignoreAlpha: ignoreAlpha || undefined, tolerance, ssim: ssim || undefined };
}

/** Which frame is showing is a matter of looking, and does not narrow the verdict. */
function forgetFrames(document: Document): void {
  document.checkFrame = undefined;
  for (const { id, source } of document.files) if (source.frame === undefined) delete document.frames[id];
}

/** What the verdict is about: the pair on screen, with all its frames and without any correction. */
export function judgedComparisonOf(document: Document): Comparison | undefined {
  const scope = scopeOf(document);
  const plain = produce(document, (draft) => {
    dropCorrection(draft);
    draft.judgedLayer = undefined;
    if (!scope.oneFrame) forgetFrames(draft);
  });
  const pair = comparisonOf(plain);
  const side = (recipe: Recipe): Recipe => atFrame(recipe, scope.oneFrame ? 0 : undefined);
  const rest = { mask: maskRecipe(document), options: optionsOf(scope) };
  return pair && { actual: side(pair.actual), reference: side(pair.reference), ...rest };
}

/** Asks for the causes in one frame and layer, of the samples that count. No tolerance changes those, so it is left out. */
export function explainingOf(
  { actual, reference, mask, options }: Comparison,
  frame: number | undefined,
  layer?: string,
): Query<'compare'> {
  const { tolerance: _tolerance, ssim: _ssim, ...counting } = options;
  return {
    actual: atFrame(inLayer(actual, layer), frame),
    reference: atFrame(inLayer(reference, layer), frame),
    mask,
    options: counting,
    explain: true,
  };
}

/** The schema puts keys in one order. */
const fingerprint = (comparison: unknown): string => JSON.stringify(comparisonSchema.safeParse(comparison).data);

/** Whether steps, scope or tolerance have made the comparison on screen another than the check. */
export function departsFrom({ check }: ShownCheck, comparison: Comparison): boolean {
  const { actual, reference, mask, options } = check;
  return fingerprint(comparison) !== fingerprint({ actual, reference, mask, options: optionsOf(scopeFrom(options)) });
}
