// Finds OpenCV and zimg, and builds and runs the small programs that time them.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { SAMPLE_ARRAYS, type Samples, type SampleType } from '../../../app/model/samples.ts';
import { threadCount } from '../../../app/runtime/addon.ts';
import { packagePath } from '../../../app/system/package.ts';
import { skip } from '../report.ts';

const CONDA_PACKAGES = ['libopencv=4.13*=headless*', 'zimg=3.0.6'];
const PREFIX = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'planescope', 'peers');
const PEERS = {
  opencv: { module: 'opencv4', flags: ['-lopencv_core', '-lopencv_imgproc'] },
  zimg: { module: 'zimg', flags: ['-lzimg', '-fopenmp'] },
};

export const EFFORT = { runs: 3, budgetMs: Number(process.env.PLANESCOPE_BENCH_MS ?? 250) };

/** Typed arrays among the settings go through files. */
export type Settings = Record<string, string | number | Samples>;
export type Peer = (settings: Settings, resultType: SampleType) => { ms: number; result: Samples };

function pkgConfig(...args: string[]): string | undefined {
  const paths = [process.env.PKG_CONFIG_PATH, join(PREFIX, 'lib', 'pkgconfig')];
  const env = { ...process.env, PKG_CONFIG_PATH: paths.filter(Boolean).join(':') };
  const { status, stdout } = spawnSync('pkg-config', args, { encoding: 'utf8', env });
  return status === 0 ? stdout.trim() : undefined;
}

/** Without micromamba this does nothing, and the system's own versions serve. */
export function fetchPeers(): void {
  if (existsSync(join(PREFIX, 'lib'))) return;
  spawnSync('micromamba', ['create', '-y', '-q', '-p', PREFIX, '-c', 'conda-forge', ...CONDA_PACKAGES], {
    stdio: ['ignore', 2, 2],
  });
}

export function buildPeer(name: keyof typeof PEERS, folder: string, instructions: string): Peer | undefined {
  const { module, flags } = PEERS[name];
  const version = pkgConfig('--modversion', module);
  if (!version) {
    skip(name, `pkg-config does not find ${module}; install it, or micromamba`);
    return undefined;
  }
  console.log(`${name} ${version}\n`);
  const program = join(folder, name);
  const [include, library] = ['includedir', 'libdir'].map((variable) => pkgConfig(`--variable=${variable}`, module));
  const paths = [`-I${include}`, `-L${library}`, `-Wl,-rpath,${library}`];
  const source = packagePath(`test/bench/peers/${name}.cpp`);
  execFileSync('c++', ['-std=c++20', '-O3', '-march=native', source, '-o', program, ...paths, ...flags]);
  const env = instructions === 'AVX2' ? { ...process.env, OPENCV_CPU_DISABLE: 'AVX512-SKX' } : process.env;

  return (settings, resultType) => {
    const output = join(folder, 'output');
    const args = Object.entries({ ...settings, ...EFFORT, threads: threadCount, instructions, output }).map(
      ([key, value]) => {
        if (!ArrayBuffer.isView(value)) return `${key}=${value}`;
        writeFileSync(join(folder, key), value);
        return `${key}=${join(folder, key)}`;
      },
    );
    const ms = Number(execFileSync(program, args, { encoding: 'utf8', env, stdio: 'pipe' }));
    return { ms, result: new SAMPLE_ARRAYS[resultType](new Uint8Array(readFileSync(output)).buffer) };
  };
}
