// The window is another process, perhaps one that runs already, so it gets a copy of each pipe. See service/piped.ts.

import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileError } from '../system/files.ts';
import { bytesOfPipe, isPipe } from '../system/pipes.ts';
import { STANDARD_INPUT_PATH } from '../system/streams.ts';
import { clearLeftovers, withTemporary } from '../system/temporary.ts';

const HANDOVER = { looks: 200, everyMs: 50 };

export async function withPipesCopied(paths: string[], launch: (paths: string[]) => Promise<void>): Promise<void> {
  const piped = await Promise.all(paths.map(async (path) => path === STANDARD_INPUT_PATH || isPipe(path)));
  if (!piped.includes(true)) return launch(paths);
  await clearLeftovers(tmpdir());
  await withTemporary(tmpdir(), async (folder) => {
    const copies: string[] = [];
    const copy = async (path: string, index: number): Promise<string> => {
      const name = join(folder, `piped-${index + 1}-${basename(path)}`);
      copies.push(name);
      await writeFile(name, bytesOfPipe(path)).catch((error) => Promise.reject(fileError(error, name, 'written')));
      return name;
    };
    await mkdir(folder, 0o700);
    await launch(await Promise.all(paths.map((path, index) => (piped[index] ? copy(path, index) : path))));
    for (let look = 0; look < HANDOVER.looks && copies.some(existsSync); look++) await setTimeout(HANDOVER.everyMs);
  });
}
