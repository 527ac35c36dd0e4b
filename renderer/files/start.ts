// Connects the document to the host: what it opens, and the state that it remembers.
import { create } from 'zustand';
import { messageOf } from '../../app/model/errors.ts';
import type { Opened } from '../../app/model/messages.ts';
import { on, openDropped, request } from '../bridge.ts';
import { openForReview, startReview } from '../review/opening.ts';
import { history, showTab, useDocument, withoutUndo } from '../store/document.ts';
import { addFiles, removeFile } from '../store/files.ts';
import { currentWorkspace, loadWorkspace, onWorkspaceChange } from '../store/saved.ts';
import { notify, useSession } from '../store/session.ts';
import { fitAll } from '../store/viewing.ts';
import { endLessonsWithTheirSamples, isSample, showSamples, useSamples } from './samples.ts';

const REMEMBER_MS = 200;

export const useOpening = create<{ recent: string[]; dropping: boolean }>()(() => ({ recent: [], dropping: false }));

function open(opened: Opened): void {
  if (openForReview(opened)) return;
  const { sources, workspace } = opened;
  if (sources.length > 0) {
    const samples = useDocument.getState().files.filter(({ source }) => isSample(source));
    addFiles(sources);
    // The samples have served their turn, and one of them must not stay on as the reference.
    const unwanted = samples.filter(({ source }) => !sources.some(({ path }) => path === source.path));
    withoutUndo(() => {
      for (const { id } of unwanted) removeFile(id);
    });
    fitAll();
  }
  if (workspace) showTab(workspace);
}

function listenToDrops(): void {
  const setDropping = (dropping: boolean): void => useOpening.setState({ dropping });
  window.addEventListener('dragover', (event) => {
    event.preventDefault();
    setDropping(event.dataTransfer?.types.includes('Files') ?? false);
  });
  window.addEventListener('dragleave', ({ relatedTarget }) => relatedTarget || setDropping(false));
  window.addEventListener('drop', (event) => {
    event.preventDefault();
    setDropping(false);
    if (event.dataTransfer?.files.length) openDropped(event.dataTransfer.files);
  });
}

/** At most every few frames, and not until a drag has ended. */
function rememberChanges(): void {
  let timer: number | undefined;
  const remember = (): void => {
    timer = undefined;
    request('rememberState', { workspace: currentWorkspace() }).catch((error: unknown) =>
      notify(`This state will not return after a quit. ${messageOf(error)}`),
    );
  };
  const rememberSoon = (): void => {
    if (timer === undefined && !useSession.getState().dragging) timer = window.setTimeout(remember, REMEMBER_MS);
  };
  onWorkspaceChange(rememberSoon);
  useSession.subscribe((now, before) => before.dragging && !now.dragging && rememberSoon());
  window.addEventListener('beforeunload', remember);
  remember();
}

/** Fills the document before the first paint. */
export async function startFiles(): Promise<void> {
  startReview();
  endLessonsWithTheirSamples();
  on('opened', open);
  on('workspaceOpened', ({ workspace }) => loadWorkspace(workspace));
  on('recent', ({ paths }) => useOpening.setState({ recent: paths }));
  const { restored, crashed, opened, samples, recent } = await request('start', {});
  useSamples.setState(samples);
  useOpening.setState({ recent });
  if (restored) loadWorkspace(restored);
  if (opened) open(opened);
  if (useDocument.getState().files.length === 0) showSamples('picture', 'twin');
  if (crashed) notify('The window crashed, and has come back as you left it.');
  history.getState().clear();
  listenToDrops();
  rememberChanges();
}
