import { type ReactNode, useEffect, useState } from 'react';

/** Quicker work than this shows no progress, which would only flicker. */
const QUIET_MS = 500;
const TICK_MS = 100;

function Elapsed({ cancel }: { cancel(): void }): ReactNode {
  const [elapsed, setElapsed] = useState(0);
  useEffect(() => {
    const start = performance.now();
    const timer = setInterval(() => {
      const waited = performance.now() - start;
      if (waited >= QUIET_MS) setElapsed(waited);
    }, TICK_MS);
    return () => clearInterval(timer);
  }, []);
  if (!elapsed) return null;
  return (
    <div className="progress">
      <i role="progressbar" aria-label="Working" />
      <span>Working {(elapsed / 1000).toFixed(1)} s</span>
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}

export interface Work {
  running: boolean;
  /** Changes with each answer. */
  answered: string | undefined;
  cancel(): void;
}

/** How long a slow task has gone without an answer, and a way to stop it. */
export function Progress({ task }: { task: Work }): ReactNode {
  return task.running && <Elapsed key={task.answered} cancel={task.cancel} />;
}
