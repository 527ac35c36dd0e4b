import { ArrowUp, Eye, EyeOff, Link2, X } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { definitionOf } from '../../app/model/recipe.ts';
import type { Pane, PaneStep } from '../../app/model/workspace.ts';
import { useStage } from '../parts/stages.ts';
import { arrangementOf, useDocument } from '../state/document.ts';
import { titleOf } from '../state/labels.ts';
import { recipeBefore } from '../state/recipes.ts';
import { changeStep, linkedWith, markStep, moveStep, removeStep, type Settings } from '../state/steps.ts';
import { IconButton } from '../ui/Button.tsx';
import { NppLine } from './NppLine.tsx';
import { kindOf } from './steps/editors.ts';
import { GeneratedEditor } from './steps/GeneratedEditor.tsx';

interface Props {
  pane: Pane;
  entry: PaneStep;
  index: number;
  ref: Ref<HTMLFieldSetElement>;
}

export function StepCard({ pane, entry, index, ref }: Props): ReactNode {
  const document = useDocument();
  const { step, bypassed } = entry;
  const input = recipeBefore(document, pane, index);
  const before = useStage(input);
  const after = useStage(bypassed ? undefined : recipeBefore(document, pane, index + 1));
  const sharers = linkedWith(arrangementOf(document), entry).map((other) => titleOf(other.pane));
  const { Editor, covers, names } = kindOf(step.op);
  const change = (settings: Settings): void => changeStep(pane.id, index, settings);
  const name = definitionOf(step).label;
  return (
    <fieldset ref={ref} className="step" aria-label={name} data-bypassed={bypassed}>
      <header>
        <span className="step-number">{index + 1}</span>
        <h3>{name}</h3>
        {sharers.length > 0 && (
          <IconButton
            icon={Link2}
            label={`Shared with ${sharers.join(', ')}. Click to set it apart`}
            data-stay
            onClick={() => markStep(pane.id, index, { link: undefined, own: undefined, reversed: undefined })}
          />
        )}
        {index > 0 && <IconButton icon={ArrowUp} label="Move step up" onClick={() => moveStep(pane.id, index, -1)} />}
        <IconButton
          icon={bypassed ? EyeOff : Eye}
          label={bypassed ? 'Apply step' : 'Bypass step'}
          onClick={() => markStep(pane.id, index, { bypassed: !bypassed })}
        />
        <IconButton icon={X} label="Remove step" onClick={() => removeStep(pane.id, index)} />
      </header>
      {!bypassed && (
        <div className="section-body">
          {Editor && <Editor {...{ pane, step, change, input, before, after }} />}
          <GeneratedEditor {...{ step, change, before, names }} except={covers} />
          {before && after && <NppLine before={before} after={after} />}
        </div>
      )}
    </fieldset>
  );
}
