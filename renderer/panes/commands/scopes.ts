import { signalChannels } from '../../../app/model/light.ts';
import { definitionOf } from '../../../app/model/recipe.ts';
import { type Command, section } from '../../parts/commands/command.ts';
import { activePane } from '../../state/document.ts';
import { newId } from '../../state/files.ts';
import { addPane, canAddPane } from '../../state/panes.ts';
import { ofPane, type SCOPES, scopePane } from '../../state/presets.ts';
import { activeShown } from '../../state/shown.ts';

function canScope(): boolean {
  const shown = activeShown();
  return canAddPane() && shown !== undefined && signalChannels(shown.image) !== undefined;
}

/** With a scope active, it adds another of the same picture. */
function addScope(kind: keyof typeof SCOPES): void {
  const { id, input, steps } = activePane();
  const isScope = steps.length === 1 && steps.every(({ step }) => definitionOf(step).isChart);
  addPane({ ...scopePane(kind, isScope ? input : ofPane(id)), id: newId() });
}

export const SCOPE_COMMANDS: Command[] = section('Pane', 'scopes', [
  { id: 'add-waveform', label: 'Add waveform', enabled: canScope, run: () => addScope('waveform') },
  { id: 'add-parade', label: 'Add RGB parade', enabled: canScope, run: () => addScope('parade') },
  { id: 'add-vectorscope', label: 'Add vectorscope', enabled: canScope, run: () => addScope('vectorscope') },
]);
