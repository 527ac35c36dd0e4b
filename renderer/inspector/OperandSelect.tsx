import type { ReactNode } from 'react';
import type { Operand, Pane } from '../../app/model/workspace.ts';
import { arrangementOf, useDocument } from '../state/document.ts';
import { operandName } from '../state/labels.ts';
import { CURRENT, ofPane, REFERENCE } from '../state/presets.ts';
import { dependsOn } from '../state/recipes.ts';
import { Select } from '../ui/Select.tsx';

const keyOf = (operand: Operand): string => ('id' in operand ? `${operand.kind} ${operand.id}` : operand.kind);

interface Props {
  label: string;
  /** Panes that are built on this one are left out. */
  pane: Pane;
  value: Operand;
  onChange(operand: Operand): void;
}

/** A long list is more easily searched in the file list. */
const MAX_FILES = 30;

export function OperandSelect({ label, pane, value, onChange }: Props): ReactNode {
  const document = useDocument();
  const panes = arrangementOf(document).panes.filter((other) => !dependsOn(document, other, pane.id));
  const files = document.files.filter(({ id }, index) => index < MAX_FILES || id === document.current);
  const all = [
    CURRENT,
    REFERENCE,
    ...panes.map(({ id }) => ofPane(id)),
    ...files.map(({ id }): Operand => ({ kind: 'file', id })),
    value,
  ];
  const operands = new Map(all.map((operand) => [keyOf(operand), operand]));
  return (
    <Select
      label={label}
      options={[...operands.keys()]}
      name={(key) => operandName(document, operands.get(key) as Operand)}
      value={keyOf(value)}
      onChange={(key: string) => onChange(operands.get(key) as Operand)}
    />
  );
}
