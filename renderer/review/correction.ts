// Showing a pair with an explained mistake undone. Its steps are marked, so that they can be told apart and taken out.

import type { Cause, Explanation } from '../../app/model/corrections.ts';
import type { Document, Operand, Pane, PaneStep } from '../../app/model/workspace.ts';
import { differencePaneOf, dropCorrection } from '../state/comparing.ts';
import { arrangementOf, edit, paneOf, useDocument, withoutUndo } from '../state/document.ts';
import { comparingPane, isDifference } from '../state/recipes.ts';

export const correctionOf = (document: Document): Cause | undefined =>
  arrangementOf(document)
    .panes.flatMap(({ steps }) => steps)
    .find(({ corrects }) => corrects)?.corrects;

/** Where one side of the comparison ends, and so where its further steps go. */
interface End {
  pane: Pane;
  index: number;
}

function endsOf(document: Document): Partial<Record<'actual' | 'reference', End | undefined>> {
  const pane = comparingPane(document);
  if (!pane) return {};
  const endOf = (operand: Operand | undefined): End | undefined => {
    const source = operand?.kind === 'pane' ? paneOf(document, operand.id) : undefined;
    return source && { pane: source, index: source.steps.length };
  };
  const index = pane.steps.findLastIndex(isDifference);
  const last = pane.steps[index]?.step;
  if (last?.op !== 'difference') {
    return { actual: { pane, index: pane.steps.length }, reference: endOf(pane.overlay?.against) };
  }
  return { actual: (index === 0 && endOf(pane.input)) || { pane, index }, reference: endOf(last.against) };
}

/** Left to scale itself, the difference would show the little that remains as brightly as the whole error. */
function holdRange(pane: Pane | undefined, largest: number): void {
  if (!pane || !(largest > 0) || pane.display.white !== undefined || pane.display.exposure !== 0) return;
  const signed = pane.steps.some(({ step }) => step.op === 'difference' && step.signed);
  Object.assign(pane.display, { black: signed ? -largest : 0, white: largest });
  pane.rangeHeld = true;
}

/** Shows the corrected pair, or goes back if it is showing. `largest` is the largest error before the correction. */
export function toggleCorrection({ cause, steps }: Explanation, largest: number): void {
  edit((document) => {
    const showing = correctionOf(document) === cause;
    dropCorrection(document);
    if (showing) return;
    holdRange(differencePaneOf(document), largest);
    const ends = endsOf(document);
    for (const side of ['actual', 'reference'] as const) {
      const added = steps[side].map((step): PaneStep => ({ step, corrects: cause }));
      if (added.length > 0 && !ends[side]) throw new Error('This correction needs a pane that shows the reference.');
      ends[side]?.pane.steps.splice(ends[side].index, 0, ...added);
    }
  });
}

/** A correction was fitted to one pair of files, so it goes when another takes its place. */
export function dropStaleCorrections(): void {
  useDocument.subscribe((now, before) => {
    const otherFiles = now.current !== before.current || now.reference !== before.reference;
    // A workspace that is loaded brings its own files and their correction together.
    if (!otherFiles || now.arrangements !== before.arrangements) return;
    withoutUndo(() => edit((document) => dropCorrection(document, document.arrangements.compare)));
  });
}
