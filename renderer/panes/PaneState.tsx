import { CircleAlert, ImageOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../app/model/errors.ts';
import { type Recipe, sourcesOf } from '../../app/model/recipe.ts';
import type { Pane } from '../../app/model/workspace.ts';
import { Remedies } from '../parts/Remedies.tsx';
import type { Task } from '../parts/tasks.ts';
import { useDocument } from '../state/document.ts';
import { filesAt } from '../state/files.ts';
import { titleOf, withShortNames } from '../state/labels.ts';
import { firstPaneWith, useRemarks } from '../state/remarks.ts';
import { Button } from '../ui/Button.tsx';
import { Progress } from '../ui/Progress.tsx';
import { LayoutChoice } from './LayoutChoice.tsx';
import { Missing } from './Missing.tsx';
import { meansOf } from './means.ts';

interface Props {
  pane: Pane;
  recipe: Recipe | undefined;
  task: Task<unknown>;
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
  const document = useDocument();
  const first = firstPaneWith(document, useRemarks(), error.text);
  if (first && first.id !== pane.id) {
    return (
      <div className="pane-message faint">
        <ImageOff />
        <p>See the {titleOf(first)} pane.</p>
      </div>
    );
  }
  const files = error.code === 'unknown-layout' ? filesAt(document, error.facts.path) : [];
  const unlaid = files.find(({ source }) => source.raw === undefined);
  if (unlaid) return <LayoutChoice file={unlaid} error={error} />;
  return (
    <div className="pane-message" role="alert">
      <CircleAlert className="warning" />
      {error.code === 'invalid' && error.facts.setting === 'raw' && <p>This layout cannot be used.</p>}
      <p title={error.text}>{withShortNames(error.text, sourcesOf(recipe))}</p>
      {error.code === 'cancelled' && <Button onClick={retry}>Try again</Button>}
      <Remedies of={error} can={meansOf(pane)} />
    </div>
  );
}

/** What a pane says when it has no picture, or is slow to make one. */
export function PaneState({ pane, recipe, task }: Props): ReactNode {
  if (!recipe) return <Missing pane={pane} />;
  return (
    <>
      {task.error && <Failure pane={pane} recipe={recipe} error={task.error} retry={task.retry} />}
      <Progress task={task} />
    </>
  );
}
