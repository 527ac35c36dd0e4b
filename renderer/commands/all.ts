// The one list of commands. Where several share a key, the last that is enabled takes it.
import { FILE_COMMANDS } from '../files/commands.ts';
import { REVIEW_COMMANDS } from '../review/commands.ts';
import type { Command } from './command.ts';
import { COMPARING_COMMANDS } from './comparing.ts';
import { DISPLAY_COMMANDS } from './display.ts';
import { GENERAL_COMMANDS } from './general.ts';
import { PANE_COMMANDS } from './panes.ts';
import { NUDGE_COMMANDS, READING_COMMANDS } from './reading.ts';
import { VIEW_COMMANDS } from './view.ts';

export const allCommands = (): Command[] => [
  ...GENERAL_COMMANDS,
  ...VIEW_COMMANDS,
  ...DISPLAY_COMMANDS,
  ...PANE_COMMANDS,
  ...READING_COMMANDS,
  ...COMPARING_COMMANDS,
  ...FILE_COMMANDS,
  ...REVIEW_COMMANDS,
  ...NUDGE_COMMANDS,
];

export function commandNamed(id: string): Command {
  const command = allCommands().find((candidate) => candidate.id === id);
  if (!command) throw new Error(`There is no command ${id}.`);
  return command;
}
