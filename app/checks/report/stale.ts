// Removes what an earlier run wrote, so that none of it can pass for the result of a run that fails or is killed.
import { lstat, open, rm, stat, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { fileError } from '../../system/files.ts';

export const [PAGE_FILE, DATA_FILE] = ['index.html', 'report.json'];

const HEAD_BYTES = 1024;

async function headOf(path: string): Promise<string> {
  // Reading a pipe would wait, or take what was meant for another reader.
  if (!(await stat(path)).isFile()) return '';
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(HEAD_BYTES)).finally(() => file.close());
  return buffer.toString();
}

/** This runs before a run's inputs are known, so it goes by content: a slip in a path must not cost a suite or an image. */
async function removeIf(path: string, starts: RegExp): Promise<void> {
  if (!starts.test(await headOf(path).catch(() => ''))) return;
  // A link stays for the new file, and a file in a read-only folder can still be emptied.
  const removal = (await lstat(path)).isSymbolicLink() ? truncate(path) : rm(path).catch(() => truncate(path));
  await removal.catch((error) => Promise.reject(fileError(error, path, 'written')));
}

export const removeOldJunit = (path: string): Promise<void> => removeIf(path, /^\s*(<\?xml.*?>)?\s*<testsuite/s);

export async function removeOldReport(folder: string): Promise<void> {
  await removeIf(join(folder, PAGE_FILE), /^<!doctype html>.*<title>Planescope: /s);
  await removeIf(join(folder, DATA_FILE), /^\s*\{\s*"passed":/);
}
