// Puts the features together, and connects the document to the host: what it opens, and the state that it remembers.

import { messageOf } from '../../app/model/errors.ts';
import type { Opened } from '../../app/model/messages.ts';
import { FILES, openFiles, showLabelsOverPhoto, showSamples } from '../files/index.ts';
import { on, request } from '../host/bridge.ts';
import { INSPECTOR } from '../inspector/index.ts';
import { PANES } from '../panes/index.ts';
import { addFeature } from '../parts/commands/registry.ts';
import { notifyOf } from '../parts/notices.ts';
import { openForReview, REVIEW } from '../review/index.ts';
import { SHEETS } from '../sheets/index.ts';
import { beginDrag, endDrag, history, showTab, useDocument } from '../state/document.ts';
import { currentWorkspace, loadWorkspace, onWorkspaceChange } from '../state/saved.ts';
import { notify, useSession } from '../state/session.ts';
import { useShown } from '../state/shown.ts';
import { setVersion } from '../state/versions.ts';
import { useViewing } from '../state/viewing.ts';
import { commitTypingOnPress } from '../ui/typing.ts';
import { GENERAL_COMMANDS } from './commands.ts';
import { listenToKeys } from './keyboard.ts';

const REMEMBER_MS = 200;

function open(opened: Opened, atLaunch = false): void {
  if (openForReview(opened)) return;
  openFiles(opened, atLaunch);
  if (opened.workspace) showTab(opened.workspace);
  else void showLabelsOverPhoto(opened.sources.length);
}

/** Edits make one step of undo for as long as a control that is marked `data-drag` is held. */
function listenToDrags(): void {
  const onPress = ({ target }: Event): unknown => (target as Element).closest('[data-drag]') && beginDrag();
  window.addEventListener('pointerdown', onPress, { capture: true });
  for (const event of ['pointerup', 'pointercancel', 'blur']) window.addEventListener(event, endDrag);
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
export async function start(): Promise<void> {
  const general = { commands: GENERAL_COMMANDS, stores: [useDocument, history, useSession, useViewing, useShown] };
  for (const feature of [general, PANES, INSPECTOR, FILES, SHEETS, REVIEW]) addFeature(feature);
  on('notice', (notice) => notifyOf(notice));
  on('sourceChanged', setVersion);
  on('opened', (opened) => open(opened));
  on('workspaceOpened', ({ workspace }) => loadWorkspace(workspace));
  on('recent', ({ paths }) => useSession.setState({ recent: paths }));
  const { restored, crashed, opened, samples, recent } = await request('start', {});
  useSession.setState({ samples, recent });
  if (restored) loadWorkspace(restored);
  if (opened) open(opened, true);
  if (useDocument.getState().files.length === 0) showSamples('picture', 'twin');
  if (crashed) notify('The window crashed, and has come back as you left it.');
  history.getState().clear();
  listenToDrags();
  listenToKeys();
  commitTypingOnPress();
  rememberChanges();
}
