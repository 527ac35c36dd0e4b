// Nothing that an earlier run wrote may pass for the result of this one.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { planescope } from '../support/cli.ts';
import { CLI, nudge, pagePng, trees } from './support.ts';

const tree = trees();
const [same, changed] = [pagePng(), pagePng(nudge(5, 5))];
const OUTPUTS = ['--junit', 'junit.xml', '--report', 'report'];
const run = (at, ...args: string[]) => planescope([...args, '--json'], { cwd: at() });
const left = (at) => ['junit.xml', 'report/index.html', 'report/report.json'].filter((path) => existsSync(at(path)));

function afterGreenRun() {
  const at = tree({ 'out/a.png': same, 'base/a.png': same, 'broken.json': '{' });
  expect([run(at, 'check', 'out', 'base', ...OUTPUTS).status, left(at).length]).toEqual([0, 3]);
  return at;
}

test.each(['check broken.json', 'check out base --max-abs x', 'check out base --no-such-option', 'merge absent'])(
  '%s leaves no green result',
  (command) => {
    const at = afterGreenRun();
    expect([run(at, ...command.split(' '), ...OUTPUTS).status, left(at)]).toEqual([2, []]);
  },
);

test('nor does a run that is killed', async () => {
  const at = afterGreenRun();
  for (let index = 0; index < 300; index++) writeFileSync(at(`out/${index}.png`), changed);
  const child = spawn(process.execPath, [CLI, 'check', 'out', 'base', ...OUTPUTS], { cwd: at(), stdio: 'ignore' });
  const ended = once(child, 'exit');
  await vi.waitUntil(() => readdirSync(at('report/planescope-pictures')).length > 0, { timeout: 20_000, interval: 1 });
  child.kill('SIGKILL');
  await ended;
  expect(left(at)).toEqual([]);
});

test('a report that is named as its own merge stays', () => {
  const at = afterGreenRun();
  expect([run(at, 'merge', 'report', '--report', 'report').status, left(at).length]).toEqual([2, 3]);
});

test('a long name gets a diff, one that cannot be written stops nothing, and old ones go', () => {
  const long = `${'é'.repeat(122)}n.png`;
  const names = [long, 'a.png', 'b.png'];
  const at = tree({
    ...Object.fromEntries(
      names.flatMap((name) => [
        [`out/${name}`, changed],
        [`base/${name}`, same],
      ]),
    ),
    'diffs/a.png.diff.png/in-the-way': '',
  });
  const { status, json } = run(at, 'check', 'out', 'base', '--diff', 'diffs', '--junit', 'junit.xml');
  expect([status, json.notes]).toEqual([1, [expect.stringMatching(/picture of a.png is missing/)]]);
  expect(readFileSync(at('junit.xml'), 'utf8')).toContain('failures="3"');
  expect(readdirSync(at('diffs'))).toHaveLength(3);
  run(at, 'check', 'out', 'base', '--diff', 'diffs', '--max-abs', '1');
  expect(readdirSync(at('diffs'))).toEqual(['a.png.diff.png']);
});

test("a dead process's temporary file is cleared, and a live one's is no check", () => {
  const [dead, alive] = [spawnSync('true').pid, process.pid].map((pid) => `.planescope-${pid}-abc.tmp`);
  const at = tree({ 'out/a.png': same, 'base/a.png': same, [`base/${dead}`]: 'half', [`base/${alive}`]: 'half' });
  expect(run(at, 'check', 'out', 'base').status).toBe(0);
  expect(readdirSync(at('base'))).toEqual([alive, 'a.png']);
});

test("the first release's reports still merge", () => {
  const at = tree({ 'old/report.json': readFileSync('test/fixtures/checks/report-version-1.json') });
  expect(run(at, 'merge', 'old', '--report', 'all')).toMatchObject({ status: 1, json: { failed: ['a.pgm'] } });
  expect(readFileSync(at('all/index.html'), 'utf8')).toContain('1 pixel changed in 1 region');
});
