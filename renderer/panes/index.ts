// The panes: their pictures, the view, the probe, and getting a pane out of the window.

import type { Feature } from '../parts/commands/registry.ts';
import { EXPORT_COMMANDS } from './commands/export.ts';
import { NON_FINITE_COMMANDS } from './commands/non-finite.ts';
import { PANE_COMMANDS } from './commands/panes.ts';
import { NUDGE_COMMANDS, READING_COMMANDS } from './commands/reading.ts';
import { SCOPE_COMMANDS } from './commands/scopes.ts';
import { VIEW_COMMANDS } from './commands/view.ts';

export { Arrangement } from './Arrangement.tsx';
export { FollowImage } from './FollowImage.tsx';
export { ProbeFeed } from './ProbeFeed.tsx';

export const PANES: Feature = {
  commands: [
    ...VIEW_COMMANDS,
    ...PANE_COMMANDS,
    ...SCOPE_COMMANDS,
    ...READING_COMMANDS,
    ...NON_FINITE_COMMANDS,
    ...NUDGE_COMMANDS,
    ...EXPORT_COMMANDS,
  ],
};
export { ExportAs } from './ExportAs.tsx';
