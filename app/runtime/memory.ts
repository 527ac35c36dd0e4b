// The budget for samples on the host. Linux grants any allocation and kills later, so the addon is given a limit.
import { freemem, totalmem } from 'node:os';
import { UserError } from '../model/errors.ts';
import { addon, type Place } from './addon.ts';
import { freeInControlGroups } from './control-groups.ts';

/** Frees about that many bytes if it can, and says whether it freed any. */
export type GiveBack = (place: Place, bytes: number) => boolean;

const MIB = 2 ** 20;
/** The rest is for JavaScript, the codec libraries and other programs. */
const OUR_SHARE = 0.9;
/** A crowded machine should still open a small picture. */
const LEAST_SHARE_OF_MACHINE = 1 / 16;
const FRESH_MILLISECONDS = 1000;

const keepers = new Set<GiveBack>();
let ceiling = Number(process.env.PLANESCOPE_MEMORY) * MIB || Infinity;
let budget = 0;
let measuredAt = -Infinity;

/** The most that all images together may take just now. Asking also brings the addon's limit up to date. */
export function memoryBudget(): number {
  if (performance.now() - measuredAt < FRESH_MILLISECONDS) return budget;
  measuredAt = performance.now();
  const { host, hostIdle } = addon.memoryInUse();
  // The system counts only the pages that have been written.
  const ours = host + hostIdle && Math.min(host + hostIdle, process.memoryUsage.rss());
  const machine = Math.max(ours + freemem(), totalmem() * LEAST_SHARE_OF_MACHINE);
  budget = Math.max(0, Math.floor(Math.min(ceiling, OUR_SHARE * Math.min(machine, ours + freeInControlGroups()))));
  addon.limitHostMemory(budget);
  return budget;
}

/** Keeps the budget under `bytes`, as the variable PLANESCOPE_MEMORY does in MiB. */
export function limitMemory(bytes: number): void {
  ceiling = bytes;
  measuredAt = -Infinity;
  memoryBudget();
}

/** What could be allocated now, without any cache giving memory back. */
export const freeMemory = (): number => Math.max(0, memoryBudget() - addon.memoryInUse().host);

/** For a cache: it is asked before work fails for lack of memory, or leaves a full GPU. Returns how to stop that. */
export function onMemoryShort(giveBack: GiveBack): () => void {
  keepers.add(giveBack);
  return () => keepers.delete(giveBack);
}

/** Whether trying again may help. No cache is emptied for what could never fit. */
export const makeRoom = (place: Place, bytes: number): boolean =>
  (place === 'device' || bytes <= memoryBudget()) && [...keepers].some((giveBack) => giveBack(place, bytes));

const inMib = (bytes: number): string => `${Math.ceil(bytes / MIB).toLocaleString('en')} MiB`;

/** The bytes are 0 if they are unknown. */
export function noMemory(what: string | undefined, bytes = 0): UserError<'no-memory'> {
  const free = freeMemory();
  const figures = bytes > free ? `: it needs ${inMib(bytes)}, and ${inMib(free)} are free` : '';
  return new UserError('no-memory', `${what ?? 'The image'} does not fit in memory${figures}.`, { what, bytes });
}

/** Refuses at once what a header shows to be too large. `what` starts the sentence, and is usually a file's name. */
export function checkMemory(what: string, bytes: number): void {
  while (bytes > freeMemory()) if (!makeRoom('host', bytes)) throw noMemory(what, bytes);
}
