// The window and the library show the same messages as the command line, so no message may name an option.
import { readdirSync, readFileSync } from 'node:fs';
import { parseSync } from '@swc/core';
import { expect, test } from 'vitest';

const MAY_NAME_OPTIONS = /^(cli\/|launch\/|model\/command-line\.ts$)/;
/** Custom properties look like options. */
const STYLE_SHEETS = ['checks/report/page.ts'];
/** Those of Vitest, Jest and setpriv. */
const FOREIGN_OPTIONS = ['--update', '--pdeathsig'];

function optionsIn(code: string): string[] {
  const texts: string[] = [];
  JSON.stringify(parseSync(code, { syntax: 'typescript', target: 'esnext' }), (_, node) => {
    if (node?.type === 'StringLiteral' || node?.type === 'TemplateElement') texts.push(node.raw);
    return typeof node === 'bigint' ? null : node;
  });
  return texts.flatMap((text) => text.match(/(?<![\w!-])--[a-z][\w-]*/g) ?? []);
}

test('options are found in strings and templates, and not in comments or arithmetic', () => {
  expect(optionsIn('// --no\nlet a = "give --raw", b = `or --to`; --a;')).toEqual(['--raw', '--to']);
});

test('nothing outside the command line names an option', () => {
  const files = readdirSync('app', { recursive: true, encoding: 'utf8' }).filter(
    (name) => name.endsWith('.ts') && !MAY_NAME_OPTIONS.test(name) && !STYLE_SHEETS.includes(name),
  );
  const named = files.flatMap((name) =>
    optionsIn(readFileSync(`app/${name}`, 'utf8'))
      .filter((option) => !FOREIGN_OPTIONS.includes(option))
      .map((option) => `${name}: ${option}`),
  );
  expect(files.length).toBeGreaterThan(100);
  expect(named).toEqual([]);
});
