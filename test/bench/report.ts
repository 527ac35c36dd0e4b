// Sections print Markdown, ready for docs/performance.md.

type Cell = string | number | undefined;

/** Three significant digits; a dash for what was not measured. */
export function figure(value: Cell): string {
  if (typeof value !== 'number') return value ?? '-';
  return value >= 1000 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
}

/** How many times as long the other took. */
export function times(other: number | undefined, ours: number): string {
  return other === undefined ? '-' : `${(other / ours).toFixed(other / ours < 10 ? 2 : 0)}x`;
}

export function printTable(title: string, header: readonly string[], rows: readonly (readonly Cell[])[]): void {
  const lines = [header, header.map((_, column) => (column ? '--:' : '---')), ...rows];
  console.log(`### ${title}\n\n${lines.map((cells) => `| ${cells.map(figure).join(' | ')} |`).join('\n')}\n`);
}

export function skip(what: string, why: string): void {
  console.log(`SKIPPED ${what}: ${why}\n`);
}

/** For outputs that disagree. The run goes on, and ends with status 1. */
export function fail(message: string): void {
  console.log(`FAILED ${message}\n`);
  process.exitCode = 1;
}
