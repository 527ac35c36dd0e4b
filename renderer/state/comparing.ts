// How two images are set against each other, and which of their samples count.
import type { CallInput } from '../../app/model/messages.ts';
import type { Document, Operand, Pane, Scope } from '../../app/model/workspace.ts';
import { activePaneOf, arrangementOf, edit, paneOf, scopeOf } from './document.ts';
import { editPane } from './panes.ts';
import { ofPane, REFERENCE } from './presets.ts';
import { comparisonOf, maskRecipe } from './recipes.ts';

export const COMPARE_MODES = ['side-by-side', 'wipe', 'blend', 'difference'] as const;
export type CompareMode = (typeof COMPARE_MODES)[number];

const subjectOf = (document: Document): Pane => paneOf(document, 'actual') ?? activePaneOf(document);
const referenceIn = (document: Document): Operand => (paneOf(document, 'reference') ? ofPane('reference') : REFERENCE);

export const differencePaneOf = (document: Document): Pane | undefined =>
  arrangementOf(document).panes.find(({ steps }) => steps.some(({ step }) => step.op === 'difference'));

export function compareModeOf(document: Document): CompareMode {
  const { maximised } = arrangementOf(document);
  if (maximised && maximised === differencePaneOf(document)?.id) return 'difference';
  return subjectOf(document).overlay?.mode ?? 'side-by-side';
}

export function setCompareMode(mode: CompareMode): void {
  edit((document) => {
    const [arrangement, subject] = [arrangementOf(document), subjectOf(document)];
    const overlaid = mode === 'wipe' || mode === 'blend';
    subject.overlay = overlaid ? { against: referenceIn(document), mode, amount: 0.5 } : undefined;
    arrangement.maximised = overlaid ? subject.id : mode === 'difference' ? differencePaneOf(document)?.id : undefined;
    arrangement.active = arrangement.maximised ?? arrangement.active;
  });
}

export const setOverlayAmount = (paneId: string, amount: number): void =>
  editPane(paneId, (pane) => Object.assign(pane.overlay ?? {}, { amount }));

export const setScope = (change: Partial<Scope>): void => edit((document) => Object.assign(scopeOf(document), change));

export function normsQueryOf(document: Document): CallInput<'norms'> | undefined {
  const comparison = comparisonOf(document);
  const { roi, ignored, channel, ignoreAlpha } = scopeOf(document);
  // Masks and rectangles are of the pair as it was, and no longer fit once a correction has cut it down.
  const steps = arrangementOf(document).panes.flatMap((pane) => pane.steps);
  if (steps.some(({ step, corrects }) => corrects && ['crop', 'plane', 'repitch'].includes(step.op))) {
    return comparison && { ...comparison, options: {} };
  }
  const options = { roi, channel, ignoreAlpha, ...(ignored.length > 0 && { ignore: ignored }) };
  return comparison && { ...comparison, mask: maskRecipe(document), options };
}

/** A range that the user has set is kept, but mirrored below zero where errors now have a sign. */
export function setSigned(paneId: string, signed: boolean): void {
  editPane(paneId, ({ steps, display }) => {
    const last = steps.findLast(({ step }) => step.op === 'difference')?.step;
    if (last?.op === 'difference') last.signed = signed;
    if (display.white !== undefined) display.black = signed ? -display.white : 0;
  });
}
