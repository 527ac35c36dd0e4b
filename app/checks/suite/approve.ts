import { resolve } from 'node:path';
import { type Check, type CheckResult, fileOf } from '../../model/checks/results.ts';
import { type Problem, problemOf, UserError } from '../../model/errors.ts';
import { deleteBaseline, guardFor, replaceBaseline } from './baselines.ts';
import { exists } from './listing.ts';
import type { Plan } from './plan.ts';
import { inBoundedMemory, type RunOptions, type RunSettings, runChecks } from './run.ts';

export interface ApproveOptions extends RunSettings, Pick<RunOptions, 'onResult'> {
  /** By default, every check that does not pass. */
  names?: readonly string[] | undefined;
  /** Delete the baselines of missing checks. */
  prune?: boolean | undefined;
  /** The folder that may be written in, instead of the suite's own. */
  within?: string | undefined;
}

/** Names of checks, by what became of their baselines. */
export interface Approval {
  approved: string[];
  deleted: string[];
  /** Missing, but not pruned. */
  kept: string[];
  refused: { name: string; problem: Problem }[];
}

function named(checks: readonly Check[], names: readonly string[]): Check[] {
  const byName = new Map(checks.map((check) => [check.name, check]));
  const find = (name: string): Check => {
    const check = byName.get(name) ?? checks.find(({ actual }) => fileOf(actual) === resolve(name));
    if (!check) throw new UserError('no-check', `There is no check named ${name}.`, { name });
    return check;
  };
  return [...new Set(names.map(find))];
}

/** A run that wrote nothing, or a slip in a path, looks just as if every file had been removed on purpose. */
const nothingFound = (where: string): UserError =>
  new UserError(
    'nothing-found',
    `No actual image was found at ${where}, so no baseline was changed. To delete one all the same, name its check.`,
  );

const frameOf = ({ reference }: Check): number | undefined => reference.source.frame;

/** Whether two checks would put different files into one frame of their baseline. */
const clash = (a: Check, b: Check): boolean =>
  fileOf(a.actual) !== fileOf(b.actual) && (frameOf(a) ?? frameOf(b)) === (frameOf(b) ?? frameOf(a));

/** One baseline that cannot be changed does not hold up the others. */
export async function approve(plan: Plan, options: ApproveOptions = {}): Promise<Approval> {
  const { names = [], prune, within, onResult, sources, ...settings } = options;
  const byName = names.length > 0;
  if (prune && !byName && plan.emptyGroups.length > 0) throw nothingFound(plan.emptyGroups.join(' or '));
  const results = await runChecks(byName ? named(plan.checks, names) : plan.checks, { ...settings, sources, onResult });
  const missing = results.filter(({ status }) => status === 'missing');
  if (!prune && !byName && missing.length === results.length) {
    throw nothingFound(plan.emptyGroups.join(' or ') || fileOf((missing[0] as Check).actual));
  }
  const guard = await guardFor(plan, within && resolve(within));
  const approval: Approval = { approved: [], deleted: [], kept: [], refused: [] };
  const attempt = async (name: string, work: () => Promise<unknown>): Promise<void> => {
    settings.signal?.throwIfAborted();
    await work().catch((error) => approval.refused.push({ name, problem: problemOf(error) }));
  };

  // Deleting comes first: where letter case does not count, a file's new name is its old one.
  for (const result of missing) {
    const { name, actual, reference } = result;
    await attempt(name, async () => {
      if (!prune || !(await exists(fileOf(reference)))) return approval.kept.push(name);
      await guard(result, 'delete');
      if (!byName && plan.singles.has(name)) throw nothingFound(fileOf(actual));
      await deleteBaseline(fileOf(reference));
      return approval.deleted.push(name);
    });
  }

  const claims = new Map<string, { check: CheckResult; sharers: Check[] }[]>();
  for (const check of results) {
    if (check.status === 'missing' || (check.status === 'passed' && !byName)) continue;
    await attempt(check.name, async () => {
      const { place, sharers } = await guard(check, 'replace');
      claims.set(place, [...(claims.get(place) ?? []), { check, sharers }]);
    });
  }
  await inBoundedMemory([...claims], async ([path, claimants]) => {
    const together = new Set(claimants.map(({ check }) => check.name));
    // In order of frame, since a frame can be added only after the one before it.
    for (const { check, sharers } of claimants.sort((a, b) => (frameOf(a.check) ?? -1) - (frameOf(b.check) ?? -1))) {
      await attempt(check.name, async () => {
        if (claimants.some((other) => clash(check, other.check))) {
          const text = `Several files would replace ${path}; name the check to approve.`;
          throw new UserError('protected-baseline', text, { path });
        }
        const others = sharers.filter(({ name }) => !together.has(name));
        await replaceBaseline(check, { ...settings, sharers: others, keepPassing: !byName });
        approval.approved.push(check.name);
      });
    }
  });
  approval.approved.sort();
  return approval;
}
