// The document and its undo history. The files beside this one hold the edits.
import { type Draft, produce } from 'immer';
import { temporal } from 'zundo';
import { createStore, type StoreApi, useStore } from 'zustand';
import {
  type Arrangement,
  type Document,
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
  arrangements: Object.fromEntries(TABS.map((tab) => [tab, arrange(tab)])) as Document['arrangements'],
  scope: { ignored: [], ignoreAlpha: false },
});

const store = createStore<Document>()(temporal(emptyDocument, { limit: 500 }));
export const history = store.temporal;

/** In a drag, the panes ask the engine first, and the rest of the page renders while the engine works. */
const afterPanes: StoreApi<Document> = {
  ...store,
  subscribe: (listener) =>
    store.subscribe((now, before) => {
      if (useSession.getState().dragging) setTimeout(listener, 0, now, before);
      else listener(now, before);
    }),
};

function useSlice<Slice = Document>(select?: (document: Document) => Slice): Slice {
  return useStore(afterPanes, select as (document: Document) => Slice);
}

export const useDocument = Object.assign(useSlice, store);
export const useDocumentAtOnce = (): Document => useStore(store);

export const arrangementOf = (document: Document): Arrangement => document.arrangements[document.tab];
export const paneOf = (document: Document, id: string): Pane | undefined =>
  arrangementOf(document).panes.find((pane) => pane.id === id);
export const activePaneOf = (document: Document): Pane =>
  paneOf(document, arrangementOf(document).active) ?? (arrangementOf(document).panes[0] as Pane);
export const activePane = (): Pane => activePaneOf(useDocument.getState());
export const shownCheckOf = (document: Document): ShownCheck | undefined =>
  document.tab === 'review' ? document.review?.shown : undefined;
export const scopeOf = (document: Document): Scope => (shownCheckOf(document) ?? document).scope;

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
  if (useSession.getState().dragging) history.getState().pause();
}

/** Runs edits that are only a matter of where the user looks, and so add no step of undo. */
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

export const showTab = (tab: Tab): void => withoutUndo(() => edit((document) => (document.tab = tab)));
