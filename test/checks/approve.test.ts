import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync, watch } from 'node:fs';
import { crc32 } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { addCheck } from '../../app/checks/suite/add-check.ts';
import { planChecks } from '../../app/checks/suite/plan.ts';
import { approve, check } from '../../app/index.ts';
import { Approvals } from '../../app/service/review/approvals.ts';
import { planescope } from '../support/cli.ts';
import { CLI, nudge, pagePng, trees, unprivileged } from './support.ts';

const tree = trees();
const [old, fresh] = [pagePng(), pagePng(nudge(5, 5))];
const run = (at, ...args: string[]) => planescope([...args, '--json'], { cwd: at() });
const suite = (...checks: object[]) => ({ version: 1, checks });
const folders = { 'out/a.png': fresh, 'base/a.png': old, 'out/sub/new.png': fresh, 'base/gone.png': old };

test('replaces and adds baselines, and deletes one only when told to', () => {
  const at = tree(folders);
  expect(run(at, 'approve', 'out', 'base', 'sub/new.png').json.approved).toEqual(['sub/new.png']);
  expect(readFileSync(at('base/a.png'))).toEqual(old);
  expect(run(at, 'approve', 'out', 'base')).toMatchObject({
    status: 0,
    json: { approved: ['a.png'], kept: ['gone.png'] },
  });
  expect(readFileSync(at('base/a.png'))).toEqual(fresh);
  expect(run(at, 'approve', 'out', 'base', 'gone.png').json.deleted).toEqual([]);
  expect(run(at, 'approve', 'out', 'base', '--prune').json.deleted).toEqual(['gone.png']);
  expect(run(at, 'check', 'out', 'base').status).toBe(0);
});

test('the library checks and approves too', async () => {
  const at = tree(folders);
  const target = { actual: at('out'), baseline: at('base') };
  expect(await check({ ...target, tolerance: { maxAbs: 1 } })).toMatchObject({ pass: false, passed: ['a.png'] });
  expect(await approve(target, { prune: true })).toMatchObject({
    approved: ['a.png', 'sub/new.png'],
    deleted: ['gone.png'],
  });
  expect((await check(target)).pass).toBe(true);
});

test('a PNG with sound chunks but corrupt pixels never becomes a baseline', () => {
  const corrupt = Buffer.from(fresh);
  const start = corrupt.indexOf('IDAT');
  const end = start + 4 + corrupt.readUInt32BE(start - 4);
  corrupt[end - 1] ^= 1;
  corrupt.writeUInt32BE(crc32(corrupt.subarray(start, end)), end);
  const at = tree({ 'out/a.png': corrupt, 'base/a.png': old });
  expect(run(at, 'approve', 'out', 'base').status).toBe(2);
  expect(readFileSync(at('base/a.png'))).toEqual(old);
});

test('a misspelt name changes nothing, and a damaged file replaces nothing', () => {
  const at = tree({ ...folders, 'out/cut.png': fresh.subarray(0, 90), 'base/cut.png': old });
  expect(run(at, 'approve', 'out', 'base', 'a.png', 'b.png').stderr).toMatch(/no check named b.png/);
  expect(readFileSync(at('base/a.png'))).toEqual(old);
  expect(run(at, 'approve', 'out', 'base')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/cut.png was not approved/),
  });
  expect([readFileSync(at('base/cut.png')), readFileSync(at('base/a.png'))]).toEqual([old, fresh]);
});

