// What the command line leaves behind, and what it says when it cannot say anything.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, truncateSync, watch, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { evaluate, save } from '../../app/index.ts';
import { CLI, planescope } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { imageOf, noise } from '../support/images.ts';

const scratch = scratchFolder();
const cwd = scratch();
const shell = (line: string) =>
  spawnSync('bash', ['-c', `planescope() { "$0" '${CLI}' "$@"; }; ${line}`, process.execPath], {
    cwd,
    encoding: 'utf8',
  });

await save(imageOf(noise('u8', 300 * 200 * 3), 300, 200, { channels: 3 }), scratch('a.png'));
writeFileSync(scratch('clip_64x48.nv12'), noise('u8', 64 * 72 * 3));

describe('an answer that cannot be printed is no answer', () => {
  test.each(['info a.png --json', 'info a.png', 'compare a.png a.png', '--help', '--version'])('%s', (line) => {
    expect(shell(`planescope ${line} >/dev/full`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^planescope: Standard output cannot be written: the disk is full.*\n$/),
    });
  });

  test('nor is one whose reader has gone', async () => {
    const child = spawn(process.execPath, [CLI, 'info', 'a.png'], { cwd });
    child.stdout.destroy();
    expect((await once(child, 'exit'))[0]).toBe(2);
  });
});

describe('a pipe gets the bytes of the file', () => {
  const FORMATS = [
    ...['png', 'tif', 'ppm', 'npy', 'exr', 'pfm', 'raw'].map((extension) => [extension, 'a.png']),
    ['y4m', 'clip_64x48.nv12'],
    ['bin', 'clip_64x48.nv12 --to nv12,offset=9,pitch=80'],
  ];

  test.each(FORMATS)('as .%s', (extension, input) => {
    const [file, fifo] = ['file', 'fifo'].map((name) => `${name}.${extension}`);
    execFileSync('mkfifo', [scratch(fifo)]);
    const { status, stderr } = shell(`set -e; planescope convert ${input} -o ${file}
      timeout 60 cmp ${fifo} ${file} & planescope convert ${input} -o ${fifo}; wait $!`);
    expect(status, stderr).toBe(0);
  });

  test('on standard output, with the answer on standard error', () => {
    shell('planescope convert a.png -o piped.tif');
    const { stdout, stderr } = spawnSync(
      process.execPath,
      [CLI, 'convert', 'a.png', '-o', '/dev/stdout', '--as', 'tif'],
      { cwd },
    );
    expect(stdout.equals(readFileSync(scratch('piped.tif')))).toBe(true);
    expect(String(stderr)).toContain('Wrote /dev/stdout');
    const twice = 'planescope convert a.png -o /dev/stdout --as tif';
    expect(shell(`${twice} >both; ${twice} >>both; cat piped.tif piped.tif | cmp - both`).status).toBe(0);
  });
});

describe('an interrupted write', () => {
  // Sparse, and long enough that no run gets to its end.
  writeFileSync(scratch('long_64x48.nv12'), '');
  truncateSync(scratch('long_64x48.nv12'), 64 * 72 * 1e6);

  async function interrupt(signal: string) {
    mkdirSync(scratch(signal));
    writeFileSync(scratch(signal, 'out.y4m'), 'old');
    const watcher = watch(scratch(signal));
    const child = spawn(
      process.execPath,
      [CLI, 'convert', 'long_64x48.nv12', '--raw', 'nv12:64x48', '-o', `${signal}/out.y4m`],
      { cwd },
    );
    await once(watcher, 'change');
    watcher.close();
    child.kill(signal);
    expect((await once(child, 'exit'))[1]).toBe(signal);
    expect(readFileSync(scratch(signal, 'out.y4m'), 'utf8')).toBe('old');
    return readdirSync(scratch(signal));
  }

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('by %s leaves only the old file', async (signal) => {
    expect(await interrupt(signal)).toEqual(['out.y4m']);
  });

  test('by SIGKILL is cleared by the next write to that folder', async () => {
    expect(await interrupt('SIGKILL')).toHaveLength(2);
    shell('planescope convert a.png -o SIGKILL/next.png');
    expect(readdirSync(scratch('SIGKILL'))).toEqual(['next.png', 'out.y4m']);
  });

  test("is not the library's to handle", async () => {
    const listeners = () => ['SIGINT', 'SIGTERM'].map((signal) => process.listenerCount(signal));
    await save(imageOf(noise('u8', 4), 2, 2), scratch('quiet.png'));
    expect(listeners()).toEqual([0, 0]);
  });
});

test.each([
  ['info'],
  ['info', '--json'],
  ['info', '--frame', '3'],
  ['convert', '-o', 'b\x1b]0;x\x07.raw'],
  ['compare', 'a\r.png'],
])('%s %s prints no control character of a name', (verb, ...options) => {
  const name = 'a\x1b[2J\x9b\x7f\u202e\nPassed.png';
  writeFileSync(scratch(name), readFileSync(scratch('a.png')));
  const { stdout, stderr, json } = planescope([verb, name, ...options], { cwd });
  expect(stdout + stderr).toContain('\\');
  expect(stdout + stderr).not.toMatch(/(?!\n)\p{Cc}|\u202e|^Passed/mu);
  if (json) expect(json.path).toBe(name);
});

describe('recipes past their limits are refused in one sentence', () => {
  const nested = (depth: number) =>
    `${'[{"op":"difference","reference":{"source":{"path":"a.png"},"steps":'.repeat(depth)}[]${'}}]'.repeat(depth)}`;
  const refusal = { status: 2, json: { code: 'invalid', error: expect.stringMatching(/^.{20,250}$/) } };

  // An argument is at most 128 KiB long, so the deepest recipes can come only from a file or a program.
  test.each([nested(1500), JSON.stringify(Array(65).fill({ op: 'flip' }))])('as --steps (%#)', (steps) => {
    expect(planescope(['convert', 'a.png', '-o', 'no.npy', '--steps', steps, '--json'], { cwd })).toMatchObject(
      refusal,
    );
  });

  test('in a suite', () => {
    const actual = `{"source":{"path":"a.png"},"steps":${nested(5000)}}`;
    writeFileSync(
      scratch('deep.json'),
      `{"version":1,"checks":[{"name":"deep","actual":${actual},"baseline":{"source":{"path":"a.png"}}}]}`,
    );
    expect(planescope(['check', 'deep.json', '--json'], { cwd })).toMatchObject({
      status: 2,
      json: { error: expect.stringContaining('nested') },
    });
  });

  test('in the library', () =>
    expect(evaluate({ source: { path: scratch('a.png') }, steps: JSON.parse(nested(5000)) })).rejects.toMatchObject({
      code: 'invalid',
    }));
});

test('compare says that the CPU was asked for only where it was', () => {
  const file = 'test/fixtures/cases/meaning/features.npy';
  const reason = (...options: string[]) => planescope(['compare', file, file, '--json', ...options]).json.backendReason;
  expect(reason()).toContain('the same verdict on every machine');
  expect(reason('--backend', 'cpu')).toContain('asked for');
});
