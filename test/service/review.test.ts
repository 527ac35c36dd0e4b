import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test, vi } from 'vitest';
import { save } from '../../app/index.ts';
import { NO_CHECKS, withChange } from '../../renderer/review/checks.ts';
import { scratchFolder } from '../support/files.ts';
import { imageOf } from '../support/images.ts';
import { connect, openPage, openService } from './support.ts';

const scratch = scratchFolder();
const PATIENT = { timeout: 60_000, interval: 10 };

/** A listing of a target that is in here ends only when its promise does. */
const held = vi.hoisted(() => new Map());
vi.mock('../../app/checks/suite/plan.ts', async (original) => {
  const real = await original();
  const planChecks = async (target, ...rest) => {
    const plan = await real.planChecks(target, ...rest);
    await held.get(target.actual?.path)?.();
    return plan;
  };
  return { ...real, planChecks };
});

function gate() {
  let resolve: () => void;
  const promise = new Promise<void>((done) => (resolve = done));
  return { promise, resolve };
}

async function flat(path: string, level: number) {
  mkdirSync(dirname(path), { recursive: true });
  await save(imageOf(new Uint8Array(32).fill(level), 8, 4), path);
}

/** Each file's level in the actual and in the baseline folder. */
async function folders(name: string, files: Record<string, number[]>) {
  const [actual, baseline] = [scratch(name, 'out'), scratch(name, 'golden')];
  for (const [file, [ours, theirs]] of Object.entries(files)) {
    await Promise.all([flat(`${actual}/${file}`, ours), flat(`${baseline}/${file}`, theirs)]);
  }
  return { actual: { path: actual }, baseline: { path: baseline } };
}

async function reviewer(name: string, ...targets) {
  const page = await openPage(openService(scratch(name, 'profile')));
  for (const { suite, actual, baseline } of targets) {
    page.answers.push(...(suite ? [suite.path] : [actual.path, baseline.path]));
    await page.call('chooseChecks', { kind: suite ? 'suite' : 'folders' });
  }
  const stateOf = (id: number) =>
    page
      .heard('reviewChanged')
      .filter(({ review }) => review === id)
      .reduce((checks, { change }) => withChange(checks, change, undefined), NO_CHECKS);
  const statuses = (id: number) => stateOf(id).entries.map(({ check, result }) => `${check.name} ${result?.status}`);
  return {
    ...page,
    stateOf,
    statuses,
    follow: (review: number, target, more = {}) =>
      page.call('followReview', { review, target, visible: true, ...more }),
    lists: (id: number, ...expected: string[]) => expect.poll(() => statuses(id), PATIENT).toEqual(expected),
    approve(review: number, name: string) {
      const { stamp } = stateOf(review).entries.find(({ check }) => check.name === name).check;
      return page.call('approveCheck', { review, name, stamp });
    },
  };
}

test.each([
  ['closed', 2],
  ['given another target', 1],
])('the late listing of a review that was %s does not replace the open one', async (name, open) => {
  const [slow, wanted] = [await folders(`${name} slow`, { 'a.png': [5, 5] }), await folders(name, { 'a.png': [9, 5] })];
  const page = await reviewer(name, slow, wanted);
  const [listed, released] = [gate(), gate()];
  held.set(slow.actual.path, () => {
    listed.resolve();
    return released.promise;
  });
  await page.follow(1, slow);
  await listed.promise;
  const closing = open === 2 && page.call('closeReview', { review: 1 });
  await page.follow(open, wanted);
  if (closing) await page.lists(2, 'a.png failed');
  released.resolve();
  await closing;

  await page.call('runReview', { review: open });
  await page.lists(open, 'a.png failed');
  const checked = page.heard('reviewChanged').flatMap(({ change }) => change.entries);
  expect(new Set(checked.map(({ check }) => check.actual.source.path))).toEqual(
    new Set([`${wanted.actual.path}/a.png`]),
  );
});

test('checks run again as files change, come and go, and only the changed source is announced', async () => {
  const target = await folders('live', { 'a.png': [1, 1], 'b.png': [2, 2] });
  const page = await reviewer('live', target);
  await page.follow(1, target);
  await page.lists(1, 'a.png passed', 'b.png passed');
  await flat(`${target.actual.path}/b.png`, 3);
  await page.lists(1, 'b.png failed', 'a.png passed');
  expect(page.heard('sourceChanged').map(({ id }) => id)).toEqual([`${target.actual.path}/b.png`]);

  for (const { path } of Object.values(target)) rmSync(`${path}/a.png`);
  await flat(`${target.actual.path}/c.png`, 3);
  await page.lists(1, 'c.png new', 'b.png failed');
  rmSync(target.actual.path, { recursive: true });
  await page.lists(1);
  expect(page.stateOf(1).problem.text).toContain(target.actual.path);
});

