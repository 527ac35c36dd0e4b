import { readFile, stat } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import { messageOf, UserError } from '../model/errors.ts';
import { readWorkspace, type Workspace } from '../model/workspace.ts';
import { fileError, writeAtomically } from '../system/files.ts';
import { mapPaths } from './workspace-paths.ts';

const WORKSPACE_EXTENSION = 'planescope';
export const WORKSPACE_FILTER = { name: 'Planescope workspace', extensions: [WORKSPACE_EXTENSION] };
const MAX_MEGABYTES = 16;

export const isWorkspaceFile = (path: string): boolean => path.toLowerCase().endsWith(`.${WORKSPACE_EXTENSION}`);

/** Paths are relative to the file, so that a folder with a workspace and its images can move as one. */
export async function writeWorkspaceFile(file: string, workspace: Workspace): Promise<void> {
  const portable = mapPaths(workspace, (path) => relative(dirname(file), path));
  await writeAtomically(file, `${JSON.stringify(portable, null, 2)}\n`);
}

export async function readWorkspaceFile(file: string): Promise<Workspace> {
  try {
    if ((await stat(file)).size > MAX_MEGABYTES * 2 ** 20) throw new Error(`It is over ${MAX_MEGABYTES} MB.`);
    const json: unknown = JSON.parse(new TextDecoder().decode(await readFile(file)));
    return mapPaths(readWorkspace(json), (path) => resolve(dirname(file), path));
  } catch (error) {
    const unreadable = fileError(error, file, 'read');
    throw unreadable === error
      ? new UserError('damaged-file', `${file} is not a usable workspace: ${messageOf(error)}`, {
          path: file,
          format: 'workspace',
        })
      : unreadable;
  }
}
