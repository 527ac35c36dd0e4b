import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Progress } from '../ui/Progress.tsx';
import { Remedies } from './Remedies.tsx';
import type { Task } from './tasks.ts';

/** A task's value, dimmed while it is out of date; or its error; and its progress. */
export function Answer<Value>({ task, children }: { task: Task<Value>; children(value: Value): ReactNode }): ReactNode {
  return (
    <div className="answer" aria-busy={task.busy}>
      {task.value !== undefined && <div className="answer-value">{children(task.value)}</div>}
      {task.error && <p className="hint warning">{task.error.text}</p>}
      {task.error && <Remedies of={task.error} />}
      {task.error?.code === 'cancelled' && <Button onClick={task.retry}>Try again</Button>}
      <Progress task={task} />
    </div>
  );
}
