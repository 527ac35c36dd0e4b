import { resolve } from 'node:path';
import type { Check, CheckResult } from '../../model/checks/results.ts';
import { messageOf, UserError } from '../../model/errors.ts';
import { deleteBaseline, guardFor, replaceBaseline } from './baselines.ts';
import { exists } from './listing.ts';
import type { Plan } from './plan.ts';
import { inBoundedMemory, type RunOptions, runChecks } from './run.ts';

export interface ApproveOptions extends Pick<RunOptions, 'onResult'> {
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
  refused: { name: string; reason: string }[];
}

function named(checks: readonly Check[], names: readonly string[]): Check[] {
  const byName = new Map(checks.map((check) => [check.name, check]));
  const find = (name: string): Check => {
    const check = byName.get(name) ?? checks.find(({ actual }) => actual.source.path === resolve(name));
    if (!check) throw new UserError('invalid', `There is no check named ${name}.`);
    return check;
  };
  return [...new Set(names.map(find))];
}

/** One baseline that cannot be changed does not hold up the others. */
export async function approve(
  plan: Plan,
  { names = [], prune, within, onResult }: ApproveOptions = {},
): Promise<Approval> {
  const results = await runChecks(names.length > 0 ? named(plan.checks, names) : plan.checks, { onResult });
  const guard = await guardFor(plan, within && resolve(within));
  const approval: Approval = { approved: [], deleted: [], kept: [], refused: [] };
  const attempt = (name: string, work: () => Promise<unknown>): Promise<unknown> =>
    work().catch((error) => approval.refused.push({ name, reason: messageOf(error) }));

  // Deleting comes first: where letter case does not count, a file's new name is its old one.
  for (const result of results.filter(({ status }) => status === 'missing')) {
    const { name, reference } = result;
    await attempt(name, async () => {
      if (!prune || !(await exists(reference.source.path))) return approval.kept.push(name);
      await guard(result, 'delete');
      await deleteBaseline(reference.source.path);
      return approval.deleted.push(name);
    });
  }

  const claims = new Map<string, CheckResult[]>();
  for (const result of results) {
    if (result.status === 'missing' || (result.status === 'passed' && names.length === 0)) continue;
    await attempt(result.name, async () => {
      const place = await guard(result, 'replace');
      claims.set(place, [...(claims.get(place) ?? []), result]);
    });
  }
  await inBoundedMemory([...claims], async ([place, claimants]) => {
    const contested = new Set(claimants.map(({ actual }) => actual.source.path)).size > 1;
    for (const check of claimants) {
      await attempt(check.name, async () => {
        if (contested)
          throw new UserError('invalid', `Several files would replace ${place}; name the check to approve.`);
        await replaceBaseline(check);
        approval.approved.push(check.name);
      });
    }
  });
  approval.approved.sort();
  return approval;
}
