import { DEFINITIONS, definitionOf } from '../../../app/model/recipe.ts';
import { step } from '../../../app/model/steps.ts';
import { type Command, section } from '../../parts/commands/command.ts';
import { stageOf } from '../../parts/stages.ts';
import { activePane, useDocument } from '../../state/document.ts';
import { recipeBefore, resizeFor } from '../../state/recipes.ts';
import { useSession } from '../../state/session.ts';
import { activeShown } from '../../state/shown.ts';
import { addStep, changeStep, type EditableStep } from '../../state/steps.ts';
import { rectIn } from '../../state/view/placement.ts';
import { addStepOfKind } from '../steps/editors.ts';

const hasRegion = (): boolean => useSession.getState().region !== undefined;

/** Of the resize that belongs with the active pane, or of a new one. */
async function setSourceRoi(): Promise<void> {
  const [document, { region }] = [useDocument.getState(), useSession.getState()];
  const resize = resizeFor(document, activePane());
  const { pane, index } = resize ?? { pane: activePane(), index: activePane().steps.length };
  const input = recipeBefore(document, pane, index);
  const srcRoi = input && region && rectIn((await stageOf(input)).placement, region);
  if (resize) changeStep(pane.id, index, { srcRoi });
  else addStep(pane.id, step('resize', { srcRoi }));
}

export const STEP_COMMANDS: Command[] = [
  ...section(
    'Edit',
    'steps',
    (Object.keys(DEFINITIONS) as EditableStep['op'][]).map((op) => ({
      id: `add-${op}`,
      label: `Add step: ${definitionOf({ op }).label}`,
      enabled: () => activeShown() !== undefined,
      run: () => addStepOfKind(op),
    })),
  ),
  ...section('Edit', 'region', [
    { id: 'region-crop', label: 'Crop to the region', enabled: hasRegion, run: () => addStepOfKind('crop') },
    { id: 'region-roi', label: 'Use the region as source ROI', enabled: hasRegion, run: setSourceRoi },
  ]),
];
