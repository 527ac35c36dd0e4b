import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { label as labelOf } from './names.ts';
import { Row } from './Row.tsx';

interface Choices<Value> {
  label: string;
  hint?: string;
  options: readonly Value[];
  name?(value: Value): string;
}

type Props<Value> = Choices<Value> &
  (
    | { value: Value; onChange(value: Value): void; unset?: never }
    /** `unset` names the choice of no value. */
    | { value: Value | undefined; onChange(value: Value | undefined): void; unset: string }
  );

export function Select<Value extends string | number>(props: Props<Value>): ReactNode {
  const { label, hint, value, onChange, unset, name = labelOf } = props;
  // A value chosen for another image stays on show, as the cause of the pane's error.
  const options = value === undefined || props.options.includes(value) ? props.options : [...props.options, value];
  return (
    <Row label={label} hint={hint}>
      <select
        className="select"
        aria-label={label}
        value={value ?? ''}
        onChange={({ target }) => onChange(options.find((option) => String(option) === target.value) as Value)}
      >
        {unset && <option value="">{unset}</option>}
        {options.map((option) => (
          <option key={option} value={option}>
            {name(option)}
          </option>
        ))}
      </select>
      <ChevronDown className="select-arrow" />
    </Row>
  );
}
