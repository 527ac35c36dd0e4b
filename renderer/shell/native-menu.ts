import { on, request } from '../host/bridge.ts';
import { isEnabled, runCommand } from '../parts/commands/command.ts';
import { allCommands, commandNamed, onCommandStateChange } from '../parts/commands/registry.ts';

const REST_MS = 250;

/** Keeps the application menu in step with the commands. */
export function mirrorMenu(): void {
  let sent = '';
  let timer: number | undefined;
  function send(): void {
    const commands = allCommands().map((command) => {
      const { id, label, menu, section, keys } = command;
      return { id, label, menu, section, keys, enabled: isEnabled(command), checked: command.checked?.() };
    });
    if (JSON.stringify(commands) === sent) return;
    sent = JSON.stringify(commands);
    void request('setMenu', { commands });
  }
  onCommandStateChange(() => {
    clearTimeout(timer);
    timer = window.setTimeout(send, REST_MS);
  });
  on('command', ({ id }) => runCommand(commandNamed(id)));
  send();
}
