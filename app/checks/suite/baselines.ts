// Changes baseline files, and guards where.

import { createReadStream } from 'node:fs';
import { mkdir, realpath, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { type Check, fileOf, filesOf, withFile } from '../../model/checks/results.ts';
import { UserError } from '../../model/errors.ts';
import { fileError, makeFolder, stampOf, writeAtomically } from '../../system/files.ts';
import { numberingAt } from '../../system/numbered.ts';
import { withTemporary } from '../../system/temporary.ts';
import { type Candidate, makeCandidate, unfitBaseline } from './candidate.ts';
import { hasImageExtension, isTypeScript } from './listing.ts';
import { checkOtherLayers } from './other-layers.ts';
import type { Plan } from './plan.ts';
import { onCpu, type RunSettings, runCheck } from './run.ts';

/** Where a path leads through all its links, even if its last parts do not exist yet. */
async function destinationOf(path: string): Promise<string> {
  return realpath(path).catch(async () => join(await destinationOf(dirname(path)), basename(path)));
}

export function inTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  return withTemporary(tmpdir(), async (folder) => {
    await mkdir(folder, { mode: 0o700 }).catch((error) => Promise.reject(fileError(error, folder, 'written')));
    return work(folder);
  });
}

/** `confirm` runs after the last byte is read, and stops the copy by throwing. */
export async function copyAtomically(from: string, to: string, confirm?: () => Promise<void>): Promise<void> {
  async function* bytes(): AsyncGenerator<Buffer> {
    yield* createReadStream(from, { highWaterMark: 2 ** 20 });
    await confirm?.();
  }
  await makeFolder(dirname(to));
  await writeAtomically(to, bytes());
}

/** Candidates lie in a temporary folder, so they are read with sources of their own. */
export interface ReplaceOptions extends Omit<RunSettings, 'sources'> {
  /** The other checks of this baseline, from the guard, less those that are approved along with this one. */
  sharers: readonly Check[];
  /** Refuse to make one of them fail. */
  keepPassing?: boolean;
}

const against = (check: Check, path: string): Check => ({ ...check, reference: withFile(check.reference, path) });

/** A candidate must pass the check, and keep every sample of the part that it replaces. */
async function checkFit(check: Check, { path, keepsRest }: Candidate, settings: RunSettings): Promise<void> {
  const trial = against(check, path);
  const { roi, channel } = check.options;
  const exact = { ...trial, mask: undefined, options: keepsRest ? { roi, channel } : {} };
  const baseline = fileOf(check.reference);
  for (const each of check.mask || Object.keys(check.options).length > 0 ? [exact, trial] : [exact]) {
    const [reason] = (await runCheck(each, { ...settings, thorough: true })).reasons;
    if (reason) throw unfitBaseline(baseline, `${baseline} would not serve as the baseline. ${reason}`);
  }
}

/** Whether the candidate may bring changes that the check does not look at. */
function hasUnseenParts({ reference, mask, options }: Check, { keepsRest }: Candidate): boolean {
  const { roi, channel, ignore, ignoreAlpha } = options;
  const narrowed = !keepsRest && (roi ?? channel) !== undefined;
  return (
    narrowed || Boolean(reference.source.layer || mask || ignore?.length || ignoreAlpha) || reference.steps.length > 0
  );
}

async function checkSharers(check: Check, candidate: Candidate, options: ReplaceOptions): Promise<void> {
  const { sharers, keepPassing, ...settings } = options;
  const keepFailing = hasUnseenParts(check, candidate);
  const path = fileOf(check.reference);
  const passes = async (each: Check): Promise<boolean> => (await runCheck(each, settings)).status === 'passed';
  for (const other of keepFailing || keepPassing ? sharers : []) {
    const passed = await passes(other);
    if (!(passed ? keepPassing : keepFailing) || passed === (await passes(against(other, candidate.path)))) continue;
    const effect = passed
      ? 'which would then fail; name the check to approve it all the same'
      : 'which would then pass unseen; approve both at once';
    throw new UserError('protected-baseline', `${path} is also the baseline of ${other.name}, ${effect}.`, { path });
  }
}

/** Gives the baseline what the check saw of the actual file. That one file changes, in one step. */
export async function replaceBaseline(check: Check, options: ReplaceOptions): Promise<void> {
  const { signal, priority } = options;
  const files = [fileOf(check.actual), fileOf(check.reference)] as const;
  const stamps = await Promise.all(files.map(stampOf));
  await inTemporaryFolder(async (folder) => {
    const candidate = await onCpu(options, (evaluator) => makeCandidate(evaluator, check, folder));
    await checkFit(check, candidate, { signal, priority });
    await checkOtherLayers(check, candidate, { signal, priority });
    await checkSharers(check, candidate, options);
    await copyAtomically(candidate.path, files[1], async () => {
      for (const [index, path] of files.entries()) {
        if (stamps[index] === (await stampOf(path))) continue;
        throw new UserError('changed-file', `${path} changed while it was being approved.`, { path });
      }
    });
  });
}

export async function deleteBaseline(path: string): Promise<void> {
  await unlink(path).catch((error) => Promise.reject(fileError(error, path, 'written')));
}

/** Says where a check's baseline really lies and which other checks have it, and throws unless it is ours to change. */
export type Guard = (check: Check, change: 'replace' | 'delete') => Promise<{ place: string; sharers: Check[] }>;

export async function guardFor({ checks, root, suite }: Plan, within: string = root): Promise<Guard> {
  const allowed = await destinationOf(within);
  const inputs = new Set<string>();
  const users = new Map<string, Check[]>();
  for (const check of checks) {
    const [place = '', ...places] = await Promise.all(filesOf(check).map(destinationOf));
    users.set(place, [...(users.get(place) ?? []), check]);
    for (const input of places) inputs.add(input);
  }
  return async ({ name, reference }, change) => {
    const path = fileOf(reference);
    const place = await destinationOf(path);
    const refuse = (cause: string): UserError => new UserError('protected-baseline', `${path} ${cause}.`, { path });
    const inside = relative(allowed, place);
    if (inside.split(sep)[0] === '..' || isAbsolute(inside)) {
      const remedy = { kind: 'approve-within', folder: dirname(place) } as const;
      throw new UserError('protected-baseline', `${path} leads outside ${within}.`, { path }, [remedy]);
    }
    if (suite && !hasImageExtension(place)) throw refuse('has no image extension, so a suite may not change it');
    if (suite && isTypeScript(place)) throw refuse('is text, so a suite may not change it');
    if (numberingAt(path)) throw refuse('stands for several files; check their folder to approve them');
    if (inputs.has(place)) throw refuse('is also the input of a check');
    const sharers = (users.get(place) ?? []).filter((other) => other.name !== name);
    if (change === 'delete' && (sharers.length > 0 || reference.steps.length > 0)) {
      throw refuse("serves as more than this check's baseline, so it stays");
    }
    return { place, sharers };
  };
}
