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
import { label, settingName } from '../../ui/names.ts';
import { addStepOfKind } from '../steps/editors.ts';
import { settingsOf } from '../steps/form.ts';

function hasRegion(): boolean {
  const [{ region }, shown] = [useSession.getState(), activeShown()];
  return Boolean(region && shown && rectIn(shown.placement, region));
}

/** Its settings' choices, names and descriptions. */
function keywordsOf(op: EditableStep['op']): string[] {
  const settings = settingsOf(definitionOf({ op }).schema);
  const choices = settings.flatMap(({ key, control }) => {
    const options = control && ('options' in control ? control.options : 'names' in control && control.names);
    return (options || []).map((option) => `${settingName(key)}: ${label(option)}`);
  });
  return [...choices, ...settings.map(({ key, hint }) => settingName(key) + (hint ? `: ${hint}` : '')), op];
}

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
      id: `add-step-${op}`,
      label: `Add step: ${definitionOf({ op }).label}`,
      enabled: () => activeShown() !== undefined,
      keywords: () => keywordsOf(op),
      run: () => addStepOfKind(op),
    })),
  ),
  ...section('Edit', 'region', [
    { id: 'region-crop', label: 'Crop to the region', enabled: hasRegion, run: () => addStepOfKind('crop') },
    { id: 'region-roi', label: 'Use the region as source ROI', enabled: hasRegion, run: setSourceRoi },
  ]),
];
