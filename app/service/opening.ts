// Every way of opening files ends here: arguments, dialogs, drops, pastes and the recent list.

import { stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { glob } from 'tinyglobby';
import { hasImageExtension, isFolder, mayBeImage, SKIPPED_FOLDERS } from '../checks/suite/listing.ts';
import { UserError } from '../model/errors.ts';
import type { Call, Opened } from '../model/messages.ts';
import { note } from '../model/notes.ts';
import { sequencesAmong } from '../model/numbered.ts';
import type { OpenRequest } from '../model/open-request.ts';
import { type Source, sourceId } from '../model/source.ts';
import type { Workspace } from '../model/workspace.ts';
import { fileError } from '../system/files.ts';
import { firstFileOf, numberingAt } from '../system/numbered.ts';
import { isTemporary } from '../system/temporary.ts';
import { notOpened } from './access.ts';
import type { Client, Found } from './client.ts';
import { keepPasted } from './pasted.ts';
import { takeOverPiped } from './piped.ts';
import { isWorkspaceFile, readWorkspaceFile, WORKSPACE_FILTER } from './workspace-files.ts';
import { pathsIn, sourcesIn } from './workspace-paths.ts';

const MAX_FOLDER_FILES = 2000;
const LEAST_SEQUENCE_FILES = 3;

// A check must fail on these instead of passing over them, but the window has nothing to show of them.
const isWorthListing = (name: string, folder: string): boolean =>
  mayBeImage(name, [folder]) && !/\.(zip|pdf)$/.test(name);

const inOrder = new Intl.Collator('en', { numeric: true }).compare;

/** A folder's own images come before its subfolders', and what may not be an image at all comes last. */
const rankOf = (name: string): number => (hasImageExtension(name) ? 0 : 2) + Number(name.includes('/'));

async function filesIn(client: Client, folder: string): Promise<string[]> {
  const ignore = SKIPPED_FOLDERS.map((name) => `**/${name}/**`);
  const names = (await glob('**', { cwd: folder, deep: 4, ignore, expandDirectories: false })).filter((name) =>
    isWorthListing(name, folder),
  );
  if (names.length > MAX_FOLDER_FILES) {
    const text = `Only the first ${MAX_FOLDER_FILES} of the ${names.length} files in ${folder} were opened.`;
    client.emit('notice', note('first-files', text, { path: folder, files: names.length }));
  }
  names.sort((a, b) => rankOf(a) - rankOf(b) || inOrder(a, b));
  const paths = names.map((name) => join(folder, name));
  await offerSequence(client, paths);
  return paths.slice(0, MAX_FOLDER_FILES);
}

/** Numbered files may as well be unrelated pictures, so the user decides. */
async function offerSequence(client: Client, paths: readonly string[]): Promise<void> {
  const [{ path, files } = { path: '', files: [] }] = sequencesAmong(paths);
  if (files.length < LEAST_SEQUENCE_FILES || !numberingAt(path)) return;
  await client.admit([{ path }]);
  const text = `${files.length} of these files are numbered, as ${basename(path)}.`;
  client.emit('notice', note('numbered-files', text, { path }, [{ kind: 'open-sequence', path }]));
}

export async function admitWorkspace(client: Client, workspace: Workspace): Promise<void> {
  client.access.grant(pathsIn(workspace));
  await client.admit(sourcesIn(workspace));
}

/** Sorts out what the user chose, and lets the page reach it. One bad path does not hold up the others. */
export async function admit(client: Client, request: OpenRequest): Promise<Found> {
  const { profile } = client.shared;
  const { paths, raw, referenceRaw, frame, layer, axes } = request;
  const areTwoFolders = paths.length === 2 && (await Promise.all(paths.map(isFolder))).every(Boolean);
  const workspace = request.workspace ?? (areTwoFolders ? 'review' : undefined);
  const found: Found = {};
  const files: string[] = [];
  const folders: string[] = [];
  const usable: string[] = [];
  for (const path of paths) {
    try {
      if ((await stat(await firstFileOf(path))).isDirectory()) {
        // A review finds its own files, and the second of its two folders may be empty as yet.
        const inside = workspace === 'review' ? undefined : await filesIn(client, path);
        if (inside?.length === 0 && paths.length !== 2)
          throw new UserError('nothing-found', `The folder ${path} holds no images.`);
        files.push(...(inside ?? []));
        folders.push(path);
      } else if (isWorkspaceFile(path)) found.saved = { workspace: await readWorkspaceFile(path, profile), path };
      else files.push(await takeOverPiped(client, path));
      if (!isTemporary(basename(dirname(path)))) usable.push(path);
    } catch (error) {
      client.showFailure(fileError(error, path, 'read'));
    }
  }
  const assumed: Opened['assumed'] = {};
  const sources = files.map((path, index): Source => {
    const known = profile.readingOf(path);
    const layout = (index === 1 ? referenceRaw : undefined) ?? raw ?? known.raw;
    const order = axes ?? known.axes;
    const source = {
      path,
      ...(layout && { raw: layout }),
      ...(frame !== undefined && { frame }),
      ...(layer && { layer }),
      ...(order && { axes: order }),
    };
    // Under another layout, the samples are not those that the user spoke of.
    if (known.assume && layout === known.raw && order === known.axes) assumed[sourceId(source)] = known.assume;
    return source;
  });
  if (sources.length + folders.length > 0 || workspace)
    found.opened = { sources, assumed, folders, workspace, reading: { raw, referenceRaw, frame, layer, axes } };
  client.access.grant(folders);
  await Promise.all([client.admit(sources), found.saved && admitWorkspace(client, found.saved.workspace)]);
  if (usable.length > 0) profile.addRecent(usable);
  return found;
}

/** For paths that the user has chosen on the desktop, and never for those that a page names. */
export async function open(client: Client, request: OpenRequest): Promise<void> {
  const { opened, saved } = await admit(client, request);
  if (saved) client.emit('workspaceOpened', saved);
  if (opened) client.emit('opened', opened);
}

export async function openRecent(client: Client, { path }: Call<'openRecent'>): Promise<void> {
  if (!client.shared.profile.recent.includes(path)) throw notOpened(path);
  await open(client, { paths: [path] });
}

export async function choose(client: Client, { kind }: Call<'choose'>): Promise<void> {
  const paths = await client.host.chooseToOpen({
    title: `Open ${kind}`,
    kind: kind === 'folder' ? 'folder' : 'file',
    several: kind !== 'workspace',
    near: client.shared.profile.recent[0],
    filters: kind === 'workspace' ? [WORKSPACE_FILTER] : [],
  });
  await open(client, { paths });
}

export async function openPasted(client: Client, picture: Uint8Array | undefined): Promise<void> {
  if (!picture) throw new UserError('nothing-found', 'The clipboard holds no picture and no files.');
  await open(client, { paths: [await keepPasted(client.shared.profile, picture)] });
}
