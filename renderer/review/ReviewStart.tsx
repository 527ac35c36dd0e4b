import { CircleAlert, FileJson, Folders, ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandButton } from '../parts/commands/CommandButton.tsx';
import { commandNamed } from '../parts/commands/registry.ts';
import { Remedies } from '../parts/Remedies.tsx';
import { useDocument } from '../state/document.ts';
import { formatCount } from '../ui/format.ts';
import { Keys } from '../ui/Keys.tsx';
import { countOf, useChecks } from './checks.ts';
import { RunProgress } from './RunProgress.tsx';
import { StatusIcon } from './Status.tsx';

const MAIN_KEYS = { 'next-failure': 'Next failure', approve: 'Approve', 'undo-approval': 'Undo' };

function OpenButtons(): ReactNode {
  return (
    <div className="buttons">
      <CommandButton id="review-folders" icon={Folders} primary>
        Two folders…
      </CommandButton>
      <CommandButton id="review-suite" icon={FileJson}>
        A suite…
      </CommandButton>
    </div>
  );
}

function Invitation(): ReactNode {
  return (
    <>
      <ListChecks />
      <h2>Review what changed</h2>
      <p>
        Check a folder of new images against a folder of baselines, or run a suite. Failures come worst first, with
        their likely cause, and are checked again when their files change.
      </p>
      <OpenButtons />
      <p className="hint">Or drop them here, or from a terminal:</p>
      <code className="formula">planescope open actual/ baseline/ --workspace review</code>
      <div className="main-keys">
        {Object.entries(MAIN_KEYS).map(([id, text]) => (
          <span key={id}>
            <Keys keys={commandNamed(id).keys} /> {text}
          </span>
        ))}
      </div>
    </>
  );
}

function State(): ReactNode {
  const { entries, problem, stopped } = useChecks();
  if (problem) {
    return (
      <>
        <CircleAlert className="warning" />
        <p role="alert">{problem.text}</p>
        <Remedies of={problem} />
        <p className="hint">The review starts by itself once that changes.</p>
        <OpenButtons />
      </>
    );
  }
  if (entries.length > 0 && countOf(entries, 'passed') === entries.length) {
    return (
      <>
        <StatusIcon status="passed" />
        <h2>{entries.length === 1 ? 'The check passes' : `All ${formatCount(entries.length)} checks pass`}</h2>
        <p>Each is checked again when its files change. Pick one from the list to look at it.</p>
      </>
    );
  }
  return (
    <>
      <h2>{stopped ? 'The run was cancelled' : 'Checking…'}</h2>
      <RunProgress />
      <p className="hint">The worst failure opens at the end. Any check can be opened now.</p>
    </>
  );
}

/** Stands in for the panes while no check is showing. */
export function ReviewStart(): ReactNode {
  const opened = useDocument((document) => document.review !== undefined);
  return (
    <main className="review-start">
      <div className="pane-message">{opened ? <State /> : <Invitation />}</div>
    </main>
  );
}
