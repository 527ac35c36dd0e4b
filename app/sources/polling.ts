// Polling sees what change notices miss: network shares, replaced folders, and files that do not exist yet.
import { type Stats, unwatchFile, watchFile } from 'node:fs';

const POLL_MS = 250;
/** Each further hundred files are looked at less often, so that a long list costs little more than a short one. */
const FILES_PER_STEP = 100;
const STEP_MS = 500;

export class Poller {
  private watched = 0;

  watch(path: string, onChange: () => void): () => void {
    const listener = (now: Stats, before: Stats): void => {
      if (now.ctimeMs !== before.ctimeMs || now.size !== before.size || now.ino !== before.ino) onChange();
    };
    const interval = POLL_MS + STEP_MS * Math.floor(this.watched++ / FILES_PER_STEP);
    watchFile(path, { interval, persistent: false }, listener);
    let stopped = false;
    return () => {
      if (stopped) return;
      stopped = true;
      this.watched--;
      unwatchFile(path, listener);
    };
  }
}
