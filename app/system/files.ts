import { constants } from 'node:fs';
import { access, type FileHandle, mkdir, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { messageOf, UserError } from '../model/errors.ts';

/** Bytes, text, or a function that fills the file. */
export type Content = Parameters<typeof writeFile>[1] | ((file: FileHandle) => Promise<void>);

export interface AtomicOptions {
  /** Turn off only for files that are cheap to make again: they then survive a kill, but maybe not a power cut. */
  sync?: boolean;
}

const CAUSES: Partial<Record<string, string>> = {
  EROFS: 'its folder is read-only',
  ENOSPC: 'the disk is full (no space left on device)',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of its path is not a folder',
  MEMORY: 'there is not enough memory',
  ERR_INVALID_ARG_VALUE: 'its name is not valid',
};

/** A system error as a sentence about a file, such as `a.png cannot be read: permission denied.` Others pass through. */
export function fileError(error: unknown, path: string, action: 'read' | 'written'): unknown {
  const { errno, code = '' } = error as NodeJS.ErrnoException;
  const fromAddon = /^errno (\d+)$/.exec(messageOf(error))?.[1];
  const [name = code, text] = getSystemErrorMap().get(errno ?? -Number(fromAddon)) ?? [];
  const cause = name === 'ENOENT' && action === 'written' ? 'its folder does not exist' : (CAUSES[name] ?? text);
  return cause ? new UserError('invalid', `${path} cannot be ${action}: ${cause}.`) : error;
}

/** Whether two paths lead to one file, through links too. */
export async function isSameFile(first: string, second: string): Promise<boolean> {
  const [a, b] = await Promise.all([first, second].map((path) => stat(path, { bigint: true }).catch(() => undefined)));
  return a !== undefined && b !== undefined && a.dev === b.dev && a.ino === b.ino;
}

async function fill(file: FileHandle, content: Content, mode: number | undefined, sync: boolean): Promise<void> {
  try {
    if (mode !== undefined) await file.chmod(mode);
    await (typeof content === 'function' ? content(file) : writeFile(file, content));
    if (sync) await file.datasync();
  } finally {
    await file.close();
  }
}

/** Replaces a file in one step: after a kill, a full disk or a power cut it is either old or new, and whole. */
export async function writeAtomically(
  path: string,
  content: Content,
  { sync = true }: AtomicOptions = {},
): Promise<void> {
  // A link keeps pointing at its file, and the file keeps its permissions.
  const target = await realpath(path).catch(() => path);
  const old = await stat(target).catch(() => undefined);
  const temporary = join(dirname(target), `.planescope-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    // A device or a pipe has no old content to protect, and must stay what it is.
    if (old && !old.isFile()) return await fill(await open(target, 'w'), content, undefined, false);
    if (old) await access(target, constants.W_OK);
    await fill(await open(temporary, 'wx'), content, old?.mode, sync);
    await rename(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    throw fileError(error, path, 'written');
  }
}

/** Changes whenever a file does. */
export async function stampOf(path: string): Promise<string> {
  const found = await stat(path, { bigint: true }).catch(() => undefined);
  return found ? `${found.ino}:${found.size}:${found.ctimeNs}` : 'absent';
}

export async function makeFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error) => Promise.reject(fileError(error, folder, 'written')));
}
