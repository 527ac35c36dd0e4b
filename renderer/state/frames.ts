// Which frame of each sequence shows. It is a matter of looking, so undo leaves it alone.

import type { Recipe } from '../../app/model/recipe.ts';
import type { Source } from '../../app/model/source.ts';
import type { Document, OpenFile } from '../../app/model/workspace.ts';
import { edit } from './document.ts';

/** A source that names no frame stands for them all, and so can show any. */
export const atFrame = (recipe: Recipe, frame: number | undefined): Recipe =>
  frame === undefined || recipe.source.frame !== undefined
    ? recipe
    : { ...recipe, source: { ...recipe.source, frame } };

export const frameOf = ({ frames }: Document, { id, source }: OpenFile): number => frames[id] ?? source.frame ?? 0;

/** At the frame that shows. */
export function shownSourceOf({ frames }: Document, { id, source }: OpenFile): Source {
  return id in frames ? { ...source, frame: frames[id] } : source;
}

export const showFrames = (byFile: Document['frames']): void =>
  edit((document) => Object.assign(document.frames, byFile));

export const checkFrameOf = ({ review, checkFrame }: Document): number | undefined =>
  checkFrame?.name === review?.shown?.check.name ? checkFrame?.frame : undefined;

export function setCheckFrame(draft: Document, frame: number | undefined): void {
  const name = draft.review?.shown?.check.name;
  draft.checkFrame = name === undefined || frame === undefined ? undefined : { name, frame };
}
