import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { beforeAll, expect, test, vi } from 'vitest';
import { check, open } from '../../app/index.ts';
import { withPipesCopied } from '../../app/launch/piped.ts';
import { openPage, openService } from '../service/support.ts';
import { CLI, planescope } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { noise } from '../support/images.ts';

const scratch = scratchFolder();
const grey = (width: number) => Buffer.concat([Buffer.from(`P5 ${width} 1 255\n`), Buffer.alloc(width)]);
const shell = (script: string) =>
  spawnSync('bash', ['-c', `set -eo pipefail; planescope() { ${process.execPath} ${CLI} "$@"; }; ${script}`], {
    cwd: scratch(),
    encoding: 'utf8',
    env: { ...process.env, TMPDIR: scratch('temporary') },
  });

beforeAll(() => {
  mkdirSync(scratch('temporary'));
  // More than a pipe holds, so that a writer of two pipes needs both to be read at once.
  writeFileSync(scratch('clip.yuv'), noise('u8', 256 * 256 * 1.5 * 3));
  copyFileSync('assets/samples/sunset.png', scratch('a.png'));
});

test.each([
  'cat a.png | planescope convert - -o - | planescope compare a.png -',
  'cat clip.yuv | planescope convert - --raw yuv420p:256x256 -o - | planescope convert - -o - --as yuv | cmp - clip.yuv',
  'planescope compare <(cat a.png) - < a.png',
  'mkfifo one two; tee one < clip.yuv > two & planescope compare one two --raw nv12:256x256',
])('%s', (script) => {
  const { status, stderr } = shell(script);
  expect(status, stderr).toBe(0);
  expect(readdirSync(scratch('temporary'))).toEqual([]);
  expect(existsSync(scratch('-'))).toBe(false);
});

test('standard input may be a socket, and an empty one is said to be', () => {
  expect(planescope(['info', '-', '--json'], { input: grey(5) }).json).toMatchObject({ width: 5 });
  expect(planescope(['info', '-'], { input: '' })).toMatchObject({ status: 2, stderr: expect.stringMatching(/empty/) });
});

test('the library reads a pipe afresh each time, but a folder does not wait for one', async () => {
  for (const folder of ['new', 'old']) mkdirSync(scratch(folder));
  const path = scratch('new/a.pgm');
  execFileSync('mkfifo', [path]);
  for (const width of [3, 4])
    expect((await Promise.all([open(path), writeFile(path, grey(width))]))[0].width).toBe(width);
  writeFileSync(scratch('old/a.pgm'), grey(4));
  expect((await check({ actual: scratch('new'), baseline: scratch('old') })).failed).toEqual(['a.pgm']);
});

test('the window keeps its copy of a pipe after the command line has ended, and until it closes', async () => {
  execFileSync('mkfifo', [scratch('shown')]);
  const service = openService(scratch('profile'));
  const opened = [];
  const launch = async (paths) => void opened.push(...(await openPage(service, ...paths)).start.opened.sources);
  await Promise.all([withPipesCopied([scratch('shown')], launch), writeFile(scratch('shown'), grey(6))]);
  const [{ path }] = opened;
  expect(readFileSync(path)).toEqual(grey(6));
  await service.close();
  await vi.waitFor(() => expect(existsSync(path)).toBe(false));
});
