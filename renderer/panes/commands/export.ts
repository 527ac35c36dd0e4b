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

/** A picture is taken from the screen, which may not yet show the last edit. */
const onPicture = (run: () => unknown): Behaviour =>
  onRecipe(async () => {
    do await new Promise(requestAnimationFrame);
    while (document.querySelector('.pane-body[aria-busy=true]'));
    await run();
  });

export const EXPORT_COMMANDS: Command[] = section('Pane', 'export', [
  {
    id: 'export-data',
    label: 'Export data…',
    keywords: () => ['Save or convert the samples, as PNG, EXR, TIFF, NumPy or raw'],
    keys: '$mod+KeyE',
    ...onRecipe(exportData),
  },
  { id: 'export-as', label: 'Export data as…', ...onRecipe(() => useSession.setState({ dialog: 'export-as' })) },
  {
    id: 'export-picture',
    label: 'Export picture…',
    keywords: () => ['Save a screenshot of the pane'],
    keys: '$mod+Shift+KeyE',
    ...onPicture(exportPicture),
  },
  { id: 'export-arrangement', label: 'Export all panes…', ...onPicture(exportArrangement) },
  { id: 'copy-picture', label: 'Copy picture', ...onPicture(copyPanePicture) },
  {
    id: 'copy-command',
    label: 'Copy as a command',
    keywords: () => ['For the shell or command line'],
    keys: '$mod+Shift+KeyC',
    ...onRecipe(copyCommand),
  },
  { id: 'copy-npp', label: 'Copy as an NPP call', ...onRecipe(copyNppCall) },
]);
