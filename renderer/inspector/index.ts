// The inspector: the active pane's steps and display, and figures about its image.

import type { Feature } from '../parts/commands/registry.ts';
import { COMPARING_COMMANDS } from './commands/comparing.ts';
import { DISPLAY_COMMANDS } from './commands/display.ts';
import { STEP_COMMANDS } from './commands/steps.ts';

export { Inspector } from './Inspector.tsx';

export const INSPECTOR: Feature = { commands: [...DISPLAY_COMMANDS, ...STEP_COMMANDS, ...COMPARING_COMMANDS] };
