import type { ReactNode } from 'react';
import type { Rect } from '../../app/model/geometry.ts';
import { MAX_SIDE } from '../../app/model/limits.ts';
import { NumberField } from './NumberField.tsx';

const PARTS = ['x', 'y', 'width', 'height'] as const;

export function RectFields({
  label,
  value,
  onChange,
}: {
  label: string;
  value: Rect;
  onChange(rect: Rect): void;
}): ReactNode {
  return (
    <div className="rect-fields">
      {PARTS.map((part) => (
        <span key={part} data-prefix={part[0]}>
          <NumberField
            label={`${label} ${part}`}
            integer
            limits={[part.length === 1 ? 0 : 1, MAX_SIDE]}
            value={value[part]}
            onChange={(number) => onChange({ ...value, [part]: number })}
          />
        </span>
      ))}
    </div>
  );
}
