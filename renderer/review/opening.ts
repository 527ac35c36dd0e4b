// Starting, changing and leaving a review.

import type { Target } from '../../app/model/checks/review.ts';
import type { Opened } from '../../app/model/messages.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import type { Document, PaneStep, ShownCheck } from '../../app/model/workspace.ts';
import { request } from '../host/bridge.ts';
import { edit, scopeOf, shownCheckOf, showTab, useDocument } from '../state/document.ts';
import { listFile } from '../state/files.ts';
import { checkFrameOf } from '../state/frames.ts';
import { arrange } from '../state/presets.ts';
import { maskRecipe } from '../state/recipes.ts';
import { notify } from '../state/session.ts';
import { judgedComparisonOf, optionsOf, scopeFrom } from './comparison.ts';
import { dropStaleCorrections } from './correction.ts';
import { followTarget } from './runner.ts';

export type Folders = Exclude<Target, { suite: unknown }>;

export function foldersOf({ review }: Document): Folders | undefined {
  return review && 'actual' in review.target ? review.target : undefined;
}

const openTarget = (target: Target): void =>
  edit((document) => Object.assign(document, { tab: 'review', review: { target } }));

export async function chooseTarget(kind: 'suite' | 'folders'): Promise<void> {
  const target = await request('chooseChecks', { kind });
  if (target) openTarget(target);
}

function targetOf({ sources, folders, workspace, reading }: Opened): Target | undefined {
  const [actual, baseline, ...more] = folders;
  if (actual && baseline && more.length === 0 && workspace === 'review') {
    return { actual: { path: actual }, baseline: { path: baseline }, ...reading };
  }
  const path = sources.length === 1 && folders.length === 0 ? sources[0]?.path : undefined;
  return path && /\.json$/i.test(path) ? { suite: { path } } : undefined;
}

/** Takes a suite or two folders for review. Other files are left to the caller, in a workspace that can show them. */
export function openForReview(opened: Opened): boolean {
  const target = targetOf(opened);
  if (target) openTarget(target);
  else if (opened.workspace === 'review' && opened.sources.length + opened.folders.length > 0) {
    notify('A review needs a suite, or two folders: the actual images, then the baselines.');
  } else if (useDocument.getState().tab === 'review') showTab('compare');
  return target !== undefined;
}

export function swapFolders(): void {
  const { actual, baseline, raw, referenceRaw, ...rest } = foldersOf(useDocument.getState()) as Folders;
  openTarget({ ...rest, actual: baseline, baseline: actual, raw: referenceRaw ?? raw, referenceRaw: raw });
}

export const closeReview = (): void => edit((document) => delete document.review);

export type FolderSettings = Pick<Folders, 'mask' | 'options'>;

/** Two folders have no file to keep a tolerance in, so the workspace keeps it. */
export const setForFolders = (settings: FolderSettings): void =>
  edit((document) => Object.assign(foldersOf(document) ?? {}, settings));

/** Takes what the user has tried on the shown check. */
export function applyToFolders(): void {
  const document = useDocument.getState();
  setForFolders({ options: optionsOf(scopeOf(document)), mask: maskRecipe(document)?.source });
}

/** Drops the steps, panes, scope and tolerance that the user has tried on the check. */
export function resetToCheck(): void {
  edit((document) => {
    const shown = shownCheckOf(document) as ShownCheck;
    shown.scope = scopeFrom(shown.check.options);
    Object.assign(document.arrangements, { review: arrange('review') });
  });
}

/** Takes the comparison on screen to Compare. Its files become the current one and the reference, for every workspace. */
export function openInCompare(): void {
  const before = useDocument.getState();
  const { check, scope } = shownCheckOf(before) as ShownCheck;
  const sides = judgedComparisonOf(before) ?? check;
  const frame = checkFrameOf(before);
  function list(document: Document, recipe: Recipe | undefined, shownAt?: number): string | undefined {
    const id = recipe && listFile(document, recipe.source);
    if (id && shownAt !== undefined && recipe.source.frame === undefined) document.frames[id] = shownAt;
    else if (id) delete document.frames[id];
    return id;
  }
  const stepsOf = (recipe: Recipe | undefined): PaneStep[] =>
    (recipe?.steps ?? []).map((step) => ({
      step:
        step.op === 'difference'
          ? { op: step.op, signed: step.signed, against: { kind: 'recipe', recipe: step.reference } }
          : step,
    }));
  edit((document) => {
    const compare = arrange('compare');
    for (const pane of compare.panes) {
      if (pane.role === 'actual' || pane.role === 'reference') pane.steps = stepsOf(sides[pane.role]);
    }
    document.current = list(document, sides.actual ?? sides.reference, frame);
    document.reference = list(document, sides.actual && sides.reference, frame);
    const mask = list(document, sides.mask);
    // A side that is judged at one frame names it, and so stays there.
    document.scope = { ...scope, oneFrame: undefined, mask };
    const madeMask = mask && sides.mask?.steps.length ? { id: mask, recipe: sides.mask } : undefined;
    Object.assign(document, { tab: 'compare', madeMask, arrangements: { ...document.arrangements, compare } });
  });
}

/** Call it before the document is filled. */
export function startReview(): void {
  followTarget();
  dropStaleCorrections();
}
