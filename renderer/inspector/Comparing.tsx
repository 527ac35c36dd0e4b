import type { ReactNode } from 'react';
import { LABEL_OPACITY } from '../../app/model/display.ts';
import { nominalRangeOf } from '../../app/model/image.ts';
import type { Pane } from '../../app/model/workspace.ts';
import { useStage } from '../parts/stages.ts';
import { differencePaneOf, setOverlayAmount, setSigned } from '../state/comparing.ts';
import { useDocument } from '../state/document.ts';
import { editPane, setDisplay } from '../state/panes.ts';
import { comparisonIn } from '../state/recipes.ts';
import { useShown } from '../state/shown.ts';
import { Row } from '../ui/Row.tsx';
import { Section } from '../ui/Section.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { Slider } from '../ui/Slider.tsx';
import { Switch } from '../ui/Switch.tsx';
import { OperandSelect } from './OperandSelect.tsx';

function OverlayControls({ pane, overlay }: { pane: Pane; overlay: NonNullable<Pane['overlay']> }): ReactNode {
  const ofLabels = overlay.mode === 'labels';
  const usual = ofLabels ? LABEL_OPACITY : 0.5;
  return (
    <>
      <OperandSelect
        label={ofLabels ? 'Labels' : 'Overlay'}
        pane={pane}
        value={overlay.against}
        onChange={(against) => editPane(pane.id, (draft) => Object.assign(draft.overlay ?? {}, { against }))}
      />
      <Slider
        label={ofLabels ? 'Opacity' : 'Share'}
        hint="How much of the overlay shows"
        value={overlay.amount}
        range={[0, 1]}
        step={0.005}
        onChange={(amount) => setOverlayAmount(pane.id, amount)}
        onReset={overlay.amount !== usual && (() => setOverlayAmount(pane.id, usual))}
      />
      {ofLabels && (
        <Switch
          label="Outlines"
          value={pane.display.outlines ?? true}
          onChange={(outlines) => setDisplay(pane.id, { outlines })}
        />
      )}
    </>
  );
}

const AUTOMATIC = { black: undefined, white: undefined, exposure: 0 };

/** Left alone, the largest error is full brightness. */
function DifferenceControls({ pane }: { pane: Pane }): ReactNode {
  const actual = useStage(comparisonIn(useDocument(), pane)?.actual);
  const white = useShown((all) => all[pane.id]?.range[1]);
  const [low, high] = actual ? nominalRangeOf(actual.image) : [0, 1];
  const signed = pane.steps.some(({ step }) => step.op === 'difference' && step.signed);

  function amplify(gain: number): void {
    const limit = Number(((high - low) / gain).toPrecision(5));
    setDisplay(pane.id, { black: signed ? -limit : 0, white: limit, exposure: 0 });
  }
  return (
    <>
      <Row label="Difference">
        <Segmented
          label="Difference"
          options={['absolute', 'signed']}
          value={signed ? 'signed' : 'absolute'}
          onChange={(kind) => setSigned(pane.id, kind === 'signed')}
        />
      </Row>
      <Slider
        label="Amplify"
        logarithmic
        value={Number(((high - low) / (pane.display.white ?? white ?? high)).toPrecision(4))}
        range={[1, 256]}
        limits={[1e-6, 1e12]}
        step={0.1}
        onChange={amplify}
        onReset={pane.display.white !== undefined && (() => setDisplay(pane.id, AUTOMATIC))}
      />
    </>
  );
}

export function Comparing({ pane }: { pane: Pane }): ReactNode {
  const difference = useDocument(differencePaneOf);
  if (!pane.overlay && difference?.id !== pane.id) return null;
  return (
    <Section title={pane.overlay?.mode === 'labels' ? 'Overlay' : 'Comparison'}>
      {pane.overlay ? <OverlayControls pane={pane} overlay={pane.overlay} /> : <DifferenceControls pane={pane} />}
    </Section>
  );
}
