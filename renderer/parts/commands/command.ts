import { problemOf } from '../../../app/model/errors.ts';
import type { MenuCommand } from '../../../app/model/messages.ts';
import { notify } from '../../state/session.ts';
import { commitTyping, typingField } from '../../ui/typing.ts';
import { notifyOf } from '../notices.ts';

/** One object feeds the native menu, the palette, the shortcut sheet and the key bindings. */
export interface Command extends Omit<MenuCommand, 'enabled' | 'checked'> {
  /** Further bindings, which are not shown. */
  otherKeys?: string[];
  /** Holding the key down does not run it again. */
  once?: boolean;
  /** While it is enabled, it takes its keys from any other command that has them. */
  precedes?: boolean;
  /** What else the palette finds it by. */
  keywords?(): string[];
  enabled?(): boolean;
  checked?(): boolean;
  run(): unknown;
}

export type Behaviour = Pick<Command, 'enabled' | 'run'>;

export const isEnabled = (command: Behaviour): boolean => command.enabled?.() ?? true;

/** What is typed in a field takes effect first. A failure becomes a notice. */
export async function runCommand(command: Behaviour): Promise<void> {
  const field = typingField();
  if (field?.ariaInvalid === 'true') return notify(`"${field.value}" is not a number. Mend it, or press Esc.`);
  commitTyping();
  try {
    if (isEnabled(command)) await command.run();
  } catch (error) {
    notifyOf(problemOf(error));
  }
}

/** Commands that stand together in a menu. */
export const section = (menu: Command['menu'], name: string, commands: Omit<Command, 'menu'>[]): Command[] =>
  commands.map((command) => ({ ...command, menu, section: name }));

export const DIRECTIONS = [
  { name: 'left', key: 'ArrowLeft', right: -1, down: 0 },
  { name: 'right', key: 'ArrowRight', right: 1, down: 0 },
  { name: 'up', key: 'ArrowUp', right: 0, down: -1 },
  { name: 'down', key: 'ArrowDown', right: 0, down: 1 },
];
