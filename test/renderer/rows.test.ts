import { expect, test } from 'vitest';
import { rowsOf } from '../../renderer/panes/rows.ts';

const AREA = { width: 1400, height: 1000 };
const shapeOf = (count, aspect, splits = {}) =>
  rowsOf([...'abcdef'].slice(0, count), AREA, aspect, splits)
    .map((row) => row.join(''))
    .join(' ');

test.each([
  [2, 16 / 9, 'a b'],
  [2, 1, 'ab'],
  [3, 9 / 16, 'abc'],
  [3, 3 / 2, 'ab c'],
  [4, 3 / 2, 'ab cd'],
  [4, 8, 'a b c d'],
  [6, 16 / 9, 'ab cd ef'],
])('%d pictures of aspect %d stand as %s', (count, aspect, shape) => expect(shapeOf(count, aspect)).toBe(shape));

test('a divider that the user has moved keeps its rows', () => {
  expect(shapeOf(2, 4, { 'row-0': { 'pane-a': 30, 'pane-b': 70 } })).toBe('ab');
  expect(shapeOf(4, 8, { rows: { 'row-0': 30, 'row-1': 70 } })).toBe('ab cd');
  expect(shapeOf(2, 0.2, { rows: { 'row-0': 30, 'row-1': 70 } })).toBe('a b');
});
