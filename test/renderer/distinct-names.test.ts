import fc from 'fast-check';
import { expect, test } from 'vitest';
import { distinctNames } from '../../renderer/ui/distinct-names.ts';

test('a name grows only by the folders that tell it from the others', () => {
  expect(distinctNames(['/w/r1/out.png', '/w/r2/out.png', '/w/r2/in.png', '/w/r2/in.png'])).toEqual([
    'r1/out.png',
    'r2/out.png',
    'in.png',
    'in.png',
  ]);
  expect(distinctNames(['/old/e2e/shots/', '/new/e2e/shots'])).toEqual(['old/e2e/shots', 'new/e2e/shots']);
  expect(distinctNames(['/a/b', '/x/a/b'])).toEqual(['/a/b', 'x/a/b']);
});

test('different paths have different names, which are their tails', () => {
  const path = fc.array(fc.constantFrom('/a', '/b', '/ab'), { minLength: 1, maxLength: 4 }).map((all) => all.join(''));
  const property = fc.property(fc.array(path), (paths) => {
    const names = distinctNames(paths);
    expect(new Set(names).size).toBe(new Set(paths).size);
    expect(paths.filter((each, index) => !each.endsWith(names[index]))).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});
