// Set-up's choice between a CUDA and a CPU build, in a copy of the checkout, with stand-ins for nvcc and the build.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { copyOfCheckout, writeFiles, writePrograms } from './support.ts';

const at = scratchFolder();

const nvcc = (release: string, compile = '') => `
  [ "$1" = --version ] && { echo "Copyright (c) 2005-2023\nCuda compilation tools, release ${release}, V${release}.76"; exit; }
  echo trial >> log
  ${compile}`;
const REJECTING = `case "$*" in *-ccbin=g++-12*) exit;; esac
  echo "In file included from cuda_runtime.h:83,
host_config.h:132:2: error: #error -- unsupported GNU version! gcc versions later than 12 are not supported!" >&2; exit 1`;

/** Logs what it is asked for, and whether an earlier configuration was still there. */
const CMAKE_JS = `
  mkdir -p build/Release
  case "$2" in
    configure) [ -e build/CMakeCache.txt ] && echo stale >> log; echo "$*" | sed "s/.*=//" >> log; touch build/CMakeCache.txt;;
    build) echo build >> log; touch build/Release/planescope.node;;
  esac`;

function checkout() {
  const cwd = copyOfCheckout(at(), 'scripts/setup', 'scripts/shell.ts', 'app/model', 'app/system');
  writeFiles(cwd, {
    'main.ts': `import { buildAddon } from './scripts/setup/addon.ts';
      import { script } from './scripts/shell.ts';
      await script('Set-up', buildAddon);`,
  });
  writePrograms(join(cwd, 'bin'), { npx: CMAKE_JS, dpkg: 'exit 1' });
  const log = join(cwd, 'log');

  function setUp(compiler: string, variables = {}) {
    writePrograms(join(cwd, 'bin'), { nvcc: compiler });
    rmSync(log, { force: true });
    const env = { PATH: `${join(cwd, 'bin')}:${process.env.PATH}`, ...variables };
    const result = spawnSync(process.execPath, ['--import', 'tsx', 'main.ts'], { cwd, env, encoding: 'utf8' });
    return { ...result, did: existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [] };
  }
  return { cwd, setUp };
}

test('an old nvcc gives a CPU build and says why, until a later one is there', () => {
  const { setUp } = checkout();
  const old = setUp(nvcc('11.8'));
  expect(old).toMatchObject({ status: 0, did: ['OFF', 'build'] });
  expect(old.stderr).toContain('for the CPU alone. nvcc is from CUDA 11.8, but 12.0 or later is needed');

  expect(setUp(nvcc('12.0')).did).toEqual(['trial', 'ON', 'build']);
  expect(setUp(nvcc('12.0')).did).toEqual([]);
  expect(setUp(nvcc('13.1')).did).toEqual(['trial', 'ON', 'build']);
});

test('a rejected host compiler gives a CPU build and says why, and the advice works', () => {
  const { setUp } = checkout();
  const rejected = setUp(nvcc('12.0', REJECTING));
  expect(rejected).toMatchObject({ status: 0, did: ['trial', 'OFF', 'build'] });
  expect(rejected.stderr).toMatch(/CPU alone.*\n.*unsupported GNU version.*\n.*CUDAHOSTCXX=g\+\+-12/);

  const again = setUp(nvcc('12.0', REJECTING));
  expect(again.did).toEqual(['trial']);
  expect(again.stderr).toContain('unsupported GNU version');

  expect(setUp(nvcc('12.0', REJECTING), { CUDAHOSTCXX: 'g++-12' }).did).toEqual(['trial', 'ON', 'build']);
});

test('a build that was left without CUDA by an earlier set-up is configured anew', () => {
  const { cwd, setUp } = checkout();
  writeFiles(cwd, { 'build/CMakeCache.txt': 'CMAKE_CUDA_COMPILER:FILEPATH=NOTFOUND' });
  expect(setUp(nvcc('12.4')).did).toEqual(['trial', 'ON', 'build']);
});

test.each([
  ['an old nvcc', nvcc('11.5'), 'ON', 'CUDA 11.5'],
  ['a rejected host compiler', nvcc('12.0', REJECTING), 'on', 'unsupported GNU version'],
  ['no nvcc', 'exit 127', '1', 'No working nvcc'],
  ['a mistyped value', nvcc('12.0'), 'OF', 'must be ON or OFF'],
])('PLANESCOPE_CUDA fails with %s', (_, compiler, value, reason) => {
  const { status, stderr, did } = checkout().setUp(compiler, { PLANESCOPE_CUDA: value });
  expect(stderr).toContain(reason);
  expect(status).toBe(1);
  expect(did).not.toContain('build');
});

test('PLANESCOPE_CUDA=OFF leaves nvcc alone', () => {
  expect(checkout().setUp(nvcc('12.0'), { PLANESCOPE_CUDA: 'OFF' }).did).toEqual(['OFF', 'build']);
});

test('the compilation with the oldest toolkit is skipped aloud without micromamba, but not in CI', () => {
  const compile = (variables = {}) =>
    spawnSync(process.execPath, ['--import', 'tsx', 'scripts/oldest-cuda.ts'], {
      env: { PATH: at('no-programs'), XDG_CACHE_HOME: at('cache'), ...variables },
      encoding: 'utf8',
    });
  expect(compile()).toMatchObject({ status: 0, stderr: expect.stringMatching(/^SKIPPED.*micromamba/) });
  expect(compile({ CI: 'true' })).toMatchObject({ status: 1, stderr: expect.stringMatching(/stopped.*micromamba/) });
});
