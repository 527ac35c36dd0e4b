// Every way of opening files ends here: arguments, dialogs, drops, pastes and the recent list.

import { createHash } from 'node:crypto';
import { mkdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type BrowserWindow, dialog } from 'electron';
import { glob } from 'tinyglobby';
import { isFolder, mayBeImage } from '../app/checks/suite/listing.ts';
import type { OpenRequest } from '../app/launch/request.ts';
import { UserError } from '../app/model/errors.ts';
import type { Call, Opened } from '../app/model/messages.ts';
import { note } from '../app/model/notes.ts';
import type { Source } from '../app/model/source.ts';
import type { Workspace } from '../app/model/workspace.ts';
import { fileError, writeAtomically } from '../app/system/files.ts';
import { emit, showFailure } from './gateway.ts';
import { grant } from './grants.ts';
import { addRecent, layoutOf, recent } from './history.ts';
import { pathsIn } from './paths.ts';
import { profilePath } from './profile.ts';
import { isWorkspaceFile, readWorkspaceFile, WORKSPACE_EXTENSION } from './workspace-files.ts';

const MAX_FOLDER_FILES = 2000;

export const WORKSPACE_FILTER = { name: 'Planescope workspace', extensions: [WORKSPACE_EXTENSION] };

// A check must fail on these instead of passing over them, but the window has nothing to show of them.
const isWorthListing = (name: string): boolean => mayBeImage(name) && !/\.(zip|pdf)$/.test(name);

async function filesIn(folder: string): Promise<string[]> {
  const list = async (pattern: string): Promise<string[]> =>
    (await glob(pattern, { cwd: folder, deep: 4, expandDirectories: false })).filter(isWorthListing);
  const own = await list('*');
  const names = own.length > 0 ? own : await list('**');
  if (names.length > MAX_FOLDER_FILES) {
    const text = `Only the first ${MAX_FOLDER_FILES} of the ${names.length} files in ${folder} were opened.`;
    emit('notice', note('first-files', text, { path: folder, files: names.length }));
  }
  const inOrder = names.sort(new Intl.Collator('en', { numeric: true }).compare);
  return inOrder.slice(0, MAX_FOLDER_FILES).map((name) => join(folder, name));
}

export interface Found {
  opened?: Opened;
  saved?: { workspace: Workspace; path: string };
}

/** Sorts out what the user chose, and lets the page reach it. One bad path does not hold up the others. */
export async function admit(request: OpenRequest): Promise<Found> {
  const { paths, raw, referenceRaw, frame } = request;
  const areTwoFolders = paths.length === 2 && (await Promise.all(paths.map(isFolder))).every(Boolean);
  const workspace = request.workspace ?? (areTwoFolders ? 'review' : undefined);
  const found: Found = {};
  const files: string[] = [];
  const folders: string[] = [];
  const usable: string[] = [];
  for (const path of paths) {
    try {
      if ((await stat(path)).isDirectory()) {
        // A review finds its own files, and the second of its two folders may be empty as yet.
        const inside = workspace === 'review' ? undefined : await filesIn(path);
        if (inside?.length === 0 && paths.length !== 2)
          throw new UserError('invalid', `The folder ${path} holds no images.`);
        files.push(...(inside ?? []));
        folders.push(path);
      } else if (isWorkspaceFile(path)) found.saved = { workspace: await readWorkspaceFile(path), path };
      else files.push(path);
      usable.push(path);
    } catch (error) {
      showFailure(fileError(error, path, 'read'));
    }
  }
  const sources = files.map((path, index): Source => {
    const layout = (index === 1 ? referenceRaw : undefined) ?? raw ?? layoutOf(path);
    return { path, ...(layout && { raw: layout }), ...(frame !== undefined && { frame }) };
  });
  if (sources.length + folders.length > 0 || workspace)
    found.opened = { sources, folders, workspace, reading: { raw, referenceRaw, frame } };
  grant([...folders, ...pathsIn(found)]);
  if (usable.length > 0) addRecent(usable);
  return found;
}

export async function open(request: OpenRequest): Promise<void> {
  const { opened, saved } = await admit(request);
  if (saved) emit('workspaceOpened', saved);
  if (opened) emit('opened', opened);
}

export async function choose(window: BrowserWindow, kind: Call<'choose'>['kind']): Promise<void> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title: `Open ${kind}`,
    defaultPath: recent.value[0],
    properties:
      kind === 'workspace' ? ['openFile'] : [kind === 'files' ? 'openFile' : 'openDirectory', 'multiSelections'],
    filters: kind === 'workspace' ? [WORKSPACE_FILTER] : [],
  });
  await open({ paths: filePaths });
}

/** A recipe starts from a file, so a pasted picture becomes one, which also brings it back with the last state. */
export async function openPasted(picture: Uint8Array | undefined): Promise<void> {
  if (!picture) throw new UserError('invalid', 'The clipboard holds no picture and no files.');
  const path = profilePath('pasted', `pasted-${createHash('sha256').update(picture).digest('hex').slice(0, 10)}.png`);
  await mkdir(profilePath('pasted'), { recursive: true });
  await writeAtomically(path, picture);
  await open({ paths: [path] });
}
