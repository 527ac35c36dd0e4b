import { availableParallelism } from 'node:os';
import { packagePath } from '../../app/system/package.ts';
import { outputOf, run } from '../shell.ts';
import { carryLibraries } from './libraries.ts';
import type { Product } from './stale.ts';

const ADDON = 'build/Release/planescope.node';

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
    carryLibraries(packagePath(ADDON));
  },
};
