import { Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StaleFile } from '../../app/model/image.ts';
import { sourcesOf } from '../../app/model/recipe.ts';
import { shortName } from '../../app/model/source.ts';
import { type PaneNote, usePaneNotes } from '../parts/pane-notes.ts';
import { Remedies } from '../parts/Remedies.tsx';
import { titleOf, withShortNames } from '../state/labels.ts';
import { staleFilesOf, useRemarks } from '../state/remarks.ts';
import { meansOfNotes } from './means.ts';

function Stale({ path, problem }: StaleFile): ReactNode {
  const cause =
    problem.code === 'missing-file'
      ? `${withShortNames(path, [{ path }])} is gone.`
      : withShortNames(problem.text, [{ path }]);
  return (
    <div className="stale" role="status" aria-label="Out of date" title={problem.text}>
      <TriangleAlert />
      <p>{cause} This is its last good picture.</p>
      <Remedies of={problem} />
    </div>
  );
}

function Noted({ note, stage: { recipe }, pane, isOfAll }: PaneNote): ReactNode {
  return (
    <div role="note">
      <Info />
      <p>
        {!isOfAll && <b>{pane ? titleOf(pane) : shortName(recipe.source)}: </b>}
        {withShortNames(note.text, sourcesOf(recipe))}
      </p>
      <Remedies of={note} can={pane ? meansOfNotes(pane) : {}} />
    </div>
  );
}

/** Under the panes, where it covers no pixel: the files whose pictures are out of date, and every pane's notes. */
export function NoteBar(): ReactNode {
  const notes = usePaneNotes();
  const stale = staleFilesOf(useRemarks());
  if (notes.length + stale.length === 0) return null;
  return (
    <section className="note-bar" aria-label="Notes">
      {stale.map((file) => (
        <Stale key={file.path} {...file} />
      ))}
      {notes.map((each) => (
        <Noted key={each.note.text} {...each} />
      ))}
    </section>
  );
}
