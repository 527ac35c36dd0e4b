import { type Stats, unwatchFile, watchFile } from 'node:fs';

// Polling sees what change notices miss: network shares, replaced folders, and files that do not exist yet.
const POLL_MS = 250;
const MAX_POLLS_PER_SECOND = 500;

type Listener = (now: Stats, before: Stats) => void;

/** Reports changes to a set of files. */
export class Watcher {
  readonly #listeners = new Map<string, Listener>();
  readonly #onChange: (path: string) => void;

  constructor(onChange: (path: string) => void) {
    this.#onChange = onChange;
  }

  /** Watches these files and no others. */
  watch(paths: string[]): void {
    const wanted = new Set(paths);
    for (const [path, listener] of this.#listeners) {
      if (wanted.delete(path)) continue;
      unwatchFile(path, listener);
      this.#listeners.delete(path);
    }
    const interval = Math.max(POLL_MS, Math.ceil((1000 * paths.length) / MAX_POLLS_PER_SECOND));
    for (const path of wanted) {
      const listener: Listener = (now, before) => {
        if (now.ctimeMs !== before.ctimeMs || now.size !== before.size || now.ino !== before.ino) this.#onChange(path);
      };
      watchFile(path, { interval, persistent: false }, listener);
      this.#listeners.set(path, listener);
    }
  }
}
