import { Command as List } from 'cmdk';
import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { MENUS } from '../../app/model/messages.ts';
import { request } from '../host/bridge.ts';
import { type Command, isEnabled, runCommand } from '../parts/commands/command.ts';
import { allCommands } from '../parts/commands/registry.ts';
import { useSession } from '../state/session.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { distinctNames } from '../ui/distinct-names.ts';
import { Keys } from '../ui/Keys.tsx';
import { search } from './search.ts';

function recentCommands(paths: string[]): Command[] {
  const names = distinctNames(paths);
  return paths.map((path, index) => ({
    id: path,
    label: `Open recent: ${names[index]}`,
    menu: 'File',
    keywords: () => [path],
    run: () => request('openRecent', { path }),
  }));
}

function entriesNow(): { command: Command; label: string; keywords: string[] | undefined }[] {
  const all = [...allCommands(), ...recentCommands(useSession.getState().recent)].filter(isEnabled);
  return MENUS.flatMap((menu) => all.filter((command) => command.menu === menu)).map((command) => ({
    command,
    label: command.label,
    keywords: command.keywords?.(),
  }));
}

export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const [entries] = useState(entriesNow);
  const [typed, setTyped] = useState('');
  return (
    <Dialog title="Search commands" className="palette" onClose={onClose}>
      <List label="Search commands" loop shouldFilter={false}>
        <List.Input placeholder="Search commands" value={typed} onValueChange={setTyped} />
        <List.List>
          <List.Empty>No command matches.</List.Empty>
          {search(entries, typed).map(({ item: { command }, through }) => (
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
              {through && <span className="found-by">{through}</span>}
              {command.checked?.() && <Check />}
              <Keys keys={command.keys} />
            </List.Item>
          ))}
        </List.List>
      </List>
    </Dialog>
  );
}
