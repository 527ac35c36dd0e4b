// A workspace as a file, which finds its images again after a move.
import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import * as z from 'zod';
import { messageOf, parse, UserError } from '../model/errors.ts';
import { readWorkspace, type Workspace } from '../model/workspace.ts';
import { fileError, writeAtomically } from '../system/files.ts';
import { keepPasted, pastedFolderOf } from './pasted.ts';
import type { Profile } from './profile.ts';
import { mapPaths, pathsIn } from './workspace-paths.ts';

const WORKSPACE_EXTENSION = 'planescope';
export const WORKSPACE_FILTER = { name: 'Planescope workspace', extensions: [WORKSPACE_EXTENSION] };
const MAX_MEGABYTES = 256;

/** What a file holds beside the workspace. */
const fileSchema = z.looseObject({
  /** The folder that its paths were relative to. */
  savedIn: z.string().optional(),
  /** Pasted pictures in base64, by the path that the document gives them. */
  pasted: z.record(z.string(), z.string()).default({}),
});

export const isWorkspaceFile = (path: string): boolean => path.toLowerCase().endsWith(`.${WORKSPACE_EXTENSION}`);

/** Paths are relative to the file, so that a folder with a workspace and its images can move as one. */
export async function writeWorkspaceFile(file: string, workspace: Workspace, profile: Profile): Promise<void> {
  const savedIn = dirname(file);
  const portable = (path: string): string => relative(savedIn, path) || '.';
  const pasted: Record<string, string> = {};
  for (const path of pathsIn(workspace)) {
    if (dirname(path) === pastedFolderOf(profile) && existsSync(path))
      pasted[portable(path)] = await readFile(path, 'base64');
  }
  const text = `${JSON.stringify({ ...mapPaths(workspace, portable), savedIn, pasted }, null, 2)}\n`;
  if (Buffer.byteLength(text) > MAX_MEGABYTES * 2 ** 20) {
    throw new UserError(
      'too-large',
      `With its pasted pictures, the workspace is over the limit of ${MAX_MEGABYTES} MB.`,
    );
  }
  await writeAtomically(file, text);
}

/** A file is looked for beside the workspace first, and then where it was. Pasted pictures go into the profile. */
export async function readWorkspaceFile(file: string, profile: Profile): Promise<Workspace> {
  try {
    if ((await stat(file)).size > MAX_MEGABYTES * 2 ** 20) throw new Error(`It is over ${MAX_MEGABYTES} MB.`);
    const json: unknown = JSON.parse(new TextDecoder().decode(await readFile(file)));
    const { savedIn = '.', pasted, ...rest } = parse(fileSchema, json);
    const workspace = readWorkspace(rest);
    const kept = new Map<string, string>();
    for (const path of pathsIn(workspace).filter((each) => Object.hasOwn(pasted, each))) {
      kept.set(path, await keepPasted(profile, Buffer.from(pasted[path] as string, 'base64')));
    }
    return mapPaths(workspace, (path) => {
      const beside = resolve(dirname(file), path);
      // Version 1 holds no pasted pictures, but this profile may still have them.
      const places = [beside, resolve(dirname(file), savedIn, path), join(pastedFolderOf(profile), basename(path))];
      return kept.get(path) ?? places.find((place) => existsSync(place)) ?? beside;
    });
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
