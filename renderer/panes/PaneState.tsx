import { CircleAlert, ImageOff, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Note, textsOf } from '../../app/model/notes.ts';
import { type Recipe, sourcesOf } from '../../app/model/recipe.ts';
import type { Pane } from '../../app/model/workspace.ts';
import { CANCELLED, type Task, useStage } from '../parts/tasks.ts';
import { shownCheckOf, useDocument } from '../state/document.ts';
import { fileName, fileOf } from '../state/files.ts';
import { useViewing } from '../state/viewing.ts';
import { Button } from '../ui/Button.tsx';
import { Progress } from '../ui/Progress.tsx';
import { PaneRemedies } from './PaneRemedies.tsx';

interface Props {
  pane: Pane;
  recipe: Recipe | undefined;
  task: Task<unknown>;
  notes: readonly Note[];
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

const withFileNames = (text: string, recipe: Recipe): string =>
  sourcesOf(recipe).reduce((shorter, { path }) => shorter.replaceAll(path, () => fileName(path)), text);

/** The inspector gives the current file's own notes, so that not every pane need repeat them. */
function Notes({ recipe, notes }: { recipe: Recipe; notes: readonly Note[] }): ReactNode {
  const current = useDocument(
    (document) => document.tab !== 'review' && fileOf(document, document.current)?.source.path,
  );
  const inspected = useViewing((viewing) => viewing.showInspector) && current === recipe.source.path;
  const file = useStage({ source: recipe.source, steps: [] })?.image;
  const own = file ? textsOf(notes).filter((text) => !(inspected && textsOf(file.notes).includes(text))) : [];
  if (own.length === 0) return null;
  return (
    <div className="pane-notes" role="note">
      <Info />
      <p>{withFileNames(own.join(' '), recipe)}</p>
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
          <p title={task.error}>{withFileNames(task.error, recipe)}</p>
          {task.error === CANCELLED ? (
            <Button onClick={task.retry}>Try again</Button>
          ) : (
            <PaneRemedies pane={pane} recipe={recipe} error={task.error} />
          )}
        </div>
      )}
      {notes.length > 0 && <Notes recipe={recipe} notes={notes} />}
      <Progress task={task} />
    </>
  );
}
