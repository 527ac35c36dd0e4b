import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

type ButtonProps = ComponentProps<'button'>;

export function Button({
  icon: Icon,
  primary,
  children,
  ...rest
}: ButtonProps & { icon?: LucideIcon; primary?: boolean }): ReactNode {
  return (
    <button type="button" className={primary ? 'button primary' : 'button'} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  icon: Icon,
  label,
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}
