// What the Review workspace asks of the service.

import * as z from 'zod';
import type { Problem } from '../errors.ts';
import { sourceSchema } from '../source.ts';
import type { Check, CheckResult } from './results.ts';
import { compareOptionsSchema, comparisonSchema } from './tolerance.ts';

const place = z.strictObject({ path: z.string().min(1) });
type Place = z.infer<typeof place>;
const name = z.string().min(1);

/** A suite file, or two folders. */
export const targetSchema = z.union([
  z.strictObject({ suite: place }),
  z.strictObject({
    actual: place,
    baseline: place,
    raw: z.string().optional(),
    referenceRaw: z.string().optional(),
    frame: z.int().min(0).optional(),
    layer: sourceSchema.shape.layer,
    axes: sourceSchema.shape.axes,
    mask: sourceSchema.optional(),
    options: compareOptionsSchema.optional(),
  }),
]);
export type Target = z.infer<typeof targetSchema>;

export function mapPlaces(target: Target, change: (path: string) => string): Target {
  const moved = <Each extends Place>(each: Each): Each => ({ ...each, path: change(each.path) });
  if ('suite' in target) return { suite: moved(target.suite) };
  const { actual, baseline, mask } = target;
  return { ...target, actual: moved(actual), baseline: moved(baseline), ...(mask && { mask: moved(mask) }) };
}

/** The files and folders that a target names. */
export function placesOf(target: Target): string[] {
  const places = 'suite' in target ? [target.suite] : [target.actual, target.baseline, target.mask];
  return places.flatMap((each) => each?.path ?? []);
}

const focusSchema = z.strictObject({
  target: targetSchema,
  /** Files are looked at only while the review shows. */
  visible: z.boolean(),
  /** The check that runs first. */
  selected: name.optional(),
});
export type Focus = z.infer<typeof focusSchema>;

/** A page numbers its own reviews, so that it can close one whose first answer it never waited for. */
const review = z.int();

export const reviewSchemas = {
  /** Asks for a suite file, or for the two folders in turn. */
  chooseChecks: z.strictObject({ kind: z.enum(['suite', 'folders']) }),
  /** Opens the review, or changes what it follows. Its results arrive as `reviewChanged`. */
  followReview: focusSchema.extend({ review }),
  /** Its approvals can then no longer be undone. */
  closeReview: z.strictObject({ review }),
  stopReview: z.strictObject({ review }),
  /** Goes on after a stop, or else runs every check again. */
  runReview: z.strictObject({ review }),
  /** Replaces the baseline, if the check's stamp is still this. That of a missing check is deleted, with `prune`. */
  approveCheck: z.strictObject({ review, name, stamp: z.string(), prune: z.boolean().default(false) }),
  /** Asks the user whether this review may change baselines in a folder outside its own. */
  allowApprovals: z.strictObject({ review, folder: name }),
  /** Takes back the review's latest approval that has not been taken back. */
  undoApproval: z.strictObject({ review }),
  /** Asks for a suite file, new or old, and adds the comparison to it. With `again`, it is the one last chosen. */
  saveCheck: z.strictObject({ name, comparison: comparisonSchema, again: z.boolean().default(false) }),
};

export interface ListedCheck extends Check {
  /** Changes whenever the check or one of its files does. */
  stamp: string;
}

export interface ReviewEntry {
  check: ListedCheck;
  /** Absent until the files as they now are have been checked. */
  result?: CheckResult | undefined;
}

export interface Approval {
  name: string;
  baseline: string;
}

export interface ReviewChange {
  /** Only those that are new or have changed. */
  entries: ReviewEntry[];
  removed: string[];
  /** Why the suite or the folders cannot be listed. */
  problem: Problem | undefined;
  /** The user cancelled the run. */
  stopped: boolean;
  /** Those that can be undone, the latest last. */
  approvals: Approval[];
}

export interface ReviewResults {
  /** `null` if the user cancelled. */
  chooseChecks: Target | null;
  allowApprovals: boolean;
  /** The suite's path, or `null` if the user cancelled. */
  saveCheck: string | null;
}
