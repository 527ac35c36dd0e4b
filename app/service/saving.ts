// Exports and saved workspaces: where they go, and what they may replace.
import { existsSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { withEvaluator } from '../engine/evaluator.ts';
import { writeImage } from '../formats/writing.ts';
import type { Call, CallResult } from '../model/messages.ts';
import { sourcesOf } from '../model/recipe.ts';
import { filesOfSource } from '../model/source.ts';
import { isSameFile, writeAtomically } from '../system/files.ts';
import type { Urgency } from './calls.ts';
import type { Client } from './client.ts';
import type { FileFilter } from './host.ts';
import { WORKSPACE_FILTER, writeWorkspaceFile } from './workspace-files.ts';
import { pathsIn } from './workspace-paths.ts';

interface Saving {
  title: string;
  /** The name to offer. */
  name: string;
  /** The first gives its extension to a name that lacks one. With only one, no other extension will do. */
  filters: [FileFilter, ...FileFilter[]];
  /** Files that the result is made from, besides those that are open. */
  inputs?: string[];
}

const PNG_FILTER = { name: 'PNG', extensions: ['png'] };
const DATA_FILTERS: Saving['filters'] = [
  { name: 'NumPy array', extensions: ['npy'] },
  PNG_FILTER,
  { name: 'TIFF', extensions: ['tif', 'tiff'] },
  { name: 'OpenEXR', extensions: ['exr'] },
  { name: 'Portable float map', extensions: ['pfm'] },
  { name: 'YUV4MPEG2', extensions: ['y4m'] },
  { name: 'Raw samples', extensions: ['raw', 'yuv', 'bin'] },
];

export function withExtension(path: string, [{ extensions }, ...others]: Saving['filters']): string {
  const given = extname(path).slice(1).toLowerCase();
  const willDo = others.length > 0 ? /^[a-z][a-z\d]*$/.test(given) : extensions.includes(given);
  return willDo ? path : `${path}.${extensions[0]}`;
}

/** Gives `null` if the user backed out. */
async function askWhere(client: Client, { title, name, filters, inputs = [] }: Saving): Promise<string | null> {
  const { host, lastUsed, shared } = client;
  const folder = lastUsed.folder ?? dirname(shared.profile.recent[0] ?? '.');
  const suggested = join(folder, withExtension(basename(name), filters));
  const typed = await host.chooseToSave({ title, filters, suggested });
  if (typed === undefined) return null;

  const path = withExtension(typed, filters);
  const mayReplace = (detail: string): Promise<boolean> =>
    host.confirm({ text: `Replace ${basename(path)}?`, detail, button: 'Replace' });
  const matches = await Promise.all([...inputs, ...pathsIn(client.workspace)].map((input) => isSameFile(input, path)));
  if (matches.includes(true)) {
    if (!(await mayReplace('It is open in this window, and its samples would be lost.'))) return null;
  } else if (path !== typed && existsSync(path)) {
    // The dialog asked only about the name as it was typed.
    if (!(await mayReplace('A file of that name exists.'))) return null;
  }
  lastUsed.folder = dirname(path);
  return path;
}

/** Evaluates as the command line does, without the cache, so that both give the same bytes. */
export async function exportData(
  client: Client,
  { recipe, name, to }: Call<'exportData'>,
  urgency: Urgency,
): Promise<CallResult<'exportData'>> {
  const { access, sources, shared } = client;
  const inputs = sourcesOf(recipe).flatMap(filesOfSource);
  access.check(inputs);
  const path = await askWhere(client, { title: 'Export data', name, filters: DATA_FILTERS, inputs });
  if (path === null) return null;
  const notes = await withEvaluator({ backend: shared.workbench.choice, sources, ...urgency }, async (evaluator) =>
    writeImage(evaluator.compute, await evaluator.evaluate(recipe), path, { to }),
  );
  return { path, notes };
}

export async function exportPicture(client: Client, { png, name }: Call<'exportPicture'>): Promise<string | null> {
  const path = await askWhere(client, { title: 'Export picture', name, filters: [PNG_FILTER] });
  if (path !== null) await writeAtomically(path, png);
  return path;
}

export async function saveWorkspace(client: Client, { workspace }: Call<'saveWorkspace'>): Promise<string | null> {
  const inputs = pathsIn(workspace);
  // Opening the file later opens whatever it names.
  client.access.check(inputs);
  const path = await askWhere(client, {
    title: 'Save workspace',
    name: 'workspace',
    filters: [WORKSPACE_FILTER],
    inputs,
  });
  if (path === null) return null;
  await writeWorkspaceFile(path, workspace);
  client.shared.profile.addRecent([path]);
  return path;
}