describe('with a suite', () => {
  const steps = (path: string, ...list: object[]) => ({ source: { path }, steps: list });
  const half = { op: 'resize', factor: [0.5, 0.5] };

  test("a recipe's result, or another layout, becomes the baseline", () => {
    const raw = (path: string, format: string) => ({ source: { path, raw: `${format}:4x2` } });
    const checks = [
      { actual: steps('a.png', half), baseline: 'half.npy' },
      { actual: raw('a.bin', 'nv12'), baseline: raw('b.yuv', 'yuv420p') },
    ];
    const at = tree({
      's.json': suite(...checks),
      'a.png': fresh,
      'a.bin': Buffer.from([1, 2, 3, 4, 5, 6, 7, 8, 90, 160, 91, 161]),
    });
    expect([run(at, 'approve', 's.json').status, run(at, 'check', 's.json').status]).toEqual([0, 0]);
    expect([...readFileSync(at('b.yuv')).subarray(8)]).toEqual([90, 91, 160, 161]);
  });

  test.each([
    [[{ actual: 'a.png', baseline: '../outside/b.png' }], /leads outside/],
    [[{ actual: 'a.png', baseline: 'folder-link/b.png' }], /leads outside/],
    [[{ actual: 'a.png', baseline: 'folder-link/deeper/c.png' }], /leads outside/],
    [[{ actual: 'a.png', baseline: 'file-link.png' }], /leads outside/],
    [[{ actual: 'absent.png', baseline: '../outside/b.png' }], /leads outside/],
    [[{ actual: 'notes.txt', baseline: 'readme.txt', raw: 'gray:1x1' }], /no image extension/],
    [[{ actual: 'absent.png', baseline: 'readme.txt' }], /no image extension/],
    [[{ actual: 'a.png', baseline: steps('b.png', half) }], /computed from/],
    [[{ actual: steps('b.png', half), baseline: 'b.png' }], /also the input/],
    [
      [
        { actual: 'a.png', baseline: 'b.png' },
        { actual: 'c.png', baseline: 'b.png' },
      ],
      /Several files/,
    ],
    [[{ actual: 'a.png', baseline: 'b.png', tolerance: { planes: { red: { maxAbs: 1 } } } }], /no channel red/],
    [[{ actual: steps('a.png', { op: 'convert', type: 'f32', gain: 0.37 }), baseline: 'b.png' }], /b\.png/],
  ])('case %# is refused, and every file stays', (checks, message) => {
    const at = tree({
      'in/s.json': suite(...checks),
      'in/a.png': fresh,
      'in/b.png': old,
      'in/c.png': fresh,
      'in/notes.txt': 'a',
      'in/readme.txt': 'b',
      'outside/b.png': old,
    });
    symlinkSync(at('outside'), at('in/folder-link'));
    symlinkSync(at('outside/b.png'), at('in/file-link.png'));
    expect(run(at, 'approve', 'in/s.json', '--prune')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
    expect([readFileSync(at('outside/b.png')), readFileSync(at('in/b.png'))]).toEqual([old, old]);
    expect([readdirSync(at('outside')), readFileSync(at('in/readme.txt'), 'utf8')]).toEqual([['b.png'], 'b']);
  });

  test('--within names a wider folder', () => {
    const at = tree({ 'in/s.json': suite({ actual: 'a.png', baseline: '../b.png' }), 'in/a.png': fresh });
    expect(run(at, 'approve', 'in/s.json', '--within', '.').status).toBe(0);
    expect(readFileSync(at('b.png'))).toEqual(fresh);
  });
});

describe('faults leave baselines whole', () => {
  const [before, after] = [1, 2].map((value) => Buffer.alloc(4096 * 4096, value));
  const large = { 'out/a.raw': after, 'base/a.raw': before };
  const args = ['approve', 'out', 'base', '--raw', 'gray:4096x4096'];

  test('a kill in the middle of writing', async () => {
    const at = tree(large);
    const child = spawn(process.execPath, [CLI, ...args], { cwd: at() });
    const watcher = watch(at('base'), () => child.kill('SIGKILL'));
    await once(child, 'exit');
    watcher.close();
    const left = readFileSync(at('base/a.raw'));
    expect(left.equals(before) || left.equals(after)).toBe(true);
    expect(run(at, ...args).status).toBe(0);
    expect(run(at, 'check', ...args.slice(1))).toMatchObject({ status: 0, json: { passed: ['a.raw'] } });
  });

  test('no room for the file', () => {
    const at = tree(large);
    const limited = ['-c', 'ulimit -f 2048; exec "$@"', 'sh', process.execPath, CLI, ...args];
    const { status, stderr } = spawnSync('sh', limited, { cwd: at(), encoding: 'utf8' });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/a.raw cannot be written/)]);
    expect([readFileSync(at('base/a.raw')).equals(before), readdirSync(at('base'))]).toEqual([true, ['a.raw']]);
  });

  test('a read-only folder', () => {
    const at = tree(folders);
    chmodSync(at('base'), 0o555);
    const { status, stderr } = unprivileged(['approve', 'out', 'base', '--prune'], at());
    chmodSync(at('base'), 0o755);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/a.png cannot be written: permission denied/)]);
    expect([readFileSync(at('base/a.png')), readdirSync(at('base'))]).toEqual([old, ['a.png', 'gone.png']]);
  });
});

