// Runs the checks of a suite or two folders, and runs again those whose files change.
import pLimit from 'p-limit';
import { type Plan, planChecks } from '../../checks/suite/plan.ts';
import { inBoundedMemory, runCheck } from '../../checks/suite/run.ts';
import { type Check, fileOf } from '../../model/checks/results.ts';
import type { Focus, ListedCheck, ReviewChange, ReviewEntry } from '../../model/checks/review.ts';
import { type Problem, problemOf, UserError } from '../../model/errors.ts';
import type { Priority } from '../../model/queries.ts';
import { sourcesOf } from '../../model/recipe.ts';
import type { Source } from '../../model/source.ts';
import type { Sources } from '../../sources/index.ts';
import { Approvals } from './approvals.ts';

/** Listing is repeated to notice changes. A large suite waits longer, so that it never takes much of the time. */
const POLL = { leastMs: 700, perListingMs: 4 };
const REPORT_MS = 100;

/** The client that a review belongs to. */
export interface Reviewer {
  sources: Sources;
  /** Lets the client read the sources, and gives their versions. */
  admit(sources: readonly Source[]): Promise<string[]>;
  showFailure(error: unknown): void;
}

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export class Review {
  readonly #closing = new AbortController();
  /** Listings and changes of baselines. */
  readonly #inTurn = pLimit(1);
  readonly #approvals = new Approvals();
  #focus: Focus | undefined;
  #plan: Plan | undefined;
  #problem: Problem | undefined;
  /** An entry is replaced, never changed, so work on one can tell whether it is still wanted. */
  readonly #entries = new Map<string, ReviewEntry>();
  readonly #urgent = new WeakMap<ReviewEntry, Promise<void>>();
  /** The names of the entries that have changed or gone since the last report. */
  readonly #unreported = new Set<string>();
  #run: AbortController | undefined;
  #stopped = false;
  #pollTimer: NodeJS.Timeout | undefined;
  #reportTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly client: Reviewer,
    private readonly onChange: (change: ReviewChange) => void,
  ) {}

  follow(focus: Focus): void {
    const before = this.#focus;
    const isNew = !isSame(before?.target, focus.target);
    this.#focus = focus;
    if (isNew) this.#stopped = false;
    if (isNew || focus.visible !== before?.visible) this.#poll();
    else void this.#checkNow(focus.selected);
  }

  stop(): void {
    this.#endRun();
    this.#stopped = true;
    this.#report();
  }

  /** Goes on after a stop, or else starts afresh. */
  run(): void {
    if (!this.#stopped) {
      this.#endRun();
      for (const [name, { check }] of this.#entries) this.#set(name, { check });
    }
    this.#stopped = false;
    this.#report();
    this.#poll();
  }

  /** `stamp` is that of the check as the user saw it, and nothing else is approved. */
  approve(name: string, stamp: string, prune: boolean): Promise<void> {
    return this.#changeBaseline(
      () => name,
      async () => {
        const [plan, entry] = [this.#plan, this.#entries.get(name)];
        if (!plan || !entry) throw new UserError('no-check', `There is no check named ${name}.`, { name });
        const { stamp: _, ...check } = entry.check;
        await this.#approvals.approve(plan, check, prune, async () => {
          if (entry.result && stamp === (await this.#stamped(check)).stamp) return;
          const text = `The files of ${name} have changed since they were checked.`;
          throw new UserError('changed-file', text, { path: fileOf(check.actual) });
        });
      },
    );
  }

  /** Baselines may then be changed in this folder too, though it lies outside the review's own. */
  allow(folder: string): void {
    this.#approvals.allowed.add(folder);
  }

  undo(): Promise<void> {
    return this.#changeBaseline(
      () => this.#approvals.list.at(-1)?.name,
      () => this.#approvals.undo(),
    );
  }

  /** A baseline that is being written is finished first. */
  close(): Promise<void> {
    this.#closing.abort();
    this.#endRun();
    clearTimeout(this.#pollTimer);
    return this.#inTurn(() => this.#approvals.close());
  }

  /** Whether or not the change succeeds, the files are reported as they then are. */
  #changeBaseline(nameOf: () => string | undefined, change: () => Promise<void>): Promise<void> {
    return this.#inTurn(async () => {
      const name = nameOf();
      try {
        await change();
      } finally {
        await this.#list();
        await this.#checkNow(name);
        this.#report();
        this.#poll();
      }
    });
  }

  /** Looks at the files now, and from then on for as long as the review shows. */
  #poll(): void {
    void this.#inTurn(async () => {
      clearTimeout(this.#pollTimer);
      if (!this.#focus?.visible) return;
      const began = performance.now();
      if (await this.#list()) this.#report();
      if (this.#closing.signal.aborted) return;
      const pause = Math.max(POLL.leastMs, POLL.perListingMs * (performance.now() - began));
      this.#pollTimer = setTimeout(() => this.#poll(), pause);
      void this.#checkNow(this.#focus.selected);
      void this.#runOutstanding();
    });
  }

  async #stamped(check: Check): Promise<ListedCheck> {
    const sources = [check.actual, check.reference, check.mask].flatMap((recipe) => (recipe ? sourcesOf(recipe) : []));
    return { ...check, stamp: JSON.stringify([await this.client.admit(sources), check]) };
  }

  /** Says whether anything has changed. */
  async #list(): Promise<boolean> {
    const target = this.#focus?.target;
    if (!target || this.#closing.signal.aborted) return false;
    let [plan, checks, problem]: [Plan | undefined, ListedCheck[], Problem | undefined] = [undefined, [], undefined];
    try {
      plan = await planChecks(target);
      checks = await Promise.all(plan.checks.map((check) => this.#stamped(check)));
    } catch (error) {
      problem = problemOf(error);
    }
    if (!isSame(target, this.#focus?.target)) return false;

    const names = new Set(checks.map(({ name }) => name));
    const gone = [...this.#entries.keys()].filter((name) => !names.has(name));
    const changed = checks.filter(({ name, stamp }) => this.#entries.get(name)?.check.stamp !== stamp);
    const isNews = gone.length + changed.length > 0 || !isSame(problem, this.#problem);
    for (const name of gone) this.#set(name, undefined);
    for (const check of changed) this.#set(check.name, { check });
    [this.#plan, this.#problem] = [plan, problem];
    return isNews;
  }

  async #runOutstanding(): Promise<void> {
    if (this.#run || this.#stopped) return;
    const outstanding = [...this.#entries.values()].filter(({ result }) => !result);
    if (outstanding.length === 0) return;
    this.#run = new AbortController();
    const { signal } = this.#run;
    await inBoundedMemory(outstanding, (entry) => this.#urgent.get(entry) ?? this.#check(entry, signal, 'background'));
    if (signal.aborted) return;
    this.#run = undefined;
    this.#report();
  }

  #endRun(): void {
    this.#run?.abort();
    this.#run = undefined;
  }

  /** Ahead of all that wait, and even after a stop. */
  async #checkNow(name: string | undefined): Promise<void> {
    const entry = name === undefined ? undefined : this.#entries.get(name);
    if (!entry || entry.result) return;
    const checking = this.#urgent.get(entry) ?? this.#check(entry, this.#closing.signal, 'normal');
    this.#urgent.set(entry, checking);
    await checking;
    this.#report();
  }

  async #check(entry: ReviewEntry, signal: AbortSignal, priority: Priority): Promise<void> {
    const { stamp: _, ...check } = entry.check;
    const isWanted = (): boolean => !signal.aborted && this.#entries.get(check.name) === entry;
    if (!isWanted()) return;
    try {
      const result = await runCheck(check, { signal, priority, sources: this.client.sources });
      if (!isWanted()) return;
      this.#set(check.name, { ...entry, result });
      this.#reportTimer ??= setTimeout(() => this.#report(), REPORT_MS);
    } catch (error) {
      // A check reports its own faults, so this one is the machine's, and would only repeat itself.
      if (signal.aborted) return;
      this.client.showFailure(error);
      this.stop();
    }
  }

  #set(name: string, entry: ReviewEntry | undefined): void {
    if (entry) this.#entries.set(name, entry);
    else this.#entries.delete(name);
    this.#unreported.add(name);
  }

  #report(): void {
    clearTimeout(this.#reportTimer);
    this.#reportTimer = undefined;
    if (this.#closing.signal.aborted) return;
    const names = [...this.#unreported];
    this.#unreported.clear();
    this.onChange({
      entries: names.flatMap((name) => this.#entries.get(name) ?? []),
      removed: names.filter((name) => !this.#entries.has(name)),
      problem: this.#problem,
      stopped: this.#stopped,
      approvals: this.#approvals.list,
    });
  }
}
