// Changes baseline files, and guards where.

import { createReadStream } from 'node:fs';
import { mkdtemp, realpath, rm, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { withEvaluator } from '../../engine/evaluator.ts';
import { frameRecipes, framesOf } from '../../engine/sequence.ts';
import { containerNamed, extensionOf } from '../../formats/containers.ts';
import { writeImage } from '../../formats/writing.ts';
import { type Check, filesOf } from '../../model/checks/results.ts';
import { UserError } from '../../model/errors.ts';
import { fileError, makeFolder, stampOf, writeAtomically } from '../../system/files.ts';
import { hasImageExtension } from './listing.ts';
import { type Plan, withPath } from './plan.ts';
import { runCheck } from './run.ts';

/** Where a path leads through all its links, even if its last parts do not exist yet. */
async function destinationOf(path: string): Promise<string> {
  return realpath(path).catch(async () => join(await destinationOf(dirname(path)), basename(path)));
}

export async function inTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'planescope-'));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

/** With a `stamp`, it refuses a source that has changed since. */
export async function copyAtomically(from: string, to: string, stamp?: string): Promise<void> {
  async function* bytes(): AsyncGenerator<Buffer> {
    yield* createReadStream(from, { highWaterMark: 2 ** 20 });
    if (stamp && stamp !== (await stampOf(from)))
      throw new UserError('invalid', `${from} changed while it was being approved.`);
  }
  await makeFolder(dirname(to));
  await writeAtomically(to, bytes());
}

/** Why `candidate` would not do as the baseline. It must pass the check, and keep every sample too. */
async function objectionTo(check: Check, candidate: string): Promise<string | undefined> {
  const trial = { ...check, reference: withPath(check.reference, candidate) };
  const exact = { ...trial, mask: undefined, options: {} };
  for (const each of check.mask || Object.keys(check.options).length > 0 ? [exact, trial] : [exact]) {
    const [reason] = (await runCheck(each, { thorough: true })).reasons;
    if (reason) return reason;
  }
  return undefined;
}

/** Copies the actual file or, where the baseline is a result of steps or in another format, writes the image. */
export async function replaceBaseline(check: Check): Promise<void> {
  const { actual, reference } = check;
  const [from, to] = [actual.source.path, reference.source.path];
  const readAlike = isDeepStrictEqual(actual.steps, reference.steps) && actual.source.frame === reference.source.frame;
  if (readAlike && extensionOf(from) === extensionOf(to) && actual.source.raw === reference.source.raw) {
    const stamp = await stampOf(from);
    const objection = await objectionTo(check, from);
    if (objection) throw new UserError('invalid', objection);
    return copyAtomically(from, to, stamp);
  }
  if (reference.steps.length > 0 || reference.source.frame !== undefined) {
    throw new UserError('invalid', `The baseline is computed from ${to}, so there is no file to replace.`);
  }
  await inTemporaryFolder(async (folder) => {
    const candidate = join(folder, basename(to));
    const format = { to: containerNamed(to) ? undefined : reference.source.raw?.replace(/:\d+x\d+/i, '') };
    await withEvaluator({ backend: 'cpu' }, async (evaluator) => {
      const [first, recipeAt] = [await evaluator.evaluate(actual), await frameRecipes(evaluator, actual)];
      const count = framesOf(actual.source, first);
      await writeImage(evaluator.compute, first, candidate, format, {
        count,
        at: (owner, frame) => evaluator.on(owner).evaluate(recipeAt(frame)),
      });
    });
    const objection = await objectionTo(check, candidate);
    if (objection) throw new UserError('invalid', `${to} cannot hold the result exactly. ${objection}`);
    await copyAtomically(candidate, to);
  });
}

export async function deleteBaseline(path: string): Promise<void> {
  await unlink(path).catch((error) => Promise.reject(fileError(error, path, 'written')));
}

export type Guard = (check: Check, change: 'replace' | 'delete') => Promise<string>;

/** Gives a function that says where a baseline really lies, and throws unless it is ours to change. */
export async function guardFor({ checks, root, suite }: Plan, within: string = root): Promise<Guard> {
  const allowed = await destinationOf(within);
  const inputs = new Set<string>();
  const users = new Map<string, number>();
  for (const check of checks) {
    const [place = '', ...places] = await Promise.all(filesOf(check).map(destinationOf));
    users.set(place, (users.get(place) ?? 0) + 1);
    for (const input of places) inputs.add(input);
  }
  return async ({ reference }, change) => {
    const { path } = reference.source;
    const place = await destinationOf(path);
    const inside = relative(allowed, place);
    if (inside.split(sep)[0] === '..' || isAbsolute(inside)) {
      throw new UserError(
        'invalid',
        `${path} leads outside ${within}; approve --within names another folder to write in.`,
      );
    }
    if (suite && !hasImageExtension(place))
      throw new UserError('invalid', `${path} has no image extension, so a suite may not change it.`);
    if (inputs.has(place)) throw new UserError('invalid', `${path} is also the input of a check.`);
    if (change === 'delete' && (users.get(place) !== 1 || reference.steps.length > 0)) {
      throw new UserError('invalid', `${path} serves as more than this check's baseline, so it stays.`);
    }
    return place;
  };
}
