import { type BigIntStats, closeSync, constants, openSync } from 'node:fs';
import { access, type FileHandle, mkdir, open, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { UserError } from '../model/errors.ts';
import { isStandardOutput, STANDARD_OUTPUT, writeAll } from './streams.ts';
import { clearLeftovers, withTemporary } from './temporary.ts';

/**
 * Says that a file is final up to `end`, and gives the position at which to go on. A long sequence calls it after each
 * frame, so that a pipe's reader need not wait for the last.
 */
export type PassOn = (end: number) => Promise<number>;

/** Bytes, text, or a function that fills the file. */
export type Content = Parameters<typeof writeFile>[1] | ((file: FileHandle, passOn: PassOn) => Promise<void>);

export interface AtomicOptions {
  /** Turn off only for files that are cheap to make again: they then survive a kill, but maybe not a power cut. */
  sync?: boolean;
}

const CHUNK_BYTES = 2 ** 20;

const CAUSES: Partial<Record<string, string>> = {
  EROFS: 'its folder is read-only',
  ENOSPC: 'the disk is full (no space left on device)',
  EPIPE: 'its reader has closed the pipe',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of its path is not a folder',
  ERR_INVALID_ARG_VALUE: 'its name is not valid',
};

/** A system error as a sentence about a file, such as `a.png cannot be read: permission denied.` Others pass through. */
export function fileError(error: unknown, path: string, action: 'read' | 'written'): unknown {
  const { errno, code = '' } = error as NodeJS.ErrnoException;
  const [name = code, description] = getSystemErrorMap().get(errno ?? 0) ?? [];
  const cause = name === 'ENOENT' && action === 'written' ? 'its folder does not exist' : (CAUSES[name] ?? description);
  const unread = name === 'ENOENT' ? 'missing-file' : 'unreadable-file';
  const text = `${path} cannot be ${action}: ${cause}.`;
  return cause ? new UserError(action === 'read' ? unread : 'unwritable-file', text, { path }) : error;
}

/** Whether two paths lead to one file, through links too. */
export async function isSameFile(first: string, second: string): Promise<boolean> {
  const [a, b] = await Promise.all([first, second].map((path) => stat(path, { bigint: true }).catch(() => undefined)));
  return a !== undefined && b !== undefined && a.dev === b.dev && a.ino === b.ino;
}

const fill = (file: FileHandle, content: Content, passOn: PassOn): Promise<void> =>
  typeof content === 'function' ? content(file, passOn) : writeFile(file, content);

async function withOpen(path: string, flags: string, work: (file: FileHandle) => Promise<void>): Promise<void> {
  const file = await open(path, flags);
  await work(file).finally(() => file.close());
}

/** A folder is searched once, however many files are written into it. */
const clearedFolders = new Set<string>();

async function withNewFile(folder: string, mode: number, work: (path: string) => Promise<void>): Promise<void> {
  const clearing = clearedFolders.has(folder) ? undefined : clearLeftovers(folder);
  clearedFolders.add(folder);
  await withTemporary(folder, (path) => {
    // At once, so that it cannot appear just after a signal has had the others removed.
    closeSync(openSync(path, 'wx', mode));
    return work(path);
  }).finally(() => clearing);
}

/** Encoders go back in their files, which a pipe does not allow, so they fill a file that is then sent. */
function send(descriptor: number, content: Content): Promise<void> {
  return withNewFile(tmpdir(), 0o600, (path) =>
    withOpen(path, 'r+', async (file) => {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const passOn = async (): Promise<number> => {
        for (let position = 0, count = 1; count > 0; position += count) {
          count = (await file.read(chunk, 0, CHUNK_BYTES, position)).bytesRead;
          await writeAll(descriptor, chunk.subarray(0, count));
        }
        await file.truncate();
        return 0;
      };
      await fill(file, content, passOn);
      await passOn();
    }),
  );
}

async function replace(path: string, content: Content, sync: boolean): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  // Standard output, a device or a pipe has no old content to protect, and must stay what it is.
  if (old && isStandardOutput(path)) return send(STANDARD_OUTPUT, content);
  if (old && !old.isFile()) return withOpen(path, 'w', ({ fd }) => send(fd, content));
  // A link keeps pointing at its file, and the file keeps its permissions.
  const target = old ? await realpath(path) : path;
  if (old) await access(target, constants.W_OK);
  await withNewFile(dirname(target), 0o666, async (temporary) => {
    await withOpen(temporary, 'r+', async (file) => {
      if (old) await file.chmod(old.mode);
      await fill(file, content, async (end) => end);
      if (sync) await file.datasync();
    });
    await rename(temporary, target);
  });
}

/** Replaces a file in one step: after a kill, a full disk or a power cut it is either old or new, and whole. */
export function writeAtomically(path: string, content: Content, { sync = true }: AtomicOptions = {}): Promise<void> {
  return replace(path, content, sync).catch((error) => Promise.reject(fileError(error, path, 'written')));
}

export const stampFrom = ({ ino, size, ctimeNs }: BigIntStats): string => `${ino}:${size}:${ctimeNs}`;

/** Changes whenever a file does. */
export async function stampOf(path: string): Promise<string> {
  const found = await stat(path, { bigint: true }).catch(() => undefined);
  return found ? stampFrom(found) : 'absent';
}

export async function makeFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error) => Promise.reject(fileError(error, folder, 'written')));
}
