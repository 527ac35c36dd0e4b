import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Progress } from '../ui/Progress.tsx';
import { CANCELLED, type Task } from './tasks.ts';

/** A task's value, dimmed while it is out of date; or its error; and its progress. */
export function Answer<Value>({ task, children }: { task: Task<Value>; children(value: Value): ReactNode }): ReactNode {
  return (
    <div className="answer" aria-busy={task.busy}>
      {task.value !== undefined && <div className="answer-value">{children(task.value)}</div>}
      {task.error && <p className="hint warning">{task.error}</p>}
      {task.error === CANCELLED && <Button onClick={task.retry}>Try again</Button>}
      <Progress task={task} />
    </div>
  );
}
