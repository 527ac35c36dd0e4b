import { Link2, Link2Off, Maximize2, Minimize2, X } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { endsInChart, sourcesOf } from '../../app/model/recipe.ts';
import type { Pane } from '../../app/model/workspace.ts';
import { CommandMenu } from '../parts/commands/CommandMenu.tsx';
import { ProbedLabel } from '../parts/LabelSwatch.tsx';
import { SourceName } from '../parts/SourceName.tsx';
import { Values } from '../parts/Values.tsx';
import { closePane } from '../state/closing.ts';
import { arrangementOf, useDocument } from '../state/document.ts';
import { imageLabel, titleOf } from '../state/labels.ts';
import { activate, toggleMaximised } from '../state/panes.ts';
import { labelsKey, useSession } from '../state/session.ts';
import { type Shown, useShown } from '../state/shown.ts';
import { toggleLinked } from '../state/view/navigate.ts';
import { IconButton } from '../ui/Button.tsx';
import { KindLegend } from './KindLegend.tsx';
import { Legend } from './Legend.tsx';
import { PaneCanvas } from './PaneCanvas.tsx';
import { partLabels } from './part-labels.ts';
import { ReadingChip } from './reading/ReadingChip.tsx';

/** Of a sequence: its frame, and that of what it is compared with if that is another. */
function frameLabel({ recipe, image, overlay }: Shown): string | undefined {
  const sources = [recipe, ...(overlay ? [overlay.recipe] : [])].flatMap((each) => sourcesOf(each));
  const frames = new Set(sources.map(({ frame = 0 }) => frame));
  const isSequence = (image.file?.frames ?? 1) > 1 || frames.size > 1;
  return isSequence ? `frame ${[...frames].join(' against ')}` : undefined;
}

function Summary({ paneId }: { paneId: string }): ReactNode {
  const summary = useShown(({ [paneId]: shown }) => shown && !endsInChart(shown.recipe) && imageLabel(shown.image));
  const frame = useShown(
    ({ [paneId]: shown }) => shown && [...partLabels(shown), frameLabel(shown)].filter(Boolean).join(', '),
  );
  // Only of a pane that shows a file as it is.
  const source = useShown(
    ({ [paneId]: shown }) => shown?.recipe.steps.every(({ op }) => op === 'assume') && shown.recipe.source,
  );
  return (
    <span className="about">
      {frame && <span className="frame">{frame}</span>}
      <span className="summary">{summary}</span>
      {source && <SourceName source={source} />}
    </span>
  );
}

function Header({ pane }: { pane: Pane }): ReactNode {
  const maximised = useDocument((document) => arrangementOf(document).maximised === pane.id);
  const alone = useDocument((document) => arrangementOf(document).panes.length === 1);
  return (
    <header>
      <h2>{titleOf(pane)}</h2>
      <Summary paneId={pane.id} />
      <ReadingChip pane={pane} />
      <IconButton
        icon={pane.linked ? Link2 : Link2Off}
        label={pane.linked ? 'Unlink the view' : 'Link the view'}
        data-stay={!pane.linked}
        onClick={() => toggleLinked(pane)}
      />
      <IconButton
        icon={maximised ? Minimize2 : Maximize2}
        label={maximised ? 'Restore pane' : 'Maximise pane'}
        data-stay={maximised}
        onClick={() => toggleMaximised(pane.id)}
      />
      <IconButton icon={X} label="Close pane" disabled={alone} onClick={() => closePane(pane)} />
    </header>
  );
}

function Footer({ pane }: { pane: Pane }): ReactNode {
  const reading = useSession(({ readings }) => readings[pane.id]);
  const over = useSession(({ readings }) => readings[labelsKey(pane.id)]);
  const shown = useShown((all) => all[pane.id]);
  const keyed = shown?.labelsOver ?? shown;
  return (
    <footer>
      <output className="reading">
        {reading && (
          <>
            <span className="place">
              {reading.at.x}, {reading.at.y}
            </span>{' '}
            <span className="values">
              <ProbedLabel reading={over ?? reading} />
              <Values reading={reading} digits={reading.channels.length > 1 ? 5 : undefined} />
            </span>
          </>
        )}
      </output>
      {keyed && <KindLegend {...keyed} />}
      {shown?.colourMap && !shown.labelsOver && (
        <Legend map={shown.colourMap} range={shown.range} gamma={pane.display.gamma} />
      )}
    </footer>
  );
}

export const PaneView = memo(function PaneView({ pane, active }: { pane: Pane; active: boolean }): ReactNode {
  return (
    <CommandMenu menu="Pane">
      <section
        className="pane"
        aria-label={`${titleOf(pane)} pane`}
        data-pane={pane.id}
        data-active={active}
        onPointerDownCapture={() => {
          // What is typed in a field belongs to the pane that is active until now.
          if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
          activate(pane.id);
        }}
        onFocus={() => activate(pane.id)}
      >
        <Header pane={pane} />
        <PaneCanvas pane={pane} />
        <Footer pane={pane} />
      </section>
    </CommandMenu>
  );
});
