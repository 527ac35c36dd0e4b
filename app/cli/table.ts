/** Rows of text in aligned columns: the first to the left, the others, which hold figures, to the right. */
export function formatTable(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const align = (cell: string, column: number): string => cell[column ? 'padStart' : 'padEnd'](widthOf(column));
  return rows.map((row) => row.map(align).join('  ').trimEnd());
}
