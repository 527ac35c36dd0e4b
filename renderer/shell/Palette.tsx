import { Command as List } from 'cmdk';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { MENUS } from '../../app/model/messages.ts';
import { isEnabled, runCommand } from '../parts/commands/command.ts';
import { allCommands } from '../parts/commands/registry.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Keys } from '../ui/Keys.tsx';

export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const commands = MENUS.flatMap((menu) =>
    allCommands().filter((command) => command.menu === menu && isEnabled(command)),
  );
  return (
    <Dialog title="Search commands" className="palette" onClose={onClose}>
      <List label="Search commands" loop>
        <List.Input placeholder="Search commands" />
        <List.List>
          <List.Empty>No command matches.</List.Empty>
          {commands.map((command) => (
            <List.Item
              key={command.id}
              className="menu-item"
              value={command.label}
              onSelect={() => {
                onClose();
                void runCommand(command);
              }}
            >
              <span className="menu-name">{command.menu}</span>
              {command.label}
              {command.checked?.() && <Check />}
              <Keys keys={command.keys} />
            </List.Item>
          ))}
        </List.List>
      </List>
    </Dialog>
  );
}
