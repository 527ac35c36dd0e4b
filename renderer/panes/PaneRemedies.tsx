import type { ReactNode } from 'react';
import { isMissingFile } from '../../app/model/errors.ts';
import { isUnknownLayout } from '../../app/model/raw/guess.ts';
import { type Recipe, sourcesOf } from '../../app/model/recipe.ts';
import type { OpenFile, Pane } from '../../app/model/workspace.ts';
import { CommandButton } from '../parts/commands/CommandButton.tsx';
import { relink, setLayout } from '../parts/sources.ts';
import { useQuery } from '../parts/tasks.ts';
import { useDocument } from '../state/document.ts';
import { fileName } from '../state/files.ts';
import { Button } from '../ui/Button.tsx';

function BestLayout({ file }: { file: OpenFile }): ReactNode {
  const raw = useQuery('guessLayouts', { path: file.source.path }).value?.candidates[0]?.raw;
  const current = useDocument((document) => document.current === file.id);
  return (
    <>
      <p>{current ? 'Choose one' : 'Select the file in the list, then choose one'} under Layout, in the inspector.</p>
      {raw && <Button onClick={() => setLayout(file, raw)}>Read as {raw}</Button>}
    </>
  );
}

/** Buttons under a pane's error, or under its request for a file. */
export function PaneRemedies({ recipe, error }: { pane: Pane; recipe?: Recipe; error?: string }): ReactNode {
  const path = recipe && sourcesOf(recipe).find((source) => error?.includes(source.path))?.path;
  const file = useDocument((document) => document.files.find(({ source }) => source.path === path));
  if (error === undefined) return <CommandButton id="open">Open…</CommandButton>;
  if (path && isMissingFile(error)) return <Button onClick={() => relink(path)}>Find {fileName(path)}…</Button>;
  return file && isUnknownLayout(error) && <BestLayout file={file} />;
}
