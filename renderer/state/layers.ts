// Which layer shows. One that a file's source names is all that counts; one that a verdict points to is only looked at.
import type { Recipe } from '../../app/model/recipe.ts';
import { edit, useDocument, withoutUndo } from './document.ts';

/** A source that names no layer stands for them all, and so can show any. */
export const inLayer = (recipe: Recipe, layer: string | undefined): Recipe =>
  layer === undefined || recipe.source.layer !== undefined
    ? recipe
    : { ...recipe, source: { ...recipe.source, layer } };

/** Of the two files that are being judged. Both must have it. */
export function showJudgedLayer(layer: string | undefined): void {
  if (useDocument.getState().judgedLayer === layer) return;
  withoutUndo(() => edit((document) => (document.judgedLayer = layer)));
}
