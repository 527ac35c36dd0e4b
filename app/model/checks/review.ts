// What the Review workspace asks of its host.
import * as z from 'zod';
import type { Check, CheckResult } from './results.ts';
import { compareOptionsSchema, comparisonSchema } from './tolerance.ts';

const place = z.strictObject({ path: z.string().min(1) });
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
    mask: place.optional(),
    options: compareOptionsSchema.optional(),
  }),
]);
export type Target = z.infer<typeof targetSchema>;

export const reviewSchemas = {
  /** Asks for a suite file, or for the two folders in turn. */
  chooseChecks: z.strictObject({ kind: z.enum(['suite', 'folders']) }),
  /** Reads the suite or the folders afresh. The other calls go by the latest list. */
  listChecks: z.strictObject({ target: targetSchema }),
  runCheck: z.strictObject({ name }),
  /** Replaces the baseline. That of a missing check is deleted, but only with `prune`. */
  approveCheck: z.strictObject({ name, prune: z.boolean().default(false) }),
  /** Takes back the latest approval that has not been taken back. */
  undoApproval: z.strictObject({}),
  /** Asks for a suite file, new or old, and adds the comparison to it. */
  saveCheck: z.strictObject({ name, comparison: comparisonSchema }),
};

/** In the message of an undo that is refused for good. */
export const CHANGED_SINCE_APPROVAL = 'has changed since it was approved';

export interface ListedCheck extends Check {
  /** Changes whenever one of the check's files does. */
  stamp: string;
}

export interface ReviewResults {
  /** `null` if the user cancelled. */
  chooseChecks: Target | null;
  listChecks: ListedCheck[];
  runCheck: CheckResult;
  /** The check, run again. It is `null` once pruned. */
  approveCheck: CheckResult | null;
  /** The check, run again. It is `null` if there was nothing to undo. */
  undoApproval: CheckResult | null;
  /** The suite's path, or `null` if the user cancelled. */
  saveCheck: string | null;
}
