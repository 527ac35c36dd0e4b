import { ChevronRight } from 'lucide-react';
import { Collapsible } from 'radix-ui';
import type { ReactNode } from 'react';
import { create } from 'zustand';

/** By title, so that a section stays as the user left it from pane to pane. */
const useOpened = create<Partial<Record<string, boolean>>>()(() => ({}));

interface Props {
  title: string;
  /** Buttons or a remark, at the right of the heading. */
  aside?: ReactNode;
  closed?: boolean;
  /** A lighter heading, for use within another section. */
  minor?: boolean;
  children: ReactNode;
}

/** A closed section's children are not mounted, so they ask the engine nothing. */
export function Section({ title, aside, closed = false, minor = false, children }: Props): ReactNode {
  const open = useOpened((opened) => opened[title] ?? !closed);
  return (
    <Collapsible.Root asChild open={open} onOpenChange={(now) => useOpened.setState({ [title]: now })}>
      <section className={minor ? 'section minor' : 'section'} aria-label={title}>
        <header>
          <Collapsible.Trigger className="section-title">
            <ChevronRight />
            {title}
          </Collapsible.Trigger>
          {aside}
        </header>
        <Collapsible.Content className="section-body">{children}</Collapsible.Content>
      </section>
    </Collapsible.Root>
  );
}
