import { Dialog as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  /** Sets the width and the place. */
  className?: string;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is mounted. */
export function Dialog({ title, className = '', onClose, children }: Props): ReactNode {
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="dialog-overlay" />
        <Primitive.Content className={`dialog ${className}`} aria-describedby={undefined}>
          <Primitive.Title className="dialog-title">{title}</Primitive.Title>
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
