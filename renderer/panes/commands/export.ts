import type { Recipe } from '../../../app/model/recipe.ts';
import { type Behaviour, type Command, section } from '../../parts/commands/command.ts';
import { useSession } from '../../state/session.ts';
import {
  activeRecipe,
  copyCommand,
  copyNppCall,
  copyPanePicture,
  exportArrangement,
  exportData,
  exportPicture,
} from '../exporting.ts';

const onRecipe = (run: (recipe: Recipe) => unknown): Behaviour => ({
  enabled: () => activeRecipe() !== undefined,
  run: () => run(activeRecipe() as Recipe),
});

export const EXPORT_COMMANDS: Command[] = section('Pane', 'export', [
  { id: 'export-data', label: 'Export data…', keys: '$mod+KeyE', ...onRecipe(exportData) },
  { id: 'export-as', label: 'Export data as…', ...onRecipe(() => useSession.setState({ dialog: 'export-as' })) },
  { id: 'export-picture', label: 'Export picture…', keys: '$mod+Shift+KeyE', ...onRecipe(exportPicture) },
  { id: 'export-arrangement', label: 'Export all panes…', ...onRecipe(exportArrangement) },
  { id: 'copy-picture', label: 'Copy picture', ...onRecipe(copyPanePicture) },
  { id: 'copy-command', label: 'Copy as a command', keys: '$mod+Shift+KeyC', ...onRecipe(copyCommand) },
  { id: 'copy-npp', label: 'Copy as an NPP call', ...onRecipe(copyNppCall) },
]);
