// Parts of the command list as menus within the page.

import { Check } from 'lucide-react';
import { ContextMenu, DropdownMenu } from 'radix-ui';
import { Fragment, type ReactNode } from 'react';
import { Keys } from '../../ui/Keys.tsx';
import { type Command, isEnabled, runCommand } from './command.ts';
import { allCommands } from './registry.ts';

interface ItemsProps {
  kit: typeof ContextMenu | typeof DropdownMenu;
  include(command: Command): boolean;
}

function Items({ kit: { Item, Separator }, include }: ItemsProps): ReactNode {
  const commands = allCommands().filter(include);
  return commands.map((command, index) => (
    <Fragment key={command.id}>
      {index > 0 && commands[index - 1]?.section !== command.section && <Separator className="menu-separator" />}
      <Item className="menu-item" disabled={!isEnabled(command)} onSelect={() => runCommand(command)}>
        {command.label.replace(/^.*: /, '')}
        {command.checked?.() && <Check />}
        <Keys keys={command.keys} />
      </Item>
    </Fragment>
  ));
}

/** Right-clicking the child opens it. */
export function CommandMenu({ menu, children }: { menu: Command['menu']; children: ReactNode }): ReactNode {
  return (
    <ContextMenu.Root>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu" collisionPadding={8}>
          <Items kit={ContextMenu} include={(command) => command.menu === menu} />
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}

/** Clicking the child opens it. */
export function CommandDropdown({ section, children }: { section: string; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="end" sideOffset={4} collisionPadding={8}>
          <Items kit={DropdownMenu} include={(command) => command.section === section} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
