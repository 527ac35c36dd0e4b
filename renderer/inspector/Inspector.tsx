import { memo, type ReactNode } from 'react';
import { Section } from '../controls/Section.tsx';
import { SourcePanel } from '../files/slots.tsx';
import { Verdict } from '../review/slots.tsx';
import { activePaneOf, useDocument } from '../store/document.ts';
import { recipeOf } from '../store/recipes.ts';
import { titleOf } from '../view/labels.ts';
import { Comparing } from './Comparing.tsx';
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

export function Inspector(): ReactNode {
  const document = useDocument();
  const pane = activePaneOf(document);
  const judging = document.tab === 'compare' || document.tab === 'review';
  return (
    <aside className="inspector" aria-label="Inspector">
      <h2 className="panel-title">{titleOf(pane)}</h2>
      <div className="inspector-sections">
        <SourcePanel />
        {judging && <Verdict />}
        <Selections paneId={pane.id} />
        <Comparing pane={pane} />
        {judging && <Norms />}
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
