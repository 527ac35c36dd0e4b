// The host's side of the Review workspace.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { copyAtomically, deleteBaseline, guardFor, replaceBaseline } from '../checks/suite/baselines.ts';
import { exists } from '../checks/suite/listing.ts';
import { type Plan, planChecks } from '../checks/suite/plan.ts';
import { runCheck } from '../checks/suite/run.ts';
import { type Check, type CheckResult, filesOf } from '../model/checks/results.ts';
import { CHANGED_SINCE_APPROVAL, type ListedCheck, type Target } from '../model/checks/review.ts';
import { UserError } from '../model/errors.ts';
import { stampOf } from '../system/files.ts';

interface Undo {
  check: Check;
  /** A copy of the old baseline, if there was one. */
  backup: string | undefined;
  /** Of the baseline as the approval left it. */
  stamp: string;
}

async function stampOfCheck(check: Check): Promise<string> {
  return JSON.stringify([await Promise.all(filesOf(check).map(stampOf)), check]);
}

export class Review {
  private plan: Plan | undefined;
  /** The stamp of each check's actual file when it was last run. */
  private readonly seen = new Map<string, string>();
  private readonly undos: Undo[] = [];
  private backups: string | undefined;
  private changing: Promise<unknown> = Promise.resolve();

  async list(target: Target): Promise<ListedCheck[]> {
    const plan = await planChecks(target);
    this.plan = plan;
    return Promise.all(plan.checks.map(async (check) => ({ ...check, stamp: await stampOfCheck(check) })));
  }

  async run(name: string, signal?: AbortSignal): Promise<CheckResult> {
    const { check } = this.find(name);
    const stamp = await stampOf(check.actual.source.path);
    const result = await runCheck(check, { signal });
    this.seen.set(name, stamp);
    return result;
  }

  /** Approves only the file that the user saw. */
  approve(name: string, prune: boolean): Promise<CheckResult | null> {
    return this.inTurn(async () => {
      const { plan, check } = this.find(name);
      const [actual, baseline] = [check.actual.source.path, check.reference.source.path];
      if (this.seen.get(name) !== (await stampOf(actual)))
        throw new UserError('invalid', `${actual} has changed since it was checked.`);
      const missing = !(await exists(actual));
      if (missing && !prune)
        throw new UserError('invalid', `${actual} does not exist, so its baseline can only be deleted.`);
      const { sharers } = await (await guardFor(plan))(check, missing ? 'delete' : 'replace');
      const backup = (await stampOf(baseline)) === 'absent' ? undefined : await this.backUp(baseline);
      await (missing ? deleteBaseline(baseline) : replaceBaseline(check, { sharers }));
      this.undos.push({ check, backup, stamp: await stampOf(baseline) });
      return missing ? null : runCheck(check);
    });
  }

  undo(): Promise<CheckResult | null> {
    return this.inTurn(async () => {
      const last = this.undos.at(-1);
      if (!last) return null;
      const { path } = last.check.reference.source;
      if (last.stamp !== (await stampOf(path))) {
        this.undos.pop();
        throw new UserError('invalid', `${path} ${CHANGED_SINCE_APPROVAL}, so it stays as it is.`);
      }
      await (last.backup ? copyAtomically(last.backup, path) : deleteBaseline(path));
      this.undos.pop();
      const earlier = this.undos.findLast(({ check }) => check.reference.source.path === path);
      if (earlier) earlier.stamp = await stampOf(path);
      return runCheck(last.check);
    });
  }

  /** Forgets the old baselines. */
  close(): void {
    if (this.backups) rmSync(this.backups, { recursive: true, force: true });
  }

  private find(name: string): { plan: Plan; check: Check } {
    const { plan } = this;
    const check = plan?.checks.find((each) => each.name === name);
    if (!plan || !check) throw new UserError('invalid', `There is no check named ${name}.`);
    return { plan, check };
  }

  private async backUp(path: string): Promise<string> {
    this.backups ??= mkdtempSync(join(tmpdir(), 'planescope-undo-'));
    const backup = join(this.backups, String(this.undos.length));
    await copyAtomically(path, backup);
    return backup;
  }

  private inTurn<T>(change: () => Promise<T>): Promise<T> {
    const done = this.changing.then(change);
    this.changing = done.catch(() => {});
    return done;
  }
}
