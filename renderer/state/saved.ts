// Between the stores and the saved format.

import { WORKSPACE_VERSION, type Workspace } from '../../app/model/workspace.ts';
import { useDocument } from './document.ts';
import { fileOf } from './files.ts';
import { useViewing } from './viewing.ts';

export function currentWorkspace(): Workspace {
  const document = useDocument.getState();
  // A closed file's frame is kept only for undo.
  const frames = Object.fromEntries(Object.entries(document.frames).filter(([id]) => fileOf(document, id)));
  return { version: WORKSPACE_VERSION, document: { ...document, frames }, viewing: useViewing.getState() };
}

/** Undo brings the old document back. */
export function loadWorkspace({ document, viewing }: Workspace): void {
  const others = Object.entries(useDocument.getState().frames).filter(([id]) => !fileOf(document, id));
  useDocument.setState({ ...document, frames: { ...Object.fromEntries(others), ...document.frames } }, true);
  useViewing.setState(viewing, true);
}

export function onWorkspaceChange(listener: () => void): void {
  useDocument.subscribe(listener);
  useViewing.subscribe(listener);
}