describe('a review', () => {
  async function approvalsOf(target) {
    const [approvals, plan] = [new Approvals(), await planChecks(target)];
    onTestFinished(() => approvals.close());
    const named = (name: string) => plan.checks.find((each) => each.name === name);
    return {
      approvals,
      accept: (name: string, prune = true) => approvals.approve(plan, named(name), prune, async () => {}),
    };
  }

  test('takes back a replacement, an addition and a deletion', async () => {
    const at = tree(folders);
    const { approvals, accept } = await approvalsOf({ actual: { path: at('out') }, baseline: { path: at('base') } });
    await expect(accept('gone.png', false)).rejects.toThrow(/only be deleted/);
    for (const name of ['a.png', 'sub/new.png', 'gone.png']) await accept(name);
    expect((await check({ actual: at('out'), baseline: at('base') })).pass).toBe(true);
    while (approvals.list.length > 0) await approvals.undo();
    expect([readFileSync(at('base/a.png')), readFileSync(at('base/gone.png'))]).toEqual([old, old]);
    expect(existsSync(at('base/sub/new.png'))).toBe(false);
  });

  test('takes back single frames, one at a time', async () => {
    const side = (path: string, frame: number) => ({ source: { path, raw: 'gray:1x1', frame } });
    const checks = [0, 2].map((frame) => ({
      name: `${frame}`,
      actual: side('a.raw', frame),
      baseline: side('b.raw', frame),
    }));
    const at = tree({ 'a.raw': 'ABC', 'b.raw': 'abc', 's.json': suite(...checks) });
    const { approvals, accept } = await approvalsOf({ suite: { path: at('s.json') } });
    const states = [];
    for (const change of [() => accept('2'), () => accept('0'), () => approvals.undo(), () => approvals.undo()]) {
      await change();
      states.push(readFileSync(at('b.raw'), 'utf8'));
    }
    expect(states).toEqual(['abC', 'AbC', 'abC', 'abc']);
  });

  test('saves a comparison that gives the same verdict in a suite', async () => {
    const at = tree({ ...folders, 's.json': { ...suite(), tolerance: { maxAbs: 9 } } });
    const [actual, reference] = ['out', 'base'].map((side) => ({ source: { path: at(side, 'a.png') }, steps: [] }));
    await addCheck(at('s.json'), 'exact', { actual, reference, options: {} });
    await addCheck(at('s.json'), 'loose', { actual, reference, options: { tolerance: { maxAbs: 1 } } });
    await expect(addCheck(at('s.json'), 'loose', { actual, reference, options: {} })).rejects.toThrow(/already/);
    expect(JSON.parse(readFileSync(at('s.json'), 'utf8')).checks[0].baseline).toBe('base/a.png');
    expect(run(at, 'check', 's.json').json).toMatchObject({ passed: ['loose'], failed: ['exact'] });
  });
});
