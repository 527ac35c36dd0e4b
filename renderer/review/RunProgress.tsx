import { Progress } from 'radix-ui';
import type { ReactNode } from 'react';
import type { Status } from '../../app/model/checks/results.ts';
import { CommandButton } from '../parts/commands/CommandButton.tsx';
import { formatCount } from '../ui/format.ts';
import { countOf, useChecks } from './checks.ts';
import { StatusIcon } from './Status.tsx';

const WORST_FIRST: Status[] = ['failed', 'new', 'missing', 'passed'];

export function Tally(): ReactNode {
  const entries = useChecks((checks) => checks.entries);
  if (entries.length === 0) return null;
  return (
    <output className="tally" aria-label="Tally">
      {WORST_FIRST.map((status) => {
        const count = countOf(entries, status);
        return (
          <span key={status} data-none={count === 0}>
            <StatusIcon status={status} />
            {formatCount(count)} {status}{' '}
          </span>
        );
      })}
    </output>
  );
}

/** Shows for as long as any check is without a result. */
export function RunProgress(): ReactNode {
  const { entries, stopped, writing } = useChecks();
  const done = entries.length - countOf(entries, undefined);
  if (done === entries.length || (writing && !stopped)) return null;
  return (
    <div className="run-progress">
      <span className="grow">
        {stopped ? 'Stopped at' : 'Checked'} {formatCount(done)} of {formatCount(entries.length)}
      </span>
      <CommandButton id={stopped ? 'run-checks' : 'stop-checks'} className="link">
        {stopped ? 'Resume' : 'Cancel'}
      </CommandButton>
      <Progress.Root aria-label="Checks run" value={done} max={entries.length}>
        <Progress.Indicator style={{ width: `${(100 * done) / entries.length}%` }} />
      </Progress.Root>
    </div>
  );
}
