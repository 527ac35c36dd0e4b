import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { suiteJsonSchema } from '../../app/model/checks/suite.ts';
import { planescope } from '../support/cli.ts';
import { nudge, pagePng, trees, unprivileged } from './support.ts';

const tree = trees();
const [same, changed] = [pagePng(), pagePng(nudge(5, 5))];
const oneBitOff = Buffer.from(same.map((byte, at) => byte ^ Number(at === same.length - 30)));
const run = (at, ...args: string[]) => planescope([...args, '--json'], { cwd: at() });
const suite = (...checks: object[]) => ({ version: 1, checks });

const mixed = {
  'out/same.png': same,
  'base/same.png': same,
  'out/deep/er/changed.png': changed,
  'base/deep/er/changed.png': same,
  'out/new.png': same,
  'base/gone.png': same,
  'out/cut.png': same.subarray(0, 90),
  'base/cut.png': same,
  'out/notes.txt': 'no image',
  'base/.gitkeep': '',
  'base/._same.png': 'what macOS leaves',
};
const sorted = {
  passed: ['same.png'],
  failed: ['cut.png', 'deep/er/changed.png'],
  new: ['new.png'],
  missing: ['gone.png'],
};

describe('two folders', () => {
  test('sorts files four ways, and an unreadable one stops no other', () => {
    expect(run(tree(mixed), 'check', 'out', 'base')).toMatchObject({ status: 1, json: { ...sorted, backend: 'cpu' } });
  });

  test.each([
    [{ 'out/a.png': same, 'base/a.png': pagePng(undefined, { colorType: 2 }) }, 0],
    [{ 'out/a.png': same, 'base/a.png': same, 'out/b.png': same }, 1],
    [{ 'out/a.png': same, 'base/a.png': same, 'base/b.png': same }, 1],
    [{ 'out/a.png': same }, 1],
    [{ 'out/A.png': same, 'base/a.png': same }, 1],
    [{ 'out/a.png': same, 'base/a.png': same, 'out/.b.PNG': changed, 'base/.b.PNG': same }, 1],
    [{ 'out/a.png': same, 'base/a.png': same, 'out/b.avif': 'one', 'base/b.avif': 'two' }, 1],
    [{ 'out/a.txt': '', 'base/a.txt': '' }, 2],
    [{ 'base/a.png': same }, 2],
  ])('case %# has the right exit status', (files, status) => {
    expect(run(tree(files), 'check', 'out', 'base').status).toBe(status);
  });

  test.each(['', 'version https://git-lfs.github.com/spec/v1\n', same.subarray(0, 90), oneBitOff])(
    'equally broken files fail (%#)',
    (bytes) => {
      expect(run(tree({ 'out/a.png': bytes, 'base/a.png': bytes }), 'check', 'out', 'base').json.failed).toEqual([
        'a.png',
      ]);
    },
  );

  test.each([
    [[], 0],
    [['--perceptual', '0.1'], 0],
    [['--ignore', '0,0,9999,9999'], 1],
    [['--roi', '9000,0,1,1'], 1],
    [['--max-abs', 'cb=1'], 1],
    [['--channel', 'cb'], 1],
  ])('byte-equal files with %j give status %i', (options, status) => {
    expect(run(tree({ 'out/a.png': same, 'base/a.png': same }), 'check', 'out', 'base', ...options).status).toBe(
      status,
    );
  });

  test('links are followed, and neither a broken one nor a loop gets lost', () => {
    const at = tree({ 'elsewhere/a.png': changed, 'out/b.png': same, 'base/b.png': same, 'base/linked/a.png': same });
    symlinkSync(at('elsewhere'), at('out/linked'));
    symlinkSync(at('out'), at('out/loop'));
    for (const side of ['out', 'base']) symlinkSync(at('nowhere'), at(side, 'broken.png'));
    expect(run(at, 'check', 'out', 'base').json).toMatchObject({
      passed: ['b.png'],
      failed: ['broken.png', 'linked/a.png'],
      new: [],
    });
  });

  test('a folder that cannot be read is an error', () => {
    const at = tree({ 'out/a.png': same, 'base/a.png': same, 'out/closed/b.png': same });
    chmodSync(at('out/closed'), 0);
    const { status, stderr } = unprivileged(['check', 'out', 'base'], at());
    chmodSync(at('out/closed'), 0o755);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/closed.* cannot be read: permission denied/)]);
  });

  test('baselines and reports inside the actual folder are no actual files', () => {
    const at = tree({ 'a.png': changed, 'base/a.png': same });
    for (const _ of [1, 2])
      expect(run(at, 'check', '.', 'base', '--report', 'report').json).toMatchObject({ failed: ['a.png'], new: [] });
  });
});

