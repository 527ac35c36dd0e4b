import type { Opened } from '../../app/model/messages.ts';
import { on, request } from '../bridge.ts';
import { history, showTab, useDocument } from '../store/document.ts';
import { addFiles } from '../store/files.ts';
import { loadWorkspace } from '../store/saved.ts';

function open({ sources, workspace }: Opened): void {
  addFiles(sources);
  if (workspace) showTab(workspace);
}

/** Fills the document before the first paint. */
export async function startFiles(): Promise<void> {
  on('opened', open);
  const { restored, opened, samples } = await request('start', {});
  if (restored) loadWorkspace(restored);
  if (opened) open(opened);
  if (useDocument.getState().files.length === 0) addFiles([samples.picture, samples.twin]);
  history.getState().clear();
}
