// Exports and saved workspaces: where they go, and what they may replace.

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { withEvaluator } from '../engine/evaluator.ts';
import { extensionOf } from '../formats/containers.ts';
import { writeImage } from '../formats/writing.ts';
import { EXPORT_TYPES, type ExportType } from '../model/export-types.ts';
import { WRITABLE_EXTENSIONS } from '../model/extensions.ts';
import type { Call, CallResult } from '../model/messages.ts';
import type { Note } from '../model/notes.ts';
import { sourcesOf } from '../model/recipe.ts';
import { filesOfSource } from '../model/source.ts';
import type { Reading } from '../model/workspace.ts';
import { writeAtomically } from '../system/files.ts';
import { firstFileOf, replacesAny } from '../system/numbered.ts';
import type { Urgency } from './calls.ts';
import type { Client } from './client.ts';
import type { FileFilter } from './host.ts';
import { WORKSPACE_FILTER, writeWorkspaceFile } from './workspace-files.ts';
import { pathsIn } from './workspace-paths.ts';

interface Saving {
  title: string;
  /** The name to offer. */
  name: string;
  /** Only one, because a dialog does not tell which of several was chosen. */
  filter: FileFilter;
  /** Gives a name the extension that it lacks. By default it must have one of the filter's. */
  complete?(path: string): string;
  /** Files that the result is made from, besides those that are open. */
  inputs?: string[];
}

const filterOf = ({ label, extensions }: ExportType): FileFilter => ({ name: label, extensions: [...extensions] });

export const withExtension = (path: string, extensions: readonly string[]): string =>
  extensions.includes(extensionOf(path)) ? path : `${path}.${extensions[0]}`;

/** A name without an extension keeps the offered one. Any other is the writer's to take or to refuse. */
const byExtension = (name: string): Pick<Saving, 'title' | 'filter' | 'complete'> => ({
  title: 'Export data, in the format of the extension',
  filter: { name: `.${WRITABLE_EXTENSIONS.join(' .')}`, extensions: [...WRITABLE_EXTENSIONS] },
  complete: (path) => (/^[a-z][a-z\d]*$/.test(extensionOf(path)) ? path : `${path}.${extensionOf(name) || 'npy'}`),
});

/** Gives `null` if the user backed out. */
async function askWhere(client: Client, saving: Saving): Promise<string | null> {
  const { title, name, filter, complete = (path) => withExtension(path, filter.extensions), inputs = [] } = saving;
  const { host, lastUsed, shared } = client;
  const folder = lastUsed.folder ?? dirname(shared.profile.recent[0] ?? '.');
  const typed = await host.chooseToSave({
    title,
    filters: [filter],
    suggested: join(folder, complete(basename(name))),
  });
  if (typed === undefined) return null;

  const path = complete(typed);
  // Electron's GTK dialog replaces a file without a word, even with `showOverwriteConfirmation`.
  if (existsSync(await firstFileOf(path))) {
    const open = await replacesAny(path, [...inputs, ...pathsIn(client.workspace)]);
    const detail = open ? 'It is open in this window, and its samples would be lost.' : `${path} exists.`;
    if (!(await host.confirm({ text: `Replace ${basename(path)}?`, detail, button: 'Replace' }))) return null;
  }
  lastUsed.folder = dirname(path);
  return path;
}

/** How a file that was just written must be read, where it does not say so itself. */
function readingIn(notes: readonly Note[]): Reading {
  const reading: Reading = {};
  for (const remedy of notes.flatMap(({ code, remedies }) => (code === 'reads-back' ? remedies : []))) {
    if (remedy.kind === 'read') reading.raw = remedy.settings.raw;
    if (remedy.kind === 'assume') reading.assume = { op: 'assume', ...remedy.settings };
  }
  return reading;
}

/** Evaluates as the command line does, without the cache, so that both give the same bytes. */
export async function exportData(
  client: Client,
  { recipe, name, type, to }: Call<'exportData'>,
  urgency: Urgency,
): Promise<CallResult<'exportData'>> {
  const { access, sources, shared } = client;
  const inputs = sourcesOf(recipe).flatMap(filesOfSource);
  access.check(inputs);
  const chosen = type && EXPORT_TYPES[type];
  const format = chosen ? { title: `Export data as ${chosen.label}`, filter: filterOf(chosen) } : byExtension(name);
  const path = await askWhere(client, { ...format, name, inputs });
  if (path === null) return null;
  const notes = await withEvaluator({ backend: shared.workbench.choice, sources, ...urgency }, async (evaluator) =>
    writeImage(evaluator.compute, await evaluator.evaluate(recipe), path, { to }),
  );
  shared.profile.rememberReading(path, readingIn(notes));
  return { path, notes };
}

export async function exportPicture(client: Client, { png, name }: Call<'exportPicture'>): Promise<string | null> {
  const path = await askWhere(client, { title: 'Export picture', name, filter: filterOf(EXPORT_TYPES.png) });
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
    filter: WORKSPACE_FILTER,
    inputs,
  });
  if (path === null) return null;
  await writeWorkspaceFile(path, workspace, client.shared.profile);
  client.shared.profile.addRecent([path]);
  return path;
}
