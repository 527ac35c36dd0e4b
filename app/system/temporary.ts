// Temporary files. Each is named after its process, so that a later one can tell when it has been left behind.
import { readFileSync, readlinkSync, rmSync } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';

const NAME = /^\.planescope-(\d+)-[a-z\d]+(?:-(\w+))?\.tmp$/;
/** After this long without a write, a file counts as left behind whoever made it. */
const ABANDONED_MS = 24 * 3600_000;
const EVERYTHING = { recursive: true, force: true };

const inUse = new Set<string>();
let endingSignals: readonly NodeJS.Signals[] = [];
let isWatching = false;
let machine: string | undefined;

/** Where our process ids are valid. Another host or container that shares a folder has ids of its own. */
function idSpace(): string {
  try {
    return readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').slice(0, 8) + readlinkSync('/proc/self/ns/pid');
  } catch {
    return hostname();
  }
}

function thisMachine(): string {
  machine ??= idSpace().replace(/\W/g, '');
  return machine;
}

function removeAll(): void {
  for (const path of inUse) rmSync(path, EVERYTHING);
}

/** Only a program that owns its process may call this. The signals still end it, once the files are gone. */
export function removeTemporariesOn(...signals: NodeJS.Signals[]): void {
  endingSignals = signals;
}

/** Not before the first file, because a handler has to wait for the JavaScript thread. */
function watchForTheEnd(): void {
  if (isWatching) return;
  isWatching = true;
  process.once('exit', removeAll);
  for (const signal of endingSignals) {
    const end = (): void => {
      removeAll();
      process.off(signal, end).kill(process.pid, signal);
    };
    process.on(signal, end);
  }
}

/** Gives `work` an unused path in the folder. Whatever it leaves there, a file or a folder, is then removed. */
export async function withTemporary<T>(folder: string, work: (path: string) => Promise<T>): Promise<T> {
  const path = join(folder, `.planescope-${process.pid}-${Math.random().toString(36).slice(2)}-${thisMachine()}.tmp`);
  watchForTheEnd();
  inUse.add(path);
  try {
    return await work(path);
  } finally {
    await rm(path, EVERYTHING).catch(() => undefined);
    inUse.delete(path);
  }
}

export const isTemporary = (name: string): boolean => NAME.test(name);

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Age decides where the owner cannot be asked: it is on another machine, or its id has gone to a new process. */
async function clearIfLeft(folder: string, name: string): Promise<void> {
  const [, pid, madeOn = thisMachine()] = NAME.exec(name) ?? [];
  const path = join(folder, name);
  const isOrphan = madeOn === thisMachine() && hasEnded(Number(pid));
  if (isOrphan || Date.now() - (await lstat(path)).mtimeMs > ABANDONED_MS) await rm(path, EVERYTHING);
}

/** Removes the temporary files that killed processes left in a folder, as far as it may. It never fails. */
export async function clearLeftovers(folder: string): Promise<void> {
  const names = await readdir(folder).catch(() => []);
  await Promise.allSettled(names.filter(isTemporary).map((name) => clearIfLeft(folder, name)));
}
