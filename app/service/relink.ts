import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { Call } from '../model/messages.ts';
import type { Client } from './client.ts';
import { pathsIn } from './workspace-paths.ts';

/** Asks where a file went, then looks for the other missing files in the same places relative to it. */
export async function relink(client: Client, { path: lost }: Call<'relink'>): Promise<Record<string, string>> {
  client.access.check([lost]);
  const [found] = await client.host.chooseToOpen({ title: `Find ${basename(lost)}`, kind: 'file' });
  if (!found) return {};
  const moved = pathsIn(client.workspace)
    .filter((path) => !existsSync(path))
    .map((path) => [path, join(dirname(found), relative(dirname(lost), path))] as const)
    .filter(([, path]) => existsSync(path));
  const links = { ...Object.fromEntries(moved), [lost]: found };
  await client.admit(Object.values(links).map((path) => ({ path })));
  return links;
}
