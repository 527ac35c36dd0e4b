import type { ReactNode } from 'react';

/** A caption and its controls, on the inspector's grid. Controls carry their own accessible names. */
export function Row({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string | undefined;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="row" title={hint}>
      <span className="row-label">{label}</span>
      <div className="row-controls">{children}</div>
    </div>
  );
}
