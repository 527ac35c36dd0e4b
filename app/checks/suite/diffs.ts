// A folder with a picture of the changes for each check that failed.
import { createHash } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { type Check, filesOf } from '../../model/checks/results.ts';
import type { Compute } from '../../runtime/compute.ts';
import { makeFolder } from '../../system/files.ts';
import { writeDiff } from '../diff.ts';
import type { Evidence } from './run.ts';

const ENDING = '.diff.png';
const MAX_NAME_BYTES = 255;
const HASH_DIGITS = 12;

/** A name that is too long for a file keeps its start, and a hash tells it from others. */
function fitted(name: string, ending: string): string {
  if (Buffer.byteLength(name + ending) <= MAX_NAME_BYTES) return name + ending;
  const end = `-${createHash('sha256').update(name).digest('hex').slice(0, HASH_DIGITS)}${ending}`;
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(MAX_NAME_BYTES - end.length)).read) + end;
}

/** A name from a suite cannot lead out of the folder. */
function diffPath(folder: string, name: string): string {
  const parts = name.split(/[\\/]/);
  const file = fitted(parts.pop() as string, ENDING);
  return resolve(folder, join('.', ...parts.map((part) => (part === '..' ? '__' : fitted(part, ''))), file));
}

export async function writeDiffIn(folder: string, compute: Compute, name: string, evidence: Evidence): Promise<void> {
  if (!evidence.scope) return;
  const path = diffPath(folder, name);
  await makeFolder(dirname(path));
  await writeDiff(compute, evidence, path);
}

/** Removes an earlier run's pictures of these checks, which may pass by now. `all` are the suite's, whose files stay. */
export async function removeOldDiffs(folder: string, checks: readonly Check[], all: readonly Check[]): Promise<void> {
  const found = await readdir(folder, { recursive: true }).catch(() => []);
  const old = new Set(found.filter((file) => file.endsWith(ENDING)).map((file) => resolve(folder, file)));
  if (old.size === 0) return;
  for (const input of all.flatMap(filesOf)) old.delete(input);
  const stale = checks.map(({ name }) => diffPath(folder, name)).filter((path) => old.has(path));
  await Promise.allSettled(stale.map((path) => rm(path)));
}
