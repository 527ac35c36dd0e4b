import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Button, IconButton } from '../../ui/Button.tsx';
import { keyNames } from '../../ui/Keys.tsx';
import { runCommand } from './command.ts';
import { commandNamed, useCommandState } from './registry.ts';

function useCommandProps(id: string): ComponentProps<'button'> {
  const command = commandNamed(id);
  const { enabled, checked } = useCommandState(command);
  return {
    title: command.keys ? `${command.label} (${keyNames(command.keys).join('+')})` : command.label,
    disabled: !enabled,
    'aria-pressed': checked,
    // Enter clicks a button again and again for as long as it is held.
    onKeyDown: (event) => command.once && event.repeat && event.key === 'Enter' && event.preventDefault(),
    onClick({ currentTarget, detail: clicks }) {
      // Left with the focus, a clicked button would take Space and Enter from their own commands.
      if (clicks > 0) currentTarget.blur();
      void runCommand(command);
    },
  };
}

export function CommandButton({ id, ...rest }: { id: string } & ComponentProps<typeof Button>): ReactNode {
  return <Button {...useCommandProps(id)} {...rest} />;
}

export function CommandIcon({ id, icon }: { id: string; icon: LucideIcon }): ReactNode {
  return <IconButton icon={icon} label={commandNamed(id).label} {...useCommandProps(id)} />;
}
