// Edits to a pane's steps. An edit to a linked step reaches the others of its link.
import type { Draft } from 'immer';
import type { Pair } from '../../app/model/geometry.ts';
import { stepSchemas } from '../../app/model/steps.ts';
import type { Arrangement, Pane, PaneStep, Tab } from '../../app/model/workspace.ts';
import { arrangementOf, edit, paneOf, useDocument } from './document.ts';
import { editPane, showArrangement } from './panes.ts';
import { arrange, twinOf } from './presets.ts';

export type EditableStep = PaneStep['step'];
type Change = Record<string, unknown>;

/** The settings that tell a preset's panes apart. */
const OWN_SETTINGS: Record<string, string[]> = {
  'two-filters': ['filter', 'lobes', 'antialias', 'match'],
  'half-texel': ['centre'],
  'there-and-back': ['factor', 'size', 'srcRoi', 'dstRoi'],
};

/** A texture fetch moves the picture against its offset, and the way back undoes the way there. */
const shiftSign = (pane: Pane, step: EditableStep): number => (step.op === 'texture' || pane.id === 'back' ? -1 : 1);

function sharedPart(change: Change, preset: string, target: EditableStep, sign: number): Change {
  const settings = target.op === 'difference' ? {} : stepSchemas[target.op].shape;
  const shared = Object.fromEntries(
    Object.entries(change).filter(([key]) => key in settings && !OWN_SETTINGS[preset]?.includes(key)),
  );
  if (shared.shift) shared.shift = (shared.shift as Pair).map((shift) => shift * sign + 0);
  return shared;
}

/** The other steps that share settings with one, and their panes. */
export function linkedWith(arrangement: Arrangement, entry: PaneStep): { pane: Pane; step: EditableStep }[] {
  return arrangement.panes.flatMap((pane) =>
    pane.steps
      .filter((other) => entry.link && other.link === entry.link && other !== entry)
      .map(({ step }) => ({ pane, step })),
  );
}

function changeLinked(arrangement: Arrangement, pane: Pane, entry: PaneStep, change: Change): void {
  Object.assign(entry.step, change);
  for (const other of linkedWith(arrangement, entry)) {
    const sign = shiftSign(pane, entry.step) * shiftSign(other.pane, other.step);
    Object.assign(other.step, sharedPart(change, arrangement.preset, other.step, sign));
  }
}

export function changeStep(paneId: string, index: number, change: Change): void {
  edit((document) => {
    const pane = paneOf(document, paneId);
    const entry = pane?.steps[index];
    if (pane && entry) changeLinked(arrangementOf(document), pane, entry, change);
  });
}

/** Presets whose point any other setting would spoil. */
const ONLY_CARRIED: Record<string, string[]> = {
  'half-texel': ['shift'],
  'there-and-back': ['filter', 'lobes'],
};

/** The first linked step of each kind, which the others follow. */
function leadingSteps({ panes }: Arrangement): { pane: Pane; entry: PaneStep }[] {
  const all = panes.flatMap((pane) => pane.steps.filter(({ link }) => link).map((entry) => ({ pane, entry })));
  return all.filter((each) => each === all.find(({ entry }) => entry.step.op === each.entry.step.op));
}

/** Where the user has moved a kind of step away from what the arrangement's preset gave it. */
function userSettings(tab: Tab, arrangement: Arrangement, op: EditableStep['op']): [string, unknown][] {
  const start = leadingSteps(arrange(tab, arrangement.preset)).find(({ entry }) => entry.step.op === op);
  const steps = arrangement.panes.find(({ id }) => id === start?.pane.id)?.steps;
  const now = steps?.find(({ step }) => step.op === op)?.step ?? {};
  const given: Change = start?.entry.step ?? {};
  return Object.entries(now).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(given[key]));
}

/** Goes to a preset, and brings along the settings that the user has changed. */
export function switchPreset(tab: Tab, preset: string): void {
  const [old, next] = [useDocument.getState().arrangements[tab], arrange(tab, preset)];
  for (const { pane, entry } of leadingSteps(next)) {
    const carried = userSettings(tab, old, entry.step.op).filter(
      ([key]) => ONLY_CARRIED[preset]?.includes(key) ?? true,
    );
    changeLinked(next, pane, entry, Object.fromEntries(carried));
  }
  showArrangement(tab, next);
}

/** A preset's title described the steps as they were, so it goes when they change. */
function editSteps(paneId: string, change: (steps: Draft<PaneStep>[]) => void): void {
  editPane(paneId, (pane) => {
    change(pane.steps);
    if (!twinOf(pane.id)) pane.title = undefined;
  });
}

export const addStep = (paneId: string, step: EditableStep): void =>
  editSteps(paneId, (steps) => steps.push({ step } as Draft<PaneStep>));
export const removeStep = (paneId: string, index: number): void => editSteps(paneId, (steps) => steps.splice(index, 1));
export const moveStep = (paneId: string, index: number, by: -1 | 1): void =>
  editSteps(paneId, (steps) => steps.splice(index + by, 0, ...steps.splice(index, 1)));
export const markStep = (paneId: string, index: number, change: Omit<PaneStep, 'step'>): void =>
  editPane(paneId, (pane) => Object.assign(pane.steps[index] ?? {}, change));
