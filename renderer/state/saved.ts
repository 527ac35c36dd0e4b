// Between the stores and the saved format.
import { WORKSPACE_VERSION, type Workspace } from '../../app/model/workspace.ts';
import { history, useDocument } from './document.ts';
import { useViewing } from './viewing.ts';

export const currentWorkspace = (): Workspace => ({
  version: WORKSPACE_VERSION,
  document: useDocument.getState(),
  viewing: useViewing.getState(),
});

/** Undo brings the old document back, unless `fresh` starts the history here. */
export function loadWorkspace({ document, viewing }: Workspace, { fresh = false } = {}): void {
  useDocument.setState(document, true);
  useViewing.setState(viewing, true);
  if (fresh) history.getState().clear();
}

export function onWorkspaceChange(listener: () => void): void {
  useDocument.subscribe(listener);
  useViewing.subscribe(listener);
}
