import { expect, test } from 'vitest';
import { isRunning, NO_CHECKS, withChange } from '../../renderer/review/checks.ts';

const entry = (name: string, status?: string, severity = 0) => ({
  check: { name },
  result: status && { name, status, severity },
});
const after = (checks, change, lastEdit?) =>
  withChange(checks, { entries: [], removed: [], stopped: false, approvals: [], ...change }, lastEdit);
const names = ({ entries }) => entries.map(({ check }) => check.name);

const listed = after(NO_CHECKS, {
  entries: [
    entry('z'),
    entry('tolerated', 'passed', 9),
    entry('a'),
    entry('faint', 'failed', 1),
    entry('gross', 'failed', 5),
  ],
});

test('failures come worst first, then what waits by name, then passes', () => {
  expect(names(listed)).toEqual(['gross', 'faint', 'a', 'z', 'tolerated']);
  expect([isRunning(listed), isRunning(after(listed, { stopped: true }))]).toEqual([true, false]);
  expect(isRunning(after(listed, { entries: [entry('a', 'passed')], removed: ['z'] }))).toBe(false);
});

test('a check that runs again keeps its place but not its result, and the other rows stay the same objects', () => {
  const again = after(after(listed, { entries: [entry('gross')] }), { entries: [entry('gross')] });
  expect([names(again), again.entries[0].result]).toEqual([names(listed), undefined]);
  expect(again.entries[1]).toBe(listed.entries[1]);
  expect(names(after(again, { entries: [entry('gross', 'passed')] })).at(-1)).toBe('gross');
});

test('each approval remembers the edit that it followed', () => {
  const [a, b] = [{ name: 'a' }, { name: 'b' }];
  const edits = ({ approvals }) => approvals.map(({ lastEdit }) => lastEdit);
  const both = after(after(listed, { approvals: [a] }, 1), { approvals: [a, b] }, 2);
  expect([edits(both), edits(after(both, { approvals: [a] }, 3))]).toEqual([[1, 2], [1]]);
});
