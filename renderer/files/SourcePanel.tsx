import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { MATRICES, RANGES, SITINGS } from '../../app/model/colour.ts';
import { guessedCoding, type Meaning, TRANSFERS } from '../../app/model/meaning.ts';
import type { LayoutCandidate } from '../../app/model/raw/guess.ts';
import { parseLayout, type RawLayout } from '../../app/model/raw/layout.ts';
import type { OpenFile } from '../../app/model/workspace.ts';
import { query } from '../host/bridge.ts';
import { Answer } from '../parts/Answer.tsx';
import { Thumbnail, usePreview } from '../parts/picture/Thumbnail.tsx';
import { Remedies } from '../parts/Remedies.tsx';
import { StaleFiles } from '../parts/StaleFiles.tsx';
import { useQuery, useTask } from '../parts/tasks.ts';
import { useDocument } from '../state/document.ts';
import { assumeOfFile, changeReading, currentFileOf } from '../state/files.ts';
import { shownSourceOf } from '../state/frames.ts';
import { withShortNames } from '../state/labels.ts';
import { asStored } from '../state/recipes.ts';
import { label } from '../ui/names.ts';
import { Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { LayoutFields } from './LayoutFields.tsx';

const SHOWN_CANDIDATES = 4;
const BLANK: RawLayout = { format: 'gray', width: 256, height: 256 };
const ASSUMABLE = { matrix: MATRICES, range: RANGES, siting: SITINGS, transfer: TRANSFERS };

/** Even one that does not fit the file, so that it can be mended. */
function layoutIn(raw: string | undefined): RawLayout {
  try {
    return { ...BLANK, ...(raw && parseLayout(raw, 'raw')) };
  } catch {
    return BLANK;
  }
}

function Candidate({
  file,
  candidate,
  chosen,
}: {
  file: OpenFile;
  candidate: LayoutCandidate;
  chosen: boolean;
}): ReactNode {
  const { raw, score, frames, leftOver, from } = candidate;
  const preview = usePreview({ ...file.source, raw, frame: undefined }, 132, 80);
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

function Layout({ file, raw }: { file: OpenFile; raw: string | undefined }): ReactNode {
  const guesses = useTask({ source: { path: file.source.path } }, ({ source }, signal) =>
    query('guessLayouts', source, { signal }),
  );
  return (
    <>
      <LayoutFields
        layout={layoutIn(raw ?? guesses.value?.candidates[0]?.raw)}
        onChange={(text) => changeReading(file.id, { raw: text })}
      />
      <Answer task={guesses}>
        {({ candidates }) => (
          <fieldset className="candidates" aria-label="Candidates">
            {candidates.slice(0, SHOWN_CANDIDATES).map((candidate) => (
              <Candidate key={candidate.raw} file={file} candidate={candidate} chosen={candidate.raw === raw} />
            ))}
          </fieldset>
        )}
      </Answer>
    </>
  );
}

/** What the user has assumed shows even where it no longer fits the file, so that it can be taken back. */
function Assumptions({ file, meaning }: { file: OpenFile; meaning: Meaning | undefined }): ReactNode {
  const guesses =
    meaning?.model === 'ycbcr' ? Object.fromEntries(guessedCoding(meaning).map((key) => [key, meaning[key]])) : {};
  const keys = (Object.keys(ASSUMABLE) as (keyof typeof ASSUMABLE)[]).filter(
    (key) => guesses[key] ?? file.assume?.[key],
  );
  if (keys.length === 0) return null;
  return (
    <Section title="What the file does not say">
      {keys.map((key) => (
        <Select<string>
          key={key}
          label={`Its ${key}`}
          unset={guesses[key] ? `${label(guesses[key])} (assumed)` : 'Automatic'}
          value={file.assume?.[key]}
          options={ASSUMABLE[key]}
          onChange={(value: string | undefined) => assumeOfFile(file.id, { [key]: value })}
        />
      ))}
    </Section>
  );
}

function Reading({ file }: { file: OpenFile }): ReactNode {
  const source = useDocument(useShallow((document) => shownSourceOf(document, file)));
  const { value, error } = useQuery('describe', { recipe: asStored({ source }), measured: true });
  const raw = file.source.raw ?? value?.file?.raw;
  return (
    <>
      <StaleFiles files={value?.stale ?? []} explained />
      {value?.notes.map((note) => (
        <div key={note.text} className="file-note">
          <p className="hint warning">{withShortNames(note.text, [file.source])}</p>
          <Remedies
            of={note}
            can={{
              assume:
                ({ settings }) =>
                () =>
                  assumeOfFile(file.id, settings),
            }}
          />
        </div>
      ))}
      {(raw !== undefined || error?.code === 'unknown-layout') && (
        <Section title="Layout">
          <Layout file={file} raw={raw} />
        </Section>
      )}
      <Assumptions file={file} meaning={value?.meaning} />
    </>
  );
}

/** How to read the current file, where it does not say so itself. */
export function SourcePanel(): ReactNode {
  const file = useDocument((document) => (document.tab === 'review' ? undefined : currentFileOf(document)));
  return file && <Reading key={file.id} file={file} />;
}
