import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { type BrowserWindow, dialog } from 'electron';
import { grant } from './grants.ts';
import { lastState } from './history.ts';
import { pathsIn } from './paths.ts';

/** Asks where a file went, then looks for the other missing files in the same places relative to it. */
export async function relink(window: BrowserWindow, lost: string): Promise<Record<string, string>> {
  const { filePaths } = await dialog.showOpenDialog(window, { title: `Find ${basename(lost)}` });
  const [found] = filePaths;
  if (!found) return {};
  const moved = pathsIn(lastState.value)
    .filter((path) => !existsSync(path))
    .map((path) => [path, join(dirname(found), relative(dirname(lost), path))] as const)
    .filter(([, path]) => existsSync(path));
  const links = { ...Object.fromEntries(moved), [lost]: found };
  grant(Object.values(links));
  return links;
}
