// The command line copies a pipe to a temporary folder. It may end before the window does, so the window takes the copy over.
import { once } from 'node:events';
import { mkdir, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isTemporary, withTemporary } from '../system/temporary.ts';
import type { Client } from './client.ts';

/** Gives the file's new path, where it stays for as long as the client does. Other files stay where they are. */
export async function takeOverPiped(client: Client, path: string): Promise<string> {
  if (!isTemporary(basename(dirname(path))) || client.access.has(path)) return path;
  return new Promise((resolve, reject) => {
    withTemporary(dirname(dirname(path)), async (folder) => {
      const kept = join(folder, basename(path));
      await mkdir(folder, 0o700);
      await rename(path, kept);
      resolve(kept);
      await once(client.closed, 'abort');
    }).catch(reject);
  });
}
