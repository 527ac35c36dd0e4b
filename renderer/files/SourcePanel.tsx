import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { MATRICES, RANGES, SITINGS } from '../../app/model/colour.ts';
import { withGuessesFor } from '../../app/model/light.ts';
import { guessedCoding, type Meaning, TRANSFERS } from '../../app/model/meaning.ts';
import { parseLayout, type RawLayout } from '../../app/model/raw/layout.ts';
import type { OpenFile } from '../../app/model/workspace.ts';
import { Answer } from '../parts/Answer.tsx';
import { Candidates, useLayoutGuesses } from '../parts/Candidates.tsx';
import { useQuery } from '../parts/tasks.ts';
import { useDocument } from '../state/document.ts';
import { assumeOfFile, changeReading, currentFileOf } from '../state/files.ts';
import { shownSourceOf } from '../state/frames.ts';
import { asStored } from '../state/recipes.ts';
import { label } from '../ui/names.ts';
import { Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { LayoutFields } from './LayoutFields.tsx';

const CANDIDATE_SIZE = { width: 132, height: 80 };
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

function Layout({ file, raw }: { file: OpenFile; raw: string | undefined }): ReactNode {
  const guesses = useLayoutGuesses(file);
  return (
    <>
      <LayoutFields
        layout={layoutIn(raw ?? guesses.value?.[0]?.raw)}
        onChange={(text) => changeReading(file.id, { raw: text })}
      />
      {/* Until there is a layout, the pane shows them. */}
      {raw !== undefined && (
        <Answer task={guesses}>
          {(found) => <Candidates file={file} candidates={found} size={CANDIDATE_SIZE} chosen={raw} />}
        </Answer>
      )}
    </>
  );
}

/** What the user has assumed shows even where it no longer fits the file, so that it can be taken back. */
function Assumptions({ file, meaning }: { file: OpenFile; meaning: Meaning | undefined }): ReactNode {
  const read = meaning && withGuessesFor(meaning, file.assume?.transfer);
  const guesses = read?.model === 'ycbcr' ? Object.fromEntries(guessedCoding(read).map((key) => [key, read[key]])) : {};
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
