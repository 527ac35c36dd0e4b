// Suites as people edit them.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { addCheck } from '../../app/checks/suite/add-check.ts';
import { withEntry } from '../../app/checks/suite/text.ts';
import { check } from '../../app/index.ts';
import { pagePng, trees } from './support.ts';

const tree = trees();
const files = { 'out/a.png': pagePng(), 'base/a.png': pagePng() };
const BY_HAND = `// Screenshots
{
\t"version": 1, /* not 2 */
\t"checks": [
\t\t{ "name": "ui", "actual": "out/**/*.png", "baseline": "base", }, // all pages
\t\t// { "actual": "later" },
\t],
}
`;

test('comments and trailing commas are read', async () => {
  expect((await check(tree({ ...files, 's.json': BY_HAND })('s.json'))).passed).toEqual(['ui/a.png']);
});

const nested = (depth: number) =>
  `{"version": 1, "checks": [{"baseline": "b", "actual": ${'{"source": {"path": "a"}, "steps": [{"op": "difference", "reference": '.repeat(depth)}{"source": {"path": "a"}}${'}]}'.repeat(depth)}}]}`;

test.each([
  [BY_HAND.replace('"ui",', '"ui"'), /line 5, column 18: .*comma expected/],
  [BY_HAND.replace('"base"', '"base\\shots"'), /line 5, .*backslash/],
  [BY_HAND.replace('"name"', '"nmae"'), /line 5, column 13: at checks.0: .*nmae/],
  [BY_HAND.replace('"name"', '"baseline"'), /line 5, column 49: .*"baseline" twice/],
  [BY_HAND.replace('"name"', '"__proto__"'), /line 5, column 5/],
  [BY_HAND.replace('1,', '"1",').replaceAll('\n', '\r\n'), /line 3, column 13: at version/],
  ['', /line 1, column 1/],
  [nested(20), /nested at most 16 deep/],
  [nested(5000), /nested more than 100 deep/],
  ['['.repeat(1e6), /nested more than 100 deep/],
])('fault %# is placed', (text, message) =>
  expect(check(tree({ 's.json': text })('s.json'))).rejects.toMatchObject({
    code: 'faulty-json',
    message: expect.stringMatching(message),
  }),
);

describe('adding a check', () => {
  const add = (at, name: string) => {
    const [actual, reference] = ['out', 'base'].map((side) => ({ source: { path: at(side, 'a.png') }, steps: [] }));
    return addCheck(at('s.json'), name, { actual, reference, options: {} });
  };

  test('keeps comments, indentation, line ends and the byte order mark', async () => {
    const asOnWindows = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    const at = tree({ ...files, 's.json': asOnWindows(BY_HAND) });
    await add(at, 'new');
    const entry = '\t\t{\n\t\t\t"name": "new",\n\t\t\t"actual": "out/a.png",\n\t\t\t"baseline": "base/a.png"\n\t\t},\n';
    expect(readFileSync(at('s.json'), 'utf8')).toBe(asOnWindows(BY_HAND.replace('\t],', `${entry}\t],`)));
  });

  test.each([
    ['ui/a.png', 'duplicate-check'],
    ['x'.repeat(5000), 'faulty-json'],
  ])('refuses what would spoil the suite (%#)', async (name, code) => {
    const at = tree({ ...files, 's.json': BY_HAND });
    await expect(add(at, name)).rejects.toMatchObject({ code });
    expect(readFileSync(at('s.json'), 'utf8')).toBe(BY_HAND);
  });

  test('gives sound JSON with every comment, however the list is laid out', () => {
    const gap = fc
      .array(fc.constantFrom(' ', '\n', '\t', '/* ], */', '// ], \n'), { maxLength: 3 })
      .map((parts) => parts.join(''));
    const layout = fc.tuple(fc.array(fc.tuple(gap, gap), { maxLength: 3 }), fc.boolean(), gap);
    const property = fc.property(layout, ([gaps, comma, end]) => {
      const items = gaps.map(([before, after], index) => `${before}{"n": ${index}}${after}`);
      const text = `{"checks": [${items.join(',')}${comma && items.length > 0 ? ',' : ''}${end}]}`;
      const [longer, errors] = [withEntry(text, { n: items.length }), []];
      const { checks } = parse(longer, errors, { allowTrailingComma: comma });
      expect([errors, checks.map(({ n }) => n)]).toEqual([[], [...Array(items.length + 1).keys()]]);
      expect(longer.match(/\/[*/] \]/g)).toEqual(text.match(/\/[*/] \]/g));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
