import { constants } from 'node:fs';
import { access, type FileHandle, open, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { UserError } from '../model/errors.ts';
import { systemCause } from './faults.ts';

export type Content = string | Uint8Array | ((file: FileHandle) => Promise<void>);

export interface AtomicOptions {
  /** Turn off only for files that are cheap to make again: they then survive a kill, but maybe not a power cut. */
  sync?: boolean;
}

/** The file that a write must replace, through any links, and the permissions that it has. */
async function destination(path: string): Promise<{ target: string; mode?: number }> {
  const existing = await stat(path).catch(() => undefined);
  if (!existing) return { target: path };
  if (!existing.isFile()) {
    throw new UserError(`${path} cannot be written: it is ${existing.isDirectory() ? 'a folder' : 'no regular file'}.`);
  }
  await access(path, constants.W_OK);
  return { target: await realpath(path), mode: existing.mode & 0o777 };
}

async function replace(path: string, content: Content, sync: boolean): Promise<void> {
  const { target, mode } = await destination(path);
  const temporary = join(dirname(target), `.planescope-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  const file = await open(temporary, 'wx', mode);
  try {
    try {
      if (mode !== undefined) await file.chmod(mode);
      await (typeof content === 'function' ? content(file) : file.writeFile(content));
      if (sync) await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** Whatever happens meanwhile, the file at `path` is afterwards either the old one or the new one, whole. */
export async function writeAtomically(
  path: string,
  content: Content,
  { sync = true }: AtomicOptions = {},
): Promise<void> {
  try {
    await replace(path, content, sync);
  } catch (error) {
    const cause = systemCause(error, 'its folder does not exist');
    throw cause ? new UserError(`${path} cannot be written: ${cause}.`) : error;
  }
}
