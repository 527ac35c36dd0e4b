import { CircleAlert, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { Problem } from '../../app/model/errors.ts';
import { type Note, textsOf } from '../../app/model/notes.ts';
import { type Recipe, sourcesOf } from '../../app/model/recipe.ts';
import { sourceId } from '../../app/model/source.ts';
import type { Pane } from '../../app/model/workspace.ts';
import { offersFor } from '../parts/notices.ts';
import { Offers, Remedies } from '../parts/Remedies.tsx';
import { type Task, useQuery } from '../parts/tasks.ts';
import { useDocument } from '../state/document.ts';
import { filesAt } from '../state/files.ts';
import { withShortNames } from '../state/labels.ts';
import { CURRENT } from '../state/presets.ts';
import { asStored, operandFile } from '../state/recipes.ts';
import { useViewing } from '../state/viewing.ts';
import { Button } from '../ui/Button.tsx';
import { Progress } from '../ui/Progress.tsx';
import { Missing } from './Missing.tsx';
import { meansOf } from './means.ts';

interface Props {
  pane: Pane;
  recipe: Recipe | undefined;
  task: Task<unknown>;
  notes: readonly Note[];
}

function LayoutHint({ path }: { path: string }): ReactNode {
  const files = useDocument(useShallow((document) => filesAt(document, path).map(({ id }) => id === document.current)));
  if (files.length === 0) return null;
  const action = files.includes(true) ? 'Choose one' : 'Select the file in the list, then choose one';
  return <p>{action} under Layout, in the inspector.</p>;
}

function Failure({
  pane,
  recipe,
  error,
  retry,
}: {
  pane: Pane;
  recipe: Recipe;
  error: Problem;
  retry(): void;
}): ReactNode {
  return (
    <div className="pane-message" role="alert">
      <CircleAlert className="warning" />
      {error.code === 'invalid' && error.facts.setting === 'raw' && <p>This layout cannot be used.</p>}
      <p title={error.text}>{withShortNames(error.text, sourcesOf(recipe))}</p>
      {error.code === 'unknown-layout' && <LayoutHint path={error.facts.path} />}
      {error.code === 'cancelled' && <Button onClick={retry}>Try again</Button>}
      <Remedies of={error} can={meansOf(pane)} />
    </div>
  );
}

/** The inspector gives the current file's own notes and what is assumed of it, so that not every pane need repeat them. */
function Notes({ pane, recipe, notes }: { pane: Pane; recipe: Recipe; notes: readonly Note[] }): ReactNode {
  const current = useDocument((document) => operandFile(document, CURRENT)?.source);
  const inspected =
    useViewing(({ showInspector }) => showInspector) && current && sourceId(current) === sourceId(recipe.source);
  const { value, busy } = useQuery('describe', inspected ? { recipe: asStored(recipe), measured: true } : undefined);
  const isGiven = ({ code, text }: Note): boolean =>
    code === 'assumed-coding' || textsOf(value?.notes ?? []).includes(text);
  const own = notes.filter((note) => !(inspected && isGiven(note)));
  if (own.length === 0 || (busy && !value)) return null;
  return (
    <div className="pane-notes" role="note">
      <Info />
      <div>
        <p>{withShortNames(textsOf(own).join(' '), sourcesOf(recipe))}</p>
        <Offers offers={own.flatMap((note) => offersFor(note, meansOf(pane)))} />
      </div>
    </div>
  );
}

/** What a pane says when it has no picture, or has something to add to it. */
export function PaneState({ pane, recipe, task, notes }: Props): ReactNode {
  if (!recipe) return <Missing pane={pane} />;
  return (
    <>
      {task.error && <Failure pane={pane} recipe={recipe} error={task.error} retry={task.retry} />}
      {notes.length > 0 && <Notes pane={pane} recipe={recipe} notes={notes} />}
      <Progress task={task} />
    </>
  );
}
