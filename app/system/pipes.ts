// A pipe can be read only once and only forwards, so it is copied to a file. That has no name, and so is never left behind.
import { createReadStream } from 'node:fs';
import { type FileHandle, open, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { fileError, isSameFile } from './files.ts';
import { STANDARD_INPUT_PATH, writeAll } from './streams.ts';
import { withTemporary } from './temporary.ts';

const CHUNK_BYTES = 2 ** 20;

interface Copy {
  made: Promise<FileHandle>;
  place?: string;
  holders: number;
}

const copies = new Map<string, Copy>();

/** Where a path's bytes can be read: in its copy, if it is a pipe that is being held. */
export const placeOf = (path: string): string => copies.get(path)?.place ?? path;

export async function isPipe(path: string): Promise<boolean> {
  const status = await stat(path).catch(() => undefined);
  // Programs often give their children sockets in place of pipes.
  return status !== undefined && (status.isFIFO() || (status.isSocket() && path === STANDARD_INPUT_PATH));
}

/** It ends when the writer closes the pipe. */
export async function* bytesOfPipe(path: string): AsyncGenerator<Buffer> {
  const isOurs = await isSameFile(path, STANDARD_INPUT_PATH);
  try {
    yield* isOurs ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  } catch (error) {
    throw fileError(error, path, 'read');
  }
}

async function copyOf(path: string): Promise<FileHandle> {
  let file: FileHandle | undefined;
  try {
    file = await withTemporary(tmpdir(), (name) => open(name, 'wx', 0o600));
    for await (const chunk of bytesOfPipe(path)) await writeAll(file.fd, chunk);
    return file;
  } catch (error) {
    await file?.close();
    throw fileError(error, `A copy of ${path} in ${tmpdir()}`, 'written');
  }
}

/** Keeps a pipe's content at `placeOf(path)`, until the function that it gives is called. */
export async function holdPipe(path: string): Promise<() => Promise<void>> {
  const copy = copies.get(path) ?? { made: copyOf(path), holders: 0 };
  copies.set(path, copy);
  copy.holders++;
  const file = await copy.made.catch((error: unknown) => {
    copies.delete(path);
    throw error;
  });
  copy.place = `/dev/fd/${file.fd}`;
  return async () => {
    if (--copy.holders > 0) return;
    copies.delete(path);
    await file.close();
  };
}