test('the selected check runs first, and a stopped run stays stopped until it is resumed', async () => {
  await flat(scratch('long', 'a.png'), 1);
  const side = { source: { path: 'a.png' }, steps: [{ op: 'resize', factor: [64, 64] }] };
  const checks = Array.from({ length: 2000 }, (_, index) => ({
    name: `${index + 1000}`,
    actual: side,
    baseline: side,
  }));
  const target = { suite: { path: scratch('long', 'suite.json') } };
  writeFileSync(target.suite.path, JSON.stringify({ version: 1, checks }));
  const page = await reviewer('long', target);
  const done = () => page.stateOf(1).entries.flatMap(({ result }) => result?.name ?? []);

  await page.follow(1, target, { selected: '2999' });
  await expect.poll(done, PATIENT).toContain('2999');
  await page.call('stopReview', { review: 1 });
  const atStop = done();
  expect(atStop).not.toContain('2998');
  await page.follow(1, target, { selected: '2998' });
  await expect.poll(done, PATIENT).toContain('2998');
  expect([page.stateOf(1).stopped, done().length]).toEqual([true, atStop.length + 1]);
  await page.call('runReview', { review: 1 });
  await expect.poll(() => done().length, PATIENT).toBeGreaterThan(atStop.length + 1);
});

test('only what was seen is approved, and only once', async () => {
  const target = await folders('seen', { 'a.png': [9, 5] });
  const [actual, baseline] = [`${target.actual.path}/a.png`, `${target.baseline.path}/a.png`];
  const page = await reviewer('seen', target);
  const before = readFileSync(baseline);
  await page.follow(1, target);
  await page.lists(1, 'a.png failed');
  const [{ check: seen }] = page.stateOf(1).entries;

  // The service has checked the new file, but the user's click was on the old one.
  await flat(actual, 77);
  const isRechecked = ([{ check, result }] = page.stateOf(1).entries) => check.stamp !== seen.stamp && Boolean(result);
  await expect.poll(isRechecked, PATIENT).toBe(true);
  const late = page.call('approveCheck', { review: 1, name: 'a.png', stamp: seen.stamp });
  await expect(late).rejects.toMatchObject({ code: 'changed-file' });
  expect(readFileSync(baseline)).toEqual(before);

  const twice = await Promise.allSettled([page.approve(1, 'a.png'), page.approve(1, 'a.png')]);
  expect(twice.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
  expect([readFileSync(baseline), page.statuses(1)]).toEqual([readFileSync(actual), ['a.png passed']]);
  expect(page.heard('sourceChanged').map(({ id }) => id)).toContain(baseline);
  await page.call('undoApproval', { review: 1 });
  expect([readFileSync(baseline), page.statuses(1)]).toEqual([before, ['a.png failed']]);
});

test('undo belongs to its review, survives a new tolerance, and spares a baseline that has changed', async () => {
  const [first, second] = [
    await folders('first', { 'a.png': [9, 5], 'b.png': [8, 5] }),
    await folders('second', { 'a.png': [9, 5] }),
  ];
  const page = await reviewer('undo', first, second);
  await page.follow(1, first);
  await page.lists(1, 'a.png failed', 'b.png failed');
  await page.approve(1, 'a.png');
  await page.approve(1, 'b.png');
  await page.follow(1, { ...first, options: { tolerance: { maxAbs: 1 } } });
  await flat(`${first.baseline.path}/b.png`, 200);
  await expect(page.call('undoApproval', { review: 1 })).rejects.toMatchObject({ code: 'changed-since-approval' });
  expect(page.stateOf(1).approvals.map(({ name }) => name)).toEqual(['a.png']);

  await page.call('closeReview', { review: 1 });
  await page.follow(2, second);
  await page.call('undoApproval', { review: 2 });
  await expect(page.call('undoApproval', { review: 1 })).rejects.toThrow('not open');
  expect(readFileSync(`${first.baseline.path}/a.png`)).toEqual(readFileSync(`${first.actual.path}/a.png`));
});

test("a review is its client's alone, and ends when a new page starts", async () => {
  const target = await folders('own', { 'a.png': [9, 5] });
  rmSync(`${target.baseline.path}/a.png`);
  const page = await reviewer('own', target);
  const other = await openPage(page.client.shared);
  await page.follow(1, target);
  await page.lists(1, 'a.png new');
  const [{ check }] = page.stateOf(1).entries;
  const approval = { review: 1, name: 'a.png', stamp: check.stamp };

  const refused = { code: 'not-opened' };
  await expect(other.call('followReview', { review: 1, target, visible: true })).rejects.toMatchObject(refused);
  await expect(other.call('describe', { recipe: check.actual })).rejects.toMatchObject(refused);
  await expect(other.call('approveCheck', approval)).rejects.toThrow('not open');
  expect(other.heard('reviewChanged')).toEqual([]);

  const reloaded = connect(page.client);
  await reloaded.call('start');
  await expect(reloaded.call('approveCheck', approval)).rejects.toThrow('not open');
  expect(existsSync(`${target.baseline.path}/a.png`)).toBe(false);
});

test('a suite changes a baseline outside its folder only once the user allows that', async () => {
  const { actual, baseline } = await folders('outside', { 'a.png': [9, 5] });
  const target = { suite: { path: `${actual.path}/suite.json` } };
  const checks = [{ name: 'a', actual: 'a.png', baseline: '../golden/a.png' }];
  writeFileSync(target.suite.path, JSON.stringify({ version: 1, checks }));
  const page = await reviewer('outside', target);
  const allow = () => page.call('allowApprovals', { review: 1, folder: baseline.path });
  const refusal = { remedies: [{ kind: 'approve-within', folder: baseline.path }] };
  await page.follow(1, target);
  await page.lists(1, 'a failed');
  expect(await allow()).toBe(false);
  await expect(page.approve(1, 'a')).rejects.toMatchObject(refusal);

  page.client.host.confirm = async () => true;
  await allow();
  await page.approve(1, 'a');
  expect(page.statuses(1)).toEqual(['a passed']);
});
