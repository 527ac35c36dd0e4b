import { messageOf } from '../../app/model/errors.ts';
import type { MenuCommand } from '../../app/model/messages.ts';
import { notify } from '../store/session.ts';

/** One object feeds the native menu, the palette, the shortcut sheet and the key bindings. */
export interface Command extends Omit<MenuCommand, 'enabled' | 'checked'> {
  /** Further bindings, which are not shown. */
  otherKeys?: string[];
  enabled?(): boolean;
  checked?(): boolean;
  run(): unknown;
}

export const isEnabled = (command: Command): boolean => command.enabled?.() ?? true;

/** A failure becomes a notice. */
export async function runCommand(command: Command): Promise<void> {
  try {
    if (isEnabled(command)) await command.run();
  } catch (error) {
    notify(messageOf(error));
  }
}
