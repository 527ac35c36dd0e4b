import type { ReactNode } from 'react';
import type { Problem } from '../../app/model/errors.ts';
import { staleFilesOf, useRemarks } from '../state/remarks.ts';
import { Button } from '../ui/Button.tsx';
import { Progress } from '../ui/Progress.tsx';
import { Remedies } from './Remedies.tsx';
import type { Task } from './tasks.ts';

/** The note bar tells of a file whose last good picture is showing, and offers its remedies. */
function Failure({ error }: { error: Problem }): ReactNode {
  const isNoted = useRemarks((remarks) => staleFilesOf(remarks).some(({ problem }) => problem.text === error.text));
  if (isNoted) return <p className="hint warning">A picture is out of date. See the note under the panes.</p>;
  return (
    <>
      <p className="hint warning">{error.text}</p>
      <Remedies of={error} />
    </>
  );
}

/** A task's value, dimmed while it is out of date; or its error; and its progress. */
export function Answer<Value>({ task, children }: { task: Task<Value>; children(value: Value): ReactNode }): ReactNode {
  return (
    <div className="answer" aria-busy={task.busy}>
      {task.value !== undefined && <div className="answer-value">{children(task.value)}</div>}
      {task.error && <Failure error={task.error} />}
      {task.error?.code === 'cancelled' && <Button onClick={task.retry}>Try again</Button>}
      <Progress task={task} />
    </div>
  );
}
