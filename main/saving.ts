import { existsSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { type BrowserWindow, dialog, type FileFilter } from 'electron';
import { isSameFile } from '../app/system/files.ts';
import { lastState, recent } from './history.ts';
import { pathsIn } from './paths.ts';

export interface Saving {
  title: string;
  /** The name to offer. */
  name: string;
  /** The first gives its extension to a name that has none. */
  filters: [FileFilter, ...FileFilter[]];
  /** Files that the result is made from, besides those that are open. */
  inputs?: string[];
  write(path: string): Promise<unknown>;
}

let lastFolder: string | undefined;

async function mayReplace(window: BrowserWindow, path: string, detail: string): Promise<boolean> {
  const question = { message: `Replace ${basename(path)}?`, detail, buttons: ['Cancel', 'Replace'], cancelId: 0 };
  return (await dialog.showMessageBox(window, { type: 'warning', defaultId: 0, ...question })).response === 1;
}

/** Asks where to write, and writes. Gives the path, or `null` if the user backed out. */
export async function saveAs(window: BrowserWindow, saving: Saving): Promise<string | null> {
  const { title, name, filters, inputs = [], write } = saving;
  const withExtension = (path: string): string =>
    /^\.[a-z][a-z\d]*$/i.test(extname(path)) ? path : `${path}.${filters[0].extensions[0]}`;
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    title,
    filters,
    defaultPath: join(lastFolder ?? dirname(recent.value[0] ?? '.'), withExtension(basename(name))),
  });
  if (canceled) return null;

  const path = withExtension(filePath);
  const matches = await Promise.all([...inputs, ...pathsIn(lastState.value)].map((input) => isSameFile(input, path)));
  if (matches.includes(true)) {
    if (!(await mayReplace(window, path, 'It is open in this window, and its samples would be lost.'))) return null;
  } else if (path !== filePath && existsSync(path)) {
    // The dialog asked only about the name as it was typed.
    if (!(await mayReplace(window, path, 'A file of that name exists.'))) return null;
  }
  await write(path);
  lastFolder = dirname(path);
  return path;
}
