import { open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { UserError } from './model/errors.ts';

/** A system error as a sentence about a file, such as `a.png cannot be read: permission denied.` Others pass through. */
export function fileError(error: unknown, path: string, action: 'read' | 'written'): unknown {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return cause ? new UserError(`${path} cannot be ${action}: ${cause}.`) : error;
}

/** Whether two paths lead to one file, through links too. */
export async function isSameFile(first: string, second: string): Promise<boolean> {
  const [a, b] = await Promise.all([first, second].map((path) => stat(path, { bigint: true }).catch(() => undefined)));
  return a !== undefined && b !== undefined && a.dev === b.dev && a.ino === b.ino;
}

/** Replaces a file in one step: after a kill, a full disk or a power cut it is either old or new, and whole. */
export async function writeAtomically(path: string, data: Parameters<typeof writeFile>[1]): Promise<void> {
  // A link keeps pointing at its file, and the file keeps its permissions.
  const target = await realpath(path).catch(() => path);
  const old = await stat(target).catch(() => undefined);
  const temporary = join(dirname(target), `.planescope-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    // A device or a pipe has no old content to protect, and must stay what it is.
    if (old && !old.isFile()) return await writeFile(target, data);
    const file = await open(temporary, 'wx');
    try {
      if (old) await file.chmod(old.mode);
      await writeFile(file, data);
      await file.datasync();
    } finally {
      await file.close();
    }
    await rename(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    throw fileError(error, path, 'written');
  }
}
