// The checks of the open suite or folders, and how far each has got. None of it is saved: files decide it.
import { create } from 'zustand';
import { type CheckResult, type Status, worstFirst } from '../../app/model/checks/results.ts';
import type { Approval, ReviewChange, ReviewEntry } from '../../app/model/checks/review.ts';
import type { Problem } from '../../app/model/errors.ts';

export interface Entry extends ReviewEntry {
  /** An outdated result, which only keeps the entry in its place meanwhile. */
  previous?: CheckResult | undefined;
}

export interface Checks {
  /** The number by which the service knows the review. */
  review: number;
  /** Worst first. */
  entries: Entry[];
  /** Why the suite or the folders cannot be listed. */
  problem?: Problem | undefined;
  /** The user cancelled the run. */
  stopped: boolean;
  /** Those that can be undone, the latest last, each with what was then the latest step of the document's history. */
  approvals: (Approval & { lastEdit: unknown })[];
  /** A baseline is being written. */
  writing: boolean;
}

export const NO_CHECKS: Checks = { review: 0, entries: [], stopped: false, approvals: [], writing: false };

export const useChecks = create<Checks>()(() => NO_CHECKS);

export const needsReview = ({ result }: Entry): boolean => result !== undefined && result.status !== 'passed';
export const entryNamed = ({ entries }: Checks, name: string | undefined): Entry | undefined =>
  entries.find(({ check }) => check.name === name);

export function countOf(entries: readonly Entry[], status: Status | undefined): number {
  return entries.filter(({ result }) => result?.status === status).length;
}

/** What needs attention, then what has yet to be checked, then what passed. A tolerated error may outweigh a failure. */
function inReviewOrder(a: Entry, b: Entry): number {
  const [ours, theirs] = [a.result ?? a.previous, b.result ?? b.previous];
  const group = (result: CheckResult | undefined): number => (!result ? 1 : result.status === 'passed' ? 2 : 0);
  return (
    group(ours) - group(theirs) || (ours && theirs ? worstFirst(ours, theirs) : a.check.name < b.check.name ? -1 : 1)
  );
}

export const isRunning = ({ entries, stopped }: Checks): boolean => !stopped && countOf(entries, undefined) > 0;

/** Entries that the change does not name stay the same objects, so their rows are not drawn again. */
export function withChange(checks: Checks, change: ReviewChange, lastEdit: unknown): Checks {
  const entries = new Map(checks.entries.map((entry) => [entry.check.name, entry]));
  for (const name of change.removed) entries.delete(name);
  for (const entry of change.entries) {
    const known = entries.get(entry.check.name);
    entries.set(entry.check.name, entry.result ? entry : { ...entry, previous: known?.result ?? known?.previous });
  }
  return {
    ...checks,
    entries: [...entries.values()].sort(inReviewOrder),
    problem: change.problem,
    stopped: change.stopped,
    approvals: change.approvals.map((approval, index) => checks.approvals[index] ?? { ...approval, lastEdit }),
  };
}
