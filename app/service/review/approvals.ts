// Changes baselines, and keeps the old ones so that it can take that back.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { copyAtomically, deleteBaseline, type Guard, guardFor, replaceBaseline } from '../../checks/suite/baselines.ts';
import { exists } from '../../checks/suite/listing.ts';
import type { Plan } from '../../checks/suite/plan.ts';
import { type Check, fileOf } from '../../model/checks/results.ts';
import type { Approval } from '../../model/checks/review.ts';
import { problemOf, UserError } from '../../model/errors.ts';
import { stampOf } from '../../system/files.ts';

interface Undo extends Approval {
  /** A copy of the old baseline, if there was one. */
  backup: string | undefined;
  /** Of the baseline as the approval left it. */
  stamp: string;
}

/** Its caller makes one change at a time. */
export class Approvals {
  /** Further folders in which the user lets baselines be changed. */
  readonly allowed = new Set<string>();
  readonly #undos: Undo[] = [];
  #backups: string | undefined;

  /** Those that can be undone, the latest last. */
  get list(): Approval[] {
    return this.#undos.map(({ name, baseline }) => ({ name, baseline }));
  }

  /** The baseline of a missing check is deleted, but only with `prune`. */
  async approve(plan: Plan, check: Check, prune: boolean, confirmUnchanged: () => Promise<void>): Promise<void> {
    await confirmUnchanged();
    const [actual, baseline] = [fileOf(check.actual), fileOf(check.reference)];
    const missing = !(await exists(actual));
    if (missing && !prune) {
      throw new UserError('missing-file', `${actual} does not exist, so its baseline can only be deleted.`, {
        path: actual,
      });
    }
    const { sharers } = await this.#guard(plan, check, missing ? 'delete' : 'replace');
    const backup = (await stampOf(baseline)) === 'absent' ? undefined : await this.#backUp(baseline);
    // Guarding a large suite takes a while.
    await confirmUnchanged();
    // The new baseline is tried in a temporary folder, which the client's own sources would refuse.
    await (missing ? deleteBaseline(baseline) : replaceBaseline(check, { sharers }));
    this.#undos.push({ name: check.name, baseline, backup, stamp: await stampOf(baseline) });
  }

  /** It gives up on a baseline that has changed since, but can be tried again after any other failure. */
  async undo(): Promise<void> {
    const last = this.#undos.at(-1);
    if (!last) return;
    const { baseline: path, backup, stamp } = last;
    if (stamp !== (await stampOf(path))) {
      this.#undos.pop();
      const text = `${path} has changed since it was approved, so it stays as it is.`;
      throw new UserError('changed-since-approval', text, { path });
    }
    await (backup ? copyAtomically(backup, path) : deleteBaseline(path));
    this.#undos.pop();
    const earlier = this.#undos.findLast(({ baseline }) => baseline === path);
    if (earlier) earlier.stamp = await stampOf(path);
  }

  /** Forgets the old baselines. */
  async close(): Promise<void> {
    this.#undos.length = 0;
    if (this.#backups) await rm(this.#backups, { recursive: true, force: true });
  }

  async #guard(plan: Plan, ...change: Parameters<Guard>): ReturnType<Guard> {
    try {
      return await (await guardFor(plan))(...change);
    } catch (error) {
      const remedy = problemOf(error).remedies.find((each) => each.kind === 'approve-within');
      if (!remedy || !this.allowed.has(remedy.folder)) throw error;
      return (await guardFor(plan, remedy.folder))(...change);
    }
  }

  async #backUp(path: string): Promise<string> {
    this.#backups ??= await mkdtemp(join(tmpdir(), 'planescope-undo-'));
    const backup = join(this.#backups, String(this.#undos.length));
    await copyAtomically(path, backup);
    return backup;
  }
}
