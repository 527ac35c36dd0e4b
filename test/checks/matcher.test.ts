import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { afterEach, expect, test, vi } from 'vitest';
import { toMatchImage } from '../../app/checks/matcher.ts';
import { nudge, page, pagePng, trees } from './support.ts';

expect.extend({ toMatchImage });
afterEach(() => vi.unstubAllEnvs());

const tree = trees();
const [same, changed] = [pagePng(), pagePng(nudge(5, 5))];
/** Calls the matcher as Jest does, under one of its rules for snapshots. */
const under = (rule: string, at, ...args) =>
  toMatchImage.call({ testPath: at('a.test.js'), snapshotState: { _updateSnapshot: rule } }, ...args);

test('takes bytes, a path or an image', async () => {
  const at = tree({ 'a.png': same, 'b.png': changed });
  for (const received of [same, at('a.png'), page()]) await expect(received).toMatchImage(at('a.png'));
  await expect(changed).not.toMatchImage(at('a.png'));
  await expect(changed).toMatchImage(at('a.png'), { tolerance: { maxAbs: 1 } });
});

test('the built matcher loads as CommonJS, as Jest needs', async () => {
  const built = createRequire(import.meta.url)('planescope/matcher');
  const at = tree({ 'a.png': same });
  const passes = async (received) => (await built.toMatchImage.call({}, received, at('a.png'))).pass;
  expect([await passes(same), await passes(changed)]).toEqual([true, false]);
});

test('a mismatch says why, and leaves pictures beside an untouched baseline', async () => {
  const at = tree({ 'a.png': same });
  const { pass, message } = await under('new', at, changed, 'a.png');
  expect([pass, message()]).toEqual([false, expect.stringMatching(/R: 1 of 3072 samples differs/)]);
  expect([readFileSync(at('a.png')), readFileSync(at('planescope-pictures/a.actual.png'))]).toEqual([same, changed]);
  expect(existsSync(at('planescope-pictures/a.diff.png'))).toBe(true);
});

test('a missing baseline fails in CI, negated too, and is written elsewhere', async () => {
  const at = tree({});
  vi.stubEnv('CI', 'true');
  await expect(under('new', at, same, 'a.png')).rejects.toThrow(/no baseline/);
  vi.stubEnv('CI', '');
  await expect(under('none', at, same, 'a.png')).rejects.toThrow(/no baseline/);
  await expect(expect(same).not.toMatchImage(at('a.png'))).rejects.toThrow(/no baseline/);
  expect(existsSync(at('a.png'))).toBe(false);
  expect((await under('new', at, same, 'a.png')).pass).toBe(true);
  expect(readFileSync(at('a.png'))).toEqual(same);
});

test('--update replaces a baseline, but never with what is no image', async () => {
  const at = tree({ 'a.png': same });
  await expect(under('all', at, changed.subarray(0, 90), 'a.png')).rejects.toThrow();
  await expect(under('all', at, Promise.resolve(changed), 'a.png')).rejects.toThrow(/await/);
  expect(readFileSync(at('a.png'))).toEqual(same);
  await under('all', at, changed, 'a.png');
  expect(readFileSync(at('a.png'))).toEqual(changed);
});
