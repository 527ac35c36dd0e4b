// The checks of the open suite or folders, and how far each has got. None of it is saved: files decide it.
import { create } from 'zustand';
import { type CheckResult, type Status, worstFirst } from '../../app/model/checks/results.ts';
import type { ListedCheck } from '../../app/model/checks/review.ts';

export interface Entry {
  check: ListedCheck;
  /** Absent until the files as they now are have been checked. */
  result?: CheckResult | undefined;
  /** An outdated result, which only keeps the entry in its place meanwhile. */
  previous?: CheckResult | undefined;
}

export interface Approval {
  name: string;
  baseline: string;
  /** The latest step of the document's undo history at the time. */
  lastEdit: unknown;
}

export interface Checks {
  /** Worst first. */
  entries: Entry[];
  /** Why the suite or the folders cannot be listed. */
  error?: string | undefined;
  /** The user cancelled the run. */
  stopped: boolean;
  /** The checks whose approval can be undone, the latest last. */
  approvals: Approval[];
  /** A baseline is being written. */
  writing: boolean;
}

export const useChecks = create<Checks>()(() => ({ entries: [], stopped: false, approvals: [], writing: false }));

export const needsReview = ({ result }: Entry): boolean => result !== undefined && result.status !== 'passed';
export const entryNamed = ({ entries }: Checks, name: string | undefined): Entry | undefined =>
  entries.find(({ check }) => check.name === name);

export function countOf(entries: readonly Entry[], status: Status | undefined): number {
  return entries.filter(({ result }) => result?.status === status).length;
}

/** What needs attention, then what has yet to be checked, then what passed. A tolerated error may outweigh a failure. */
export function inReviewOrder(a: Entry, b: Entry): number {
  const [ours, theirs] = [a.result ?? a.previous, b.result ?? b.previous];
  const group = (result: CheckResult | undefined): number => (!result ? 1 : result.status === 'passed' ? 2 : 0);
  return group(ours) - group(theirs) || (ours && theirs ? worstFirst(ours, theirs) : 0);
}
