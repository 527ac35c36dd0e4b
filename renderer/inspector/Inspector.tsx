import { memo, type ReactNode } from 'react';
import { activePaneOf, useDocument } from '../state/document.ts';
import { titleOf } from '../state/labels.ts';
import { recipeOf } from '../state/recipes.ts';
import { Section } from '../ui/Section.tsx';
import { Comparing } from './Comparing.tsx';
import { DataFacts } from './DataFacts.tsx';
import { DisplayControls } from './DisplayControls.tsx';
import { FileFacts } from './FileFacts.tsx';
import { FilterRanking } from './FilterRanking.tsx';
import { LineProfile } from './LineProfile.tsx';
import { Norms } from './Norms.tsx';
import { PinnedProbe } from './PinnedProbe.tsx';
import { Region } from './Region.tsx';
import { Statistics } from './Statistics.tsx';
import { Steps } from './Steps.tsx';

/** Apart, so that a drag of a step's slider does not render them again. */
const Selections = memo(function Selections({ paneId }: { paneId: string }): ReactNode {
  return (
    <>
      <PinnedProbe />
      <Region paneId={paneId} />
      <LineProfile paneId={paneId} />
    </>
  );
});

/** `children` are other features' sections, which come first. While `judging`, the norms stand above the recipe. */
export function Inspector({ judging, children }: { judging: boolean; children: ReactNode }): ReactNode {
  const document = useDocument();
  const pane = activePaneOf(document);
  return (
    <aside className="inspector" aria-label="Inspector">
      <h2 className="panel-title">{titleOf(pane)}</h2>
      <div className="inspector-sections">
        {children}
        <Selections paneId={pane.id} />
        <Comparing pane={pane} />
        {judging && <Norms />}
        <DataFacts pane={pane} />
        <Steps pane={pane} />
        <FilterRanking />
        {!judging && <Norms />}
        <Section title="Display">
          <DisplayControls paneId={pane.id} display={pane.display} />
        </Section>
        <Section title="Histogram">
          <Statistics key={pane.id} paneId={pane.id} />
        </Section>
        <FileFacts recipe={recipeOf(document, pane)} />
      </div>
    </aside>
  );
}
