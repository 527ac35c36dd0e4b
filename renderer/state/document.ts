// The document and its undo history. The files beside this one hold the edits.

import { type Draft, produce } from 'immer';
import { temporal } from 'zundo';
import { create } from 'zustand';
import { shallow } from 'zustand/shallow';
import {
  type Arrangement,
  allPanesOf,
  type Document,
  editsSchema,
  faultOfEdit,
  type Pane,
  type Scope,
  type ShownCheck,
  TABS,
  type Tab,
} from '../../app/model/workspace.ts';
import { arrange } from './presets.ts';
import { notify, useSession } from './session.ts';

export const emptyDocument = (): Document => ({
  tab: 'planes',
  files: [],
  frames: {},
  setAside: {},
  arrangements: Object.fromEntries(TABS.map((tab) => [tab, arrange(tab)])) as Document['arrangements'],
  scope: { ignored: [], ignoreAlpha: false },
});

/** Absent parts are named too, so that undo takes away what an edit added. */
const editsOf = (document: Document): Partial<Document> =>
  Object.fromEntries(Object.keys(editsSchema.shape).map((part) => [part, document[part as keyof Document]]));

export const useDocument = create<Document>()(
  temporal(emptyDocument, { limit: 500, partialize: editsOf, equality: shallow }),
);
export const history = useDocument.temporal;

export const arrangementOf = (document: Document): Arrangement => document.arrangements[document.tab];
export const paneOf = (document: Document, id: string): Pane | undefined =>
  allPanesOf(arrangementOf(document)).find((pane) => pane.id === id);
export const paneWithRole = (document: Document, role: NonNullable<Pane['role']>): Pane | undefined =>
  arrangementOf(document).panes.find((pane) => pane.role === role);
export const activePaneOf = (document: Document): Pane =>
  paneOf(document, arrangementOf(document).active) ?? (arrangementOf(document).panes[0] as Pane);
export const activePane = (): Pane => activePaneOf(useDocument.getState());
export const shownCheckOf = (document: Document): ShownCheck | undefined =>
  document.tab === 'review' ? document.review?.shown : undefined;
export const scopeOf = (document: Document): Scope => (shownCheckOf(document) ?? document).scope;

/** The other side of the pair that a pane is one side of. */
export function otherSideOf(document: Document, { role }: Pane): Pane | undefined {
  if (role !== 'actual' && role !== 'reference') return undefined;
  return paneWithRole(document, role === 'actual' ? 'reference' : 'actual');
}

type Change = (document: Draft<Document>) => void;

/** One step of undo, or part of the step of the drag that is under way. What could not be saved is refused. */
export function edit(change: Change): void {
  const before = useDocument.getState();
  const after = produce(before, (draft) => void change(draft));
  if (after === before) return;
  const fault = faultOfEdit(before, after);
  if (fault) {
    notify(`Nothing was changed (${fault}).`);
    return;
  }
  useDocument.setState(after, true);
  if (useSession.getState().dragging && !shallow(editsOf(before), editsOf(after))) history.getState().pause();
}

/** Runs edits that only follow from something else, such as a click on a pane, and so add no step of undo. */
export function withoutUndo(edits: () => void): void {
  const { isTracking, pause, resume } = history.getState();
  pause();
  edits();
  if (isTracking) resume();
}

/** Until `endDrag`, edits make one step of undo, and costly figures wait. */
export const beginDrag = (): void => useSession.setState({ dragging: true });

export function endDrag(): void {
  history.getState().resume();
  useSession.setState({ dragging: false });
}

export const showTab = (tab: Tab): void => edit((document) => (document.tab = tab));
