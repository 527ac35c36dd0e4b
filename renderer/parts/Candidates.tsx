// The likeliest layouts of a raw file, as pictures to choose from.

import type { CSSProperties, ReactNode } from 'react';
import type { Size } from '../../app/model/geometry.ts';
import type { LayoutCandidate } from '../../app/model/raw/guess.ts';
import type { OpenFile } from '../../app/model/workspace.ts';
import { query } from '../host/bridge.ts';
import { changeReading } from '../state/files.ts';
import { Thumbnail, usePreview } from './picture/Thumbnail.tsx';
import { type Task, useTask } from './tasks.ts';

const SHOWN_CANDIDATES = 4;

export function useLayoutGuesses({ source: { path } }: OpenFile): Task<LayoutCandidate[]> {
  return useTask({ source: { path } }, async ({ source }, signal) =>
    (await query('guessLayouts', source, { signal })).candidates.slice(0, SHOWN_CANDIDATES),
  );
}

function Candidate({
  file,
  candidate,
  chosen,
  size,
}: {
  file: OpenFile;
  candidate: LayoutCandidate;
  chosen: boolean;
  size: Size;
}): ReactNode {
  const { raw, score, frames, leftOver, from } = candidate;
  const preview = usePreview({ ...file.source, raw, frame: undefined }, size.width, size.height);
  const facts = [
    from === 'name' ? 'from its name' : `${Math.round(100 * score)}%`,
    frames > 1 && `${frames} frames`,
    leftOver > 0 && `${leftOver} bytes left over`,
  ];
  return (
    <button
      type="button"
      className="candidate"
      aria-label={raw}
      aria-pressed={chosen}
      onClick={() => changeReading(file.id, { raw })}
    >
      <Thumbnail preview={preview} />
      <code>{raw.replace(/[:,]/g, ' ')}</code>
      <span className="hint">{facts.filter(Boolean).join(', ')}</span>
    </button>
  );
}

interface Props {
  file: OpenFile;
  candidates: LayoutCandidate[];
  /** Of each picture, in CSS pixels. */
  size: Size;
  chosen?: string | undefined;
}

export function Candidates({ file, candidates, size, chosen }: Props): ReactNode {
  const style = { '--picture-height': `${size.height}px` } as CSSProperties;
  return (
    <fieldset className="candidates" aria-label="Candidates" style={style}>
      {candidates.map((candidate) => (
        <Candidate
          key={candidate.raw}
          file={file}
          candidate={candidate}
          chosen={candidate.raw === chosen}
          size={size}
        />
      ))}
    </fieldset>
  );
}
