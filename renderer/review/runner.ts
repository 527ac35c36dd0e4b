// Runs the checks of the document's suite or folders, and runs again those whose files change.
import pLimit from 'p-limit';
import type { Target } from '../../app/model/checks/review.ts';
import { SEVERITY } from '../../app/model/checks/verdict.ts';
import { messageOf } from '../../app/model/errors.ts';
import { request } from '../host/bridge.ts';
import { useDocument } from '../state/document.ts';
import { type Entry, inReviewOrder, useChecks } from './checks.ts';
import { followResults } from './selection.ts';

const AT_ONCE = Math.min(navigator.hardwareConcurrency, 8);
/** Listing is repeated to notice changes. A large suite waits longer, so that it never takes much of the time. */
const POLL = { leastMs: 700, perListingMs: 4 };
const PUBLISH_MS = 100;

/** Follows one target until it is closed. */
class Runner {
  readonly #target: Target;
  readonly #closed = new AbortController();
  readonly #inTurn = pLimit(1);
  #entries = new Map<string, Entry>();
  #run: AbortController | undefined;
  #pollTimer: number | undefined;
  #publishTimer: number | undefined;

  constructor(target: Target) {
    this.#target = target;
  }

  /** Looks at the files now, and from then on for as long as the Review workspace shows. */
  poll(): Promise<void> {
    return this.#inTurn(async () => {
      clearTimeout(this.#pollTimer);
      if (this.#closed.signal.aborted || useDocument.getState().tab !== 'review') return;
      const began = performance.now();
      await this.#list();
      const pause = Math.max(POLL.leastMs, POLL.perListingMs * (performance.now() - began));
      this.#pollTimer = window.setTimeout(() => this.poll(), pause);
      void this.#runOutstanding();
    });
  }

  stop(): void {
    this.#run?.abort();
    useChecks.setState({ stopped: true });
    this.#publish();
  }

  /** Goes on after a stop, or else starts afresh. */
  restart(): Promise<void> {
    if (!useChecks.getState().stopped) {
      for (const [name, entry] of this.#entries) this.#entries.set(name, outdated(entry, entry.check));
      this.#publish();
    }
    useChecks.setState({ stopped: false });
    return this.poll();
  }

  /** Checks one now, whatever else is waiting, and even after a stop. */
  async runNow(name: string): Promise<void> {
    const entry = this.#entries.get(name);
    if (!entry || entry.result) return;
    await this.#check(entry, this.#closed.signal);
    this.#publish();
  }

  close(): void {
    this.#closed.abort();
    this.#run?.abort();
  }

  async #list(): Promise<void> {
    const { signal } = this.#closed;
    const known = this.#entries;
    try {
      const checks = await request('listChecks', { target: this.#target }, { signal });
      const changed = checks.filter(({ name, stamp }) => known.get(name)?.check.stamp !== stamp);
      if (changed.length === 0 && checks.length === known.size) return;
      const fresh = new Map(changed.map((check) => [check.name, outdated(known.get(check.name), check)]));
      this.#entries = new Map(checks.map(({ name }) => [name, fresh.get(name) ?? (known.get(name) as Entry)]));
      useChecks.setState({ error: undefined });
    } catch (error) {
      if (signal.aborted || useChecks.getState().error === messageOf(error)) return;
      this.#entries = new Map();
      useChecks.setState({ error: messageOf(error) });
    }
    this.#publish();
  }

  async #runOutstanding(): Promise<void> {
    if (this.#run || useChecks.getState().stopped || this.#closed.signal.aborted) return;
    const outstanding = [...this.#entries.values()].filter(({ result }) => !result);
    if (outstanding.length === 0) return;
    this.#run = new AbortController();
    const { signal } = this.#run;
    await pLimit(AT_ONCE).map(outstanding, (entry) => this.#check(entry, signal));
    this.#run = undefined;
    this.#publish();
  }

  async #check(entry: Entry, signal: AbortSignal): Promise<void> {
    const { check } = entry;
    // A later listing or run replaces the entry, and then this result would be of other files.
    const isWanted = (): boolean => !signal.aborted && this.#entries.get(check.name) === entry;
    if (!isWanted()) return;
    const result = await request('runCheck', { name: check.name }, { signal }).catch((error) => ({
      ...check,
      status: 'failed' as const,
      reasons: [messageOf(error)],
      severity: SEVERITY.unreadable,
      ms: 0,
    }));
    if (!isWanted()) return;
    this.#entries.set(check.name, { check, result });
    this.#publishTimer ??= window.setTimeout(() => this.#publish(), PUBLISH_MS);
  }

  #publish(): void {
    clearTimeout(this.#publishTimer);
    this.#publishTimer = undefined;
    if (this.#closed.signal.aborted) return;
    useChecks.setState({ entries: [...this.#entries.values()].sort(inReviewOrder) });
    followResults();
  }
}

function outdated(entry: Entry | undefined, check: Entry['check']): Entry {
  return { check, previous: entry?.result ?? entry?.previous };
}

let runner: Runner | undefined;
export const currentRunner = (): Runner | undefined => runner;

/** The document names the target, so opening, undo and a restart all start a run in the same way. */
export function followTarget(): void {
  let followed: string | undefined;
  useDocument.subscribe(({ review, tab }, before) => {
    const wanted = JSON.stringify(review?.target);
    if (wanted !== followed) {
      followed = wanted;
      runner?.close();
      runner = review && new Runner(review.target);
      useChecks.setState({ entries: [], error: undefined, stopped: false });
      void runner?.poll();
    } else if (tab !== before.tab) {
      void runner?.poll();
      queueMicrotask(followResults);
    } else if (review?.shown?.check !== before.review?.shown?.check) {
      if (review?.shown) void runner?.runNow(review.shown.check.name);
      // Undo can bring back a check as it was before its files changed.
      queueMicrotask(followResults);
    }
  });
}
