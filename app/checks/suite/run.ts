// Runs checks, always on the CPU, so that a recipe gives the same samples on every machine.

import pLimit from 'p-limit';
import { type Evaluator, type EvaluatorOptions, withEvaluator } from '../../engine/evaluator.ts';
import { type Check, type CheckResult, fileOf } from '../../model/checks/results.ts';
import { SEVERITY } from '../../model/checks/verdict.ts';
import { problemOf } from '../../model/errors.ts';
import type { Recipe } from '../../model/recipe.ts';
import { addon, threadCount } from '../../runtime/addon.ts';
import { type Compute, together } from '../../runtime/compute.ts';
import { memoryBudget } from '../../runtime/memory.ts';
import { Sources } from '../../sources/index.ts';
import { compare, openOperands } from '../compare.ts';
import type { Judged } from '../frame.ts';
import { exists } from './listing.ts';
import { passesWithoutDecoding, twinLoader } from './twins.ts';

/** The images of a check that did not pass, as far as there are any. */
export type Evidence = Partial<Judged>;

export type RunSettings = Pick<EvaluatorOptions, 'sources' | 'signal' | 'priority'>;

export const onCpu = <T>(
  { sources, signal, priority }: RunSettings,
  work: (evaluator: Evaluator) => Promise<T>,
): Promise<T> =>
  withEvaluator(
    { backend: 'cpu', signal, priority, readsPipes: false, guessesKinds: false, ...(sources && { sources }) },
    work,
  );

export interface RunOptions extends RunSettings {
  explain?: boolean | undefined;
  /** Decodes byte-equal files too, which proves that they can be read. */
  thorough?: boolean;
  /** Called while the images are still in memory. */
  onEvidence?: ((compute: Compute, check: Check, evidence: Evidence) => Promise<void>) | undefined;
  onResult?: ((result: CheckResult) => void) | undefined;
}

type Finding = Pick<CheckResult, 'status' | 'reasons' | 'severity' | 'verdict' | 'problem'> & { evidence?: Evidence };

async function examine(
  evaluator: Evaluator,
  check: Check,
  { explain, thorough, onEvidence }: RunOptions,
): Promise<Finding> {
  const [actual, baseline] = [fileOf(check.actual), fileOf(check.reference)];
  const [hasActual, hasBaseline] = await together([exists(actual), exists(baseline)]);
  if (hasActual && hasBaseline) {
    const twins = await evaluator.sources.haveSameBytes(check.actual.source, check.reference.source).catch(() => false);
    if (twins && !thorough && (await passesWithoutDecoding(evaluator, check)))
      return { status: 'passed', reasons: [], severity: 0 };
    const load = twins ? await twinLoader(evaluator, check) : (recipe: Recipe) => evaluator.evaluate(recipe);
    const operands = await openOperands(check, load);
    const evidence = await compare(evaluator, operands, check.options, { explain: explain && 'failures' });
    const { verdict } = evidence;
    return {
      status: verdict.pass ? 'passed' : 'failed',
      reasons: verdict.reasons,
      severity: verdict.severity,
      verdict,
      evidence,
    };
  }
  const side = hasActual ? 'actual' : 'reference';
  const lone = onEvidence && (await evaluator.evaluate(check[side]).catch(() => undefined));
  const absence = { severity: SEVERITY.absent, evidence: lone ? { [side]: lone } : {} };
  return hasActual
    ? { status: 'new', reasons: [`There is no baseline ${baseline} yet.`], ...absence }
    : { status: 'missing', reasons: [`${actual} does not exist.`], ...absence };
}

/** A file that cannot be read fails its own check, and no other. */
export function runCheck(check: Check, options: RunOptions = {}): Promise<CheckResult> {
  const began = performance.now();
  return onCpu(options, async (evaluator) => {
    const { evidence, ...finding } = await examine(evaluator, check, options).catch((error): Finding => {
      const problem = problemOf(error);
      return { status: 'failed', reasons: [problem.text], severity: SEVERITY.unreadable, problem };
    });
    options.signal?.throwIfAborted();
    if (evidence && finding.status !== 'passed') await options.onEvidence?.(evaluator.compute, check, evidence);
    return { ...check, ...finding, ms: Math.round(performance.now() - began) };
  });
}

/** Maps on all cores. While images fill a quarter of the memory, no more work starts. */
export async function inBoundedMemory<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const budget = memoryBudget() / 4;
  const running = new Set<Promise<unknown>>();
  // Starting with one shows how large the images are before many are open.
  const limit = pLimit(1);
  let failure: { error: unknown } | undefined;
  return limit.map(items, async (item) => {
    while (running.size > 0 && addon.memoryInUse().host > budget) await Promise.race(running);
    if (failure) throw failure.error;
    const result = work(item);
    const ended: Promise<unknown> = result.catch((error) => (failure ??= { error })).then(() => running.delete(ended));
    running.add(ended);
    await ended;
    limit.concurrency = Math.min(limit.concurrency + 1, 2 * threadCount);
    return result;
  });
}

export async function runChecks(checks: readonly Check[], options: RunOptions = {}): Promise<CheckResult[]> {
  const { sources = new Sources(undefined, { guessesKinds: false }) } = options;
  try {
    return await inBoundedMemory(checks, async (check) => {
      options.signal?.throwIfAborted();
      const result = await runCheck(check, { ...options, sources });
      options.onResult?.(result);
      return result;
    });
  } finally {
    if (!options.sources) await sources.close();
  }
}
