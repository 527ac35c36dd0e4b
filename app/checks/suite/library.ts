// `check` and `approve` as the library offers them. Their code loads on first use.
import { withAdvice } from '../../model/advice.ts';
import {
  type CheckResult,
  namesByStatus,
  type Status,
  type WordedResult,
  wordedResult,
} from '../../model/checks/results.ts';
import { targetSchema } from '../../model/checks/review.ts';
import { type CompareOptions, compareOptionsSchema } from '../../model/checks/tolerance.ts';
import { parse } from '../../model/errors.ts';
import type { Approval, ApproveOptions } from './approve.ts';
import type { Plan } from './plan.ts';
import type { RunOptions } from './run.ts';

export interface Folders extends CompareOptions {
  actual: string;
  baseline: string;
  /** The layout of the raw files, such as `nv12:1280x720`. */
  raw?: string;
  /** Compare only this layer of each file. */
  layer?: string;
  /** What the axes of arrays are, such as `nchw`. */
  axes?: string;
}

export interface CheckRun extends Record<Status, string[]> {
  pass: boolean;
  results: WordedResult[];
}

/** The options of a run, less those that only the engine can give. */
type Offered<Options> = Omit<Options, 'onEvidence' | 'onResult' | 'sources' | 'priority'> & {
  onResult?: ((result: WordedResult) => void) | undefined;
};

export interface WordedApproval extends Omit<Approval, 'refused'> {
  refused: { name: string; reason: string }[];
}

const worded = (result: CheckResult): WordedResult => wordedResult(result, withAdvice);

async function planOf(given: string | Folders): Promise<Plan> {
  const { planChecks } = await import('./plan.ts');
  if (typeof given === 'string') return planChecks({ suite: { path: given } });
  const { actual, baseline, raw, layer, axes, ...rest } = given;
  const options = parse(compareOptionsSchema, rest);
  return planChecks(
    parse(targetSchema, { actual: { path: actual }, baseline: { path: baseline }, raw, layer, axes, options }),
  );
}

/** Runs a suite file, or compares two folders. */
export async function check(target: string | Folders, options: Offered<RunOptions> = {}): Promise<CheckRun> {
  const { runChecks } = await import('./run.ts');
  const { checks } = await planOf(target);
  const found = await runChecks(checks, { ...options, onResult: (result) => options.onResult?.(worded(result)) });
  return {
    pass: found.every(({ status }) => status === 'passed'),
    ...namesByStatus(found),
    results: found.map(worded),
  };
}

export async function approve(
  target: string | Folders,
  options: Offered<ApproveOptions> = {},
): Promise<WordedApproval> {
  const { approve: approvePlan } = await import('./approve.ts');
  const onResult = (result: CheckResult): void => options.onResult?.(worded(result));
  const { refused, ...done } = await approvePlan(await planOf(target), { ...options, onResult });
  return { ...done, refused: refused.map(({ name, problem }) => ({ name, reason: withAdvice(problem) })) };
}
