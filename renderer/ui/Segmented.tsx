import { ToggleGroup } from 'radix-ui';
import type { ReactNode } from 'react';
import { label as labelOf } from './names.ts';

interface Props<Value> {
  label: string;
  value: Value;
  options: readonly Value[];
  name?(value: Value): string;
  /** Called for the chosen option too. */
  onChange(value: Value): void;
}

export function Segmented<Value extends string>({
  label,
  value,
  options,
  name = labelOf,
  onChange,
}: Props<Value>): ReactNode {
  return (
    <ToggleGroup.Root
      className="segmented"
      type="single"
      orientation="horizontal"
      aria-label={label}
      value={value}
      onValueChange={(chosen) => onChange((chosen || value) as Value)}
    >
      {options.map((option) => (
        <ToggleGroup.Item key={option} value={option}>
          {name(option)}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
