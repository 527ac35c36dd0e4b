// How two images are set against each other, and which of their samples count.

import { produce } from 'immer';
import { formatSize } from '../../app/model/geometry.ts';
import { channelNames } from '../../app/model/image.ts';
import type { CallInput } from '../../app/model/messages.ts';
import type { Counted } from '../../app/model/queries.ts';
import { allPanesOf, type Document, type Operand, type Pane, type Scope } from '../../app/model/workspace.ts';
import { activePaneOf, arrangementOf, edit, paneOf, paneWithRole, scopeOf } from './document.ts';
import { editPane } from './panes.ts';
import { ofPane, REFERENCE } from './presets.ts';
import { comparisonOf, maskRecipe } from './recipes.ts';
import { type Descriptions, stageIfAny } from './stages.ts';

export const COMPARE_MODES = ['side-by-side', 'wipe', 'blend', 'difference'] as const;
export type CompareMode = (typeof COMPARE_MODES)[number];

const actualPaneOf = (document: Document): Pane => paneWithRole(document, 'actual') ?? activePaneOf(document);

function referenceIn(document: Document): Operand {
  const pane = paneWithRole(document, 'reference');
  return pane ? ofPane(pane.id) : REFERENCE;
}

export const differencePaneOf = (document: Document): Pane | undefined =>
  arrangementOf(document).panes.find(({ steps }) => steps.some(({ step }) => step.op === 'difference'));

export function compareModeOf(document: Document): CompareMode {
  const { maximised } = arrangementOf(document);
  if (maximised && maximised === differencePaneOf(document)?.id) return 'difference';
  const mode = actualPaneOf(document).overlay?.mode;
  return mode === 'wipe' || mode === 'blend' ? mode : 'side-by-side';
}

export function setCompareMode(mode: CompareMode): void {
  edit((document) => {
    const [arrangement, actual] = [arrangementOf(document), actualPaneOf(document)];
    const overlaid = mode === 'wipe' || mode === 'blend';
    actual.overlay = overlaid ? { against: referenceIn(document), mode, amount: 0.5 } : undefined;
    arrangement.maximised = overlaid ? actual.id : mode === 'difference' ? differencePaneOf(document)?.id : undefined;
    arrangement.active = arrangement.maximised ?? arrangement.active;
  });
}

export const setOverlayAmount = (paneId: string, amount: number): void =>
  editPane(paneId, (pane) => Object.assign(pane.overlay ?? {}, { amount }));

export const setScope = (change: Partial<Scope>): void => edit((document) => Object.assign(scopeOf(document), change));

export function dropCorrection(draft: Document, arrangement = arrangementOf(draft)): void {
  for (const pane of allPanesOf(arrangement)) {
    if (pane.steps.some(({ corrects }) => corrects)) pane.steps = pane.steps.filter(({ corrects }) => !corrects);
    if (pane.rangeHeld) Object.assign(pane.display, { black: undefined, white: undefined });
    delete pane.rangeHeld;
  }
}

/** Masks and rectangles are of the pair as it was, and no longer fit once a correction has cut it down. */
function scopeFits(document: Document, descriptions: Descriptions): boolean {
  const plain = produce(document, (draft) => dropCorrection(draft));
  if (plain === document) return true;
  const [before, after] = [plain, document].map((each) => {
    const image = stageIfAny(comparisonOf(each)?.actual, descriptions)?.image;
    return String(image && [formatSize(image), channelNames(image).sort()]);
  });
  return before === after;
}

function countedOf(document: Document): Counted {
  const { roi, ignored, channel, ignoreAlpha } = scopeOf(document);
  const options = { roi, channel, ignoreAlpha, ...(ignored.length > 0 && { ignore: ignored }) };
  return { mask: maskRecipe(document), options };
}

/** `descriptions` are those of the actual side's sources. */
export function normsQueryOf(document: Document, descriptions: Descriptions): CallInput<'norms'> | undefined {
  const comparison = comparisonOf(document);
  if (!scopeFits(document, descriptions)) return comparison && { ...comparison, options: {} };
  return comparison && { ...comparison, ...countedOf(document) };
}

/** What counts in a pane that shows a comparison's difference as it is, unless everything does. */
export function countedIn(document: Document, paneId: string): Counted | undefined {
  const last = paneOf(document, paneId)?.steps.findLast(({ bypassed }) => !bypassed);
  if (last?.step.op !== 'difference') return undefined;
  const counted = countedOf(document);
  return counted.mask || Object.values(counted.options).some(Boolean) ? counted : undefined;
}

/** A range that the user has set is kept, but mirrored below zero where errors now have a sign. */
export function setSigned(paneId: string, signed: boolean): void {
  editPane(paneId, ({ steps, display }) => {
    const last = steps.findLast(({ step }) => step.op === 'difference')?.step;
    if (last?.op === 'difference') last.signed = signed;
    if (display.white !== undefined) display.black = signed ? -display.white : 0;
  });
}
