// Deals the panes into rows, so that their pictures are as large as they can be.
import type { Size } from '../../app/model/geometry.ts';
import type { Arrangement } from '../../app/model/workspace.ts';

/** A pane's header and footer, in CSS pixels. */
const TRIM = 50;
/** The squarest grid stays unless another makes the pictures this much wider. */
const LEAST_GAIN = 1.03;

export const ROWS_SPLIT = 'rows';
export const rowName = (index: number): string => `row-${index}`;
export const slotName = (id: string): string => `pane-${id}`;

export const sharesFit = (shares: Record<string, number>, names: string[]): boolean =>
  String(Object.keys(shares).sort()) === String(names.toSorted());

const inRowsOf = (ids: string[], columns: number): string[][] =>
  Array.from({ length: Math.ceil(ids.length / columns) }, (_, row) => ids.slice(row * columns, (row + 1) * columns));

function keepsDividers(rows: string[][], splits: Arrangement['splits']): boolean {
  const parts = new Map(rows.map((row, index) => [rowName(index), row.map(slotName)]));
  parts.set(ROWS_SPLIT, [...parts.keys()]);
  return Object.entries(splits).every(([name, shares]) => sharesFit(shares, parts.get(name) ?? []));
}

/** `aspect` is the pictures' width over their height. Once a divider has been moved, its rows stay. */
export function rowsOf(ids: string[], area: Size, aspect: number, splits: Arrangement['splits']): string[][] {
  const count = ids.length;
  const squarest = count <= 2 ? count : Math.ceil(count / 2);
  const evenColumns = ids.map((_, rows) => Math.ceil(count / (rows + 1)));
  const widthWith = (columns: number): number =>
    Math.min(area.width / columns, (area.height / Math.ceil(count / columns) - TRIM) * aspect) *
    (columns === squarest ? LEAST_GAIN : 1);
  const ranked = [...new Set([squarest, ...evenColumns])]
    .sort((a, b) => widthWith(b) - widthWith(a))
    .map((columns) => inRowsOf(ids, columns));
  return ranked.find((rows) => keepsDividers(rows, splits)) ?? (ranked[0] as string[][]);
}