describe('a suite', () => {
  test('takes files, folders, globs, layouts, recipes and tolerances, from its own folder', () => {
    const cropped = (path: string) => ({
      source: { path },
      steps: [{ op: 'crop', rect: { x: 8, y: 8, width: 9, height: 9 } }],
    });
    const checks = [
      { name: 'glob', actual: 'out/**/*.png', baseline: 'base', exclude: ['skip/**'] },
      { name: 'twice', actual: 'out/*.png', baseline: 'base/*.png', tolerance: {} },
      { name: 'cropped', actual: cropped('out/a.png'), baseline: cropped('base/a.png'), tolerance: {} },
      { actual: 'dumps', baseline: 'golden', raw: 'gray:2x1' },
      { actual: 'absent.png', baseline: 'also-absent.png' },
    ];
    const at = tree({
      'tests/suite.json': `\ufeff${JSON.stringify({ version: 1, tolerance: { maxAbs: 1 }, checks })}`,
      'tests/out/a.png': changed,
      'tests/base/a.png': same,
      'tests/out/sub/B.PNG': same,
      'tests/out/skip/c.png': same,
      'tests/dumps/frame': Buffer.of(1, 2),
      'tests/golden/frame': Buffer.of(1, 4),
    });
    expect(run(at, 'check', 'tests/suite.json').json).toMatchObject({
      passed: ['cropped', 'glob/a.png'],
      failed: ['dumps/frame', 'twice/a.png'],
      new: ['glob/sub/B.PNG'],
      missing: ['absent.png'],
    });
  });

  test('equal bytes fail under different layouts or steps', () => {
    const bytes = Buffer.from([1, 2, 3, 4, 5, 6, 7, 8, 90, 160, 91, 161]);
    const darker = { source: { path: 'a.png' }, steps: [{ op: 'convert', type: 'u8', gain: 0.5 }] };
    const checks = [
      { actual: 'a_4x2.nv12', baseline: 'a_4x2.i420' },
      { actual: darker, baseline: 'b.png' },
    ];
    const at = tree({
      's.json': suite(...checks),
      'a_4x2.nv12': bytes,
      'a_4x2.i420': bytes,
      'a.png': same,
      'b.png': same,
    });
    expect(run(at, 'check', 's.json').json.failed).toEqual(['a.png', 'a_4x2.nv12']);
  });

  const good = { actual: 'a.png', baseline: 'a.png' };
  test.each([
    [suite(), /lists no checks/],
    [suite(good, { actual: 'shots/*.png', baseline: 'base' }), /no image .* matches shots\/\*\.png/],
    [suite(good, good), /two checks named a.png/],
    [suite({ ...good, tolerence: {} }), /checks.0: .*tolerence/],
    [
      suite({ ...good, actual: { source: { path: 'a.png' }, steps: [{ op: 'resize', filtre: 1 }] } }),
      /actual.steps.0: .*filtre/,
    ],
    [{ ...suite(good), run: 'sh' }, /"run"/],
    [{ checks: [good] }, /at version/],
    [{ ...suite(good), version: 2 }, /version 2/],
    [
      `{"version": 1, "checks": [{"actual": "x", "baseline": "y"}], "checks": ${JSON.stringify([good])}}`,
      /"checks" twice/,
    ],
    ['{"version": 1,', /JSON is faulty/],
    ['null', /s.json/],
  ])('fault %# gets one sentence and status 2', (content, message) => {
    const { status, stderr } = run(tree({ 's.json': content, 'a.png': same }), 'check', 's.json');
    expect([status, stderr.trim().split('\n')]).toEqual([2, [expect.stringMatching(message)]]);
  });

  test('refuses a tolerance on the command line, and a report in its own place', () => {
    const at = tree({ 'report.json': suite(good), 'a.png': same });
    for (const extra of [
      ['--max-abs', '1'],
      ['--report', '.'],
      ['--junit', 'a.png'],
    ])
      expect(run(at, 'check', 'report.json', ...extra).status).toBe(2);
    expect(run(at, 'check', 'report.json').status).toBe(0);
  });

  test('keeps its pictures inside the folders that the user named', () => {
    const at = tree({
      'in/s.json': suite({ name: '../../x', actual: 'a.png', baseline: 'b.png' }),
      'in/a.png': same,
      'in/b.png': changed,
    });
    run(at, 'check', 'in/s.json', '--diff', 'in/diffs', '--report', 'in/report');
    expect([readdirSync(at()), existsSync(at('in/diffs/__/__/x.diff.png'))]).toEqual([['in'], true]);
  });

  test('has its schema published, by scripts/suite-schema.ts', () => {
    expect(JSON.parse(readFileSync('docs/suite.schema.json', 'utf8'))).toEqual(suiteJsonSchema());
  });
});

describe('shards', () => {
  test.each([0, 1])('counted from %i, they merge into the whole', (first) => {
    const at = tree(mixed);
    const parts = [first, first + 1].map((index) => `part${index}`);
    for (const part of parts) run(at, 'check', 'out', 'base', '--shard', `${part.at(-1)}/2`, '--report', part);
    expect(run(at, 'merge', ...parts, '--report', 'all', '--junit', 'ci/junit.xml')).toMatchObject({
      status: 1,
      json: sorted,
    });
    expect(readdirSync(at('all/planescope-pictures'))).toHaveLength(5);
    expect(readFileSync(at('ci/junit.xml'), 'utf8')).toMatch(/tests="5" failures="4"/);
    expect(run(at, 'merge', parts[0])).toMatchObject({ status: 2, stderr: expect.stringMatching(/1 of its 2 shards/) });
    expect(run(at, 'merge', parts[0], parts[0]).stderr).toMatch(/repeats shard/);
  });

  test.each(['7/8', '3/2', '0/0', '1', '-1/2'])('%s is empty or impossible', (shard) => {
    expect(run(tree(mixed), 'check', 'out', 'base', '--shard', shard).status).toBe(2);
  });
});

test("a report keeps none of an earlier run's pictures", () => {
  const at = tree({ 'out/a.png': changed, 'base/a.png': same, 'report/planescope-pictures/mine.png': same });
  run(at, 'check', 'out', 'base', '--report', 'report');
  expect(readdirSync(at('report/planescope-pictures'))).toHaveLength(4);
  run(at, 'check', 'out', 'base', '--report', 'report', '--max-abs', '1');
  expect(readdirSync(at('report/planescope-pictures'))).toEqual(['mine.png']);
  expect(existsSync(at('report/index.html'))).toBe(true);
});
