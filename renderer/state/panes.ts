// Edits to the panes of the arrangement that is showing.

import type { Draft } from 'immer';
import type { Display } from '../../app/model/display.ts';
import { MAX_PANES, type Pane } from '../../app/model/workspace.ts';
import { activePaneOf, arrangementOf, edit, otherSideOf, paneOf, useDocument, withoutUndo } from './document.ts';
import { newId } from './files.ts';
import { makePane } from './presets.ts';

export function editPane(id: string, change: (pane: Draft<Pane>) => void): void {
  edit((document) => {
    const pane = paneOf(document, id);
    if (pane) change(pane as Draft<Pane>);
  });
}

/** The two sides of a comparison are shown alike, or the eye would compare their settings. */
export function setDisplay(id: string, change: Partial<Display>): void {
  edit((document) => {
    const pane = paneOf(document, id);
    for (const each of [pane, pane && otherSideOf(document, pane)]) Object.assign(each?.display ?? {}, change);
  });
}

export function activate(id: string): void {
  withoutUndo(() =>
    edit((document) => {
      const arrangement = arrangementOf(document);
      arrangement.active = id;
      if (arrangement.maximised) arrangement.maximised = id;
    }),
  );
}

export const canAddPane = (): boolean => arrangementOf(useDocument.getState()).panes.length < MAX_PANES;

/** Puts a pane after the active one, and makes it active. */
export function addPane(pane: Pane = makePane(newId(), [])): void {
  if (!canAddPane()) return;
  edit((document) => {
    const arrangement = arrangementOf(document);
    arrangement.panes.splice(arrangement.panes.indexOf(activePaneOf(document)) + 1, 0, pane);
    Object.assign(arrangement, { active: pane.id, maximised: undefined, splits: {} });
  });
}

/** The copy's steps are its own, so that it can be set differently. */
export function duplicatePane(pane: Pane): void {
  const steps = pane.steps.map(({ step, bypassed, corrects }) => ({ step, bypassed, corrects }));
  addPane({ ...pane, id: newId(), title: undefined, role: undefined, steps });
}

export function toggleMaximised(id: string): void {
  edit((document) => {
    const arrangement = arrangementOf(document);
    Object.assign(arrangement, { active: id, maximised: arrangement.maximised === id ? undefined : id });
  });
}
