import { CircleAlert, ImageOff, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Recipe } from '../../app/model/recipe.ts';
import type { Pane } from '../../app/model/workspace.ts';
import { Button } from '../controls/Button.tsx';
import { Progress } from '../controls/Progress.tsx';
import { CANCELLED, type Task } from '../engine/hooks.ts';
import { PaneRemedies } from '../files/slots.tsx';
import { shownCheckOf, useDocument } from '../store/document.ts';

interface Props {
  pane: Pane;
  recipe: Recipe | undefined;
  task: Task<unknown>;
  notes: readonly string[];
}

function Missing({ pane }: { pane: Pane }): ReactNode {
  const hasFile = useDocument((document) => document.current !== undefined);
  const check = useDocument((document) => shownCheckOf(document)?.check);
  if (check) {
    return (
      <div className="pane-message">
        <ImageOff />
        <p>{check.actual ? 'There is no baseline yet.' : 'There is no actual file.'}</p>
      </div>
    );
  }
  return (
    <div className="pane-message">
      <ImageOff />
      <p>{hasFile ? 'No reference yet. Right-click a file in the list to make it one.' : 'Open or drop an image.'}</p>
      <PaneRemedies pane={pane} />
    </div>
  );
}

/** What a pane says when it has no picture, or has something to add to it. */
export function PaneState({ pane, recipe, task, notes }: Props): ReactNode {
  if (!recipe) return <Missing pane={pane} />;
  return (
    <>
      {task.error && (
        <div className="pane-message" role="alert">
          <CircleAlert className="warning" />
          <p>{task.error}</p>
          {task.error === CANCELLED ? (
            <Button onClick={task.retry}>Try again</Button>
          ) : (
            <PaneRemedies pane={pane} recipe={recipe} error={task.error} />
          )}
        </div>
      )}
      {notes.length > 0 && (
        <div className="pane-notes" role="note">
          <Info />
          <p>{notes.join(' ')}</p>
        </div>
      )}
      <Progress task={task} />
    </>
  );
}
