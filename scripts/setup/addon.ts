import { copyFileSync, readdirSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { packagePath } from '../../app/package.ts';
import { outputOf, run } from '../shell.ts';
import type { Product } from './stale.ts';

const FOLDER = 'build/Release';
const ADDON = `${FOLDER}/planescope.node`;

/** Every Linux has these, and a second copy of one breaks the process. */
const SYSTEM_LIBRARY = /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z)\.so/;

/** The shared libraries that the addon loads, by name, with the file that each resolves to. */
function linkedLibraries(): [name: string, path: string][] {
  const lines = (outputOf('ldd', packagePath(ADDON)) ?? '').matchAll(/(\S+) => (\/.*) \(/g);
  return [...lines].flatMap(([, name = '', path = '']) => (SYSTEM_LIBRARY.test(name) ? [] : [[name, path]]));
}

/** The addon looks beside itself first, so with these copies its folder works on a machine without the codecs. */
function carryLibraries(): void {
  for (const name of readdirSync(packagePath(FOLDER))) {
    if (name.includes('.so')) rmSync(packagePath(FOLDER, name));
  }
  for (const [name, path] of linkedLibraries()) copyFileSync(path, packagePath(FOLDER, name));
}

const nvcc = outputOf('nvcc', '--version');
const cuda = process.env.PLANESCOPE_CUDA ?? (nvcc ? 'ON' : 'OFF');

export const addon: Product = {
  name: 'addon',
  inputs: ['native/**'],
  settings: [cuda, nvcc ?? ''],
  outputs: [ADDON],
  make() {
    console.log(cuda === 'ON' ? 'Compiling for every GPU takes minutes; PLANESCOPE_CUDA=OFF skips it.' : 'CPU only.');
    const options = ['--directory=native', '--out=build', '--log-level=error', `--CDPLANESCOPE_CUDA=${cuda}`];
    run('npx', 'cmake-js', 'configure', ...options);
    run('npx', 'cmake-js', 'build', ...options, `--parallel=${availableParallelism()}`);
    carryLibraries();
  },
};
