// `check` and `approve` as the library offers them. Their code loads on first use.
import { type CheckResult, namesByStatus, type Status } from '../../model/checks/results.ts';
import { targetSchema } from '../../model/checks/review.ts';
import { type CompareOptions, compareOptionsSchema } from '../../model/checks/tolerance.ts';
import { parse } from '../../model/errors.ts';
import type { Approval, ApproveOptions } from './approve.ts';
import type { Plan } from './plan.ts';
import type { RunOptions } from './run.ts';

export interface Folders extends CompareOptions {
  actual: string;
  baseline: string;
  /** The layout of the raw files, as a `--raw` value. */
  raw?: string;
}

export interface CheckRun extends Record<Status, string[]> {
  pass: boolean;
  results: CheckResult[];
}

async function planOf(given: string | Folders): Promise<Plan> {
  const { planChecks } = await import('./plan.ts');
  if (typeof given === 'string') return planChecks({ suite: { path: given } });
  const { actual, baseline, raw, ...rest } = given;
  const options = parse(compareOptionsSchema, rest);
  return planChecks(parse(targetSchema, { actual: { path: actual }, baseline: { path: baseline }, raw, options }));
}

/** Runs a suite file, or compares two folders. */
export async function check(target: string | Folders, options: Omit<RunOptions, 'onEvidence'> = {}): Promise<CheckRun> {
  const { runChecks } = await import('./run.ts');
  const results = await runChecks((await planOf(target)).checks, options);
  return { pass: results.every(({ status }) => status === 'passed'), ...namesByStatus(results), results };
}

export async function approve(target: string | Folders, options: ApproveOptions = {}): Promise<Approval> {
  return (await import('./approve.ts')).approve(await planOf(target), options);
}
