import { Switch as Primitive } from 'radix-ui';
import { type ReactNode, useId } from 'react';

interface Props {
  label: string;
  hint?: string | undefined;
  value: boolean;
  onChange(value: boolean): void;
  /** Shown before the switch. */
  children?: ReactNode;
}

export function Switch({ label, hint, value, onChange, children }: Props): ReactNode {
  const id = useId();
  return (
    <div className="row switch-row" title={hint}>
      <label className="row-label" htmlFor={id}>
        {label}
      </label>
      {children}
      <Primitive.Root id={id} className="switch" checked={value} onCheckedChange={onChange}>
        <Primitive.Thumb />
      </Primitive.Root>
    </div>
  );
}
