// Edits to a pane's steps. An edit to a linked step reaches the others of its link.

import type { Draft } from 'immer';
import type { Pair } from '../../app/model/geometry.ts';
import { definitionOf } from '../../app/model/recipe.ts';
import { type Arrangement, allPanesOf, type Pane, type PaneStep } from '../../app/model/workspace.ts';
import { arrangementOf, edit, paneOf } from './document.ts';
import { editPane } from './panes.ts';
import { PRESETS } from './presets.ts';

export type EditableStep = PaneStep['step'];
export type Settings = Record<string, unknown>;

/** The other steps that share settings with one, and their panes. */
export function linkedWith(arrangement: Arrangement, entry: PaneStep): { pane: Pane; entry: PaneStep }[] {
  return allPanesOf(arrangement).flatMap((pane) =>
    pane.steps
      .filter((other) => entry.link && other.link === entry.link && other !== entry)
      .map((other) => ({ pane, entry: other })),
  );
}

/** The part of one step's settings that another takes over. */
function sharedPart(settings: Settings, from: PaneStep, to: PaneStep): Settings {
  const { shape } = definitionOf(to.step).schema;
  const shared = Object.fromEntries(Object.entries(settings).filter(([key]) => key in shape && !to.own?.includes(key)));
  if (shared.shift && !from.reversed !== !to.reversed) shared.shift = (shared.shift as Pair).map((shift) => 0 - shift);
  return shared;
}

export function changeLinked(arrangement: Arrangement, entry: PaneStep, settings: Settings): void {
  Object.assign(entry.step, settings);
  for (const other of linkedWith(arrangement, entry)) {
    Object.assign(other.entry.step, sharedPart(settings, entry, other.entry));
  }
}

/** Their links reach the workspace's other arrangements too, which are views of one and the same conversion. */
const COLOUR_STEPS: EditableStep['op'][] = ['ycbcr'];

export function changeStep(paneId: string, index: number, settings: Settings): void {
  edit((document) => {
    const entry = paneOf(document, paneId)?.steps[index];
    if (!entry) return;
    const others = COLOUR_STEPS.includes(entry.step.op) ? PRESETS[document.tab] : [];
    const aside = others.flatMap(({ id }) => document.setAside[id] ?? []);
    for (const arrangement of [arrangementOf(document), ...aside]) changeLinked(arrangement, entry, settings);
  });
}

/** A preset's title described the steps as they were, so it goes when they change. */
function editSteps(paneId: string, change: (steps: Draft<PaneStep>[]) => void): void {
  editPane(paneId, (pane) => {
    change(pane.steps);
    if (pane.role !== 'actual' && pane.role !== 'reference') pane.title = undefined;
  });
}

export const addStep = (paneId: string, step: EditableStep): void =>
  editSteps(paneId, (steps) => steps.push({ step } as Draft<PaneStep>));
export const removeStep = (paneId: string, index: number): void => editSteps(paneId, (steps) => steps.splice(index, 1));
export const moveStep = (paneId: string, index: number, by: -1 | 1): void =>
  editSteps(paneId, (steps) => steps.splice(index + by, 0, ...steps.splice(index, 1)));
export const markStep = (paneId: string, index: number, change: Omit<PaneStep, 'step'>): void =>
  editPane(paneId, (pane) => Object.assign(pane.steps[index] ?? {}, change));
