import { type Problem, problemOf } from '../../app/model/errors.ts';

export interface Outcome<Value> {
  /** Of the job that it came from. */
  key: string;
  value?: Value;
  error?: Problem;
}

export interface Job<Value> {
  key: string;
  run(signal: AbortSignal): Promise<Value>;
}

/** A job this young may finish although it is out of date, so that a drag shows a steady stream of results. */
const PATIENCE_MS = 300;

/** Keeps one job in flight, and of those that arrive meanwhile only the newest. */
export class Latest<Value> {
  #running: { key: string; controller: AbortController; since: number } | undefined;
  #next: Job<Value> | undefined;
  readonly #report: (outcome: Outcome<Value>) => void;

  constructor(report: (outcome: Outcome<Value>) => void) {
    this.#report = report;
  }

  want(job: Job<Value>): void {
    this.#next = undefined;
    if (job.key === this.#running?.key) return;
    if (this.#running && performance.now() - this.#running.since > PATIENCE_MS) this.stop();
    if (this.#running) this.#next = job;
    else void this.#start(job);
  }

  stop(): void {
    this.#running?.controller.abort();
    this.#running = this.#next = undefined;
  }

  async #start({ key, run }: Job<Value>): Promise<void> {
    const controller = new AbortController();
    this.#running = { key, controller, since: performance.now() };
    const outcome = await run(controller.signal).then(
      (value) => ({ key, value }),
      (error) => ({ key, error: problemOf(error) }),
    );
    if (controller.signal.aborted) return;
    const next = this.#next;
    this.#running = this.#next = undefined;
    if (next) void this.#start(next);
    this.#report(outcome);
  }
}
