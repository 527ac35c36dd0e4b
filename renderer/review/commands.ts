import type { Command } from '../commands/command.ts';

export const REVIEW_COMMANDS: Command[] = [];
