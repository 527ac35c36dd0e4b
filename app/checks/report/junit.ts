import type { WordedResult } from '../../model/checks/results.ts';
import { type Markup, markup } from './markup.ts';

const seconds = (milliseconds: number): string => (milliseconds / 1000).toFixed(3);

/** New and missing checks are failures too: CI systems show skipped tests as green. */
function testCase({ name, status, reasons, verdict, ms }: WordedResult): Markup {
  const details = [...reasons, ...(verdict?.explanations.map(({ summary }) => summary) ?? [])];
  const failure =
    status !== 'passed' && markup`<failure type="${status}" message="${reasons[0]}">${details.join('\n')}</failure>`;
  const notes = verdict?.notes.length ? markup`<system-out>${verdict.notes.join('\n')}</system-out>` : undefined;
  return markup`    <testcase classname="planescope" name="${name}" time="${seconds(ms)}">${failure}${notes}</testcase>\n`;
}

export function junitReport(results: readonly WordedResult[]): string {
  const failures = results.filter(({ status }) => status !== 'passed').length;
  const time = seconds(results.reduce((sum, { ms }) => sum + ms, 0));
  const totals = markup`name="planescope" tests="${results.length}" failures="${failures}" errors="0" time="${time}"`;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite ${totals}>
${results.map(testCase)}  </testsuite>
</testsuites>
`.text;
}
