// Compiles every kernel with the oldest CUDA toolkit that we support. It needs no GPU, and links nothing.
import { existsSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { cachePath } from '../app/launch/cache.ts';
import { OLDEST_CUDA } from './setup/cuda.ts';
import { hasProgram, run, script } from './shell.ts';

/** With the last GCC that this toolkit accepts, since the machine's may be later. */
const PACKAGES = [`cuda-version=${OLDEST_CUDA}`, 'cuda-nvcc-impl', 'cuda-cudart-dev', 'gxx_impl_linux-64=12'];
const BUILD = `build/cuda-${OLDEST_CUDA}`;

const toolkit = cachePath(`cuda-${OLDEST_CUDA}`);
/** Written last, so that an interrupted installation is done again. */
const installed = join(toolkit, 'installed');

function install(): void {
  console.log(`Installing CUDA ${OLDEST_CUDA} from conda-forge in ${toolkit}.`);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  run('micromamba', 'create', '--yes', '--quiet', '--prefix', toolkit, ...channel, ...PACKAGES);
  writeFileSync(installed, '');
}

await script(`Compiling with CUDA ${OLDEST_CUDA}`, async () => {
  if (!existsSync(installed)) {
    if (!hasProgram('micromamba')) {
      const reason = 'It needs micromamba on the path, to install the toolkit.';
      if (process.env.CI) throw new Error(reason);
      return console.warn(`SKIPPED: compiling with CUDA ${OLDEST_CUDA}. ${reason}`);
    }
    install();
  }
  process.env.CUDACXX = join(toolkit, 'bin/nvcc');
  process.env.CUDAHOSTCXX = join(toolkit, 'bin/x86_64-conda-linux-gnu-g++');
  process.env.CUDAARCHS = '80-real';
  run('cmake', '-S', 'native', '-B', BUILD, '-G', 'Ninja', '-DPLANESCOPE_CUDA=ON', '--log-level=WARNING');
  run('cmake', '--build', BUILD, '--target', 'cuda_kernels', '--parallel', String(availableParallelism()));
  console.log(`Every kernel compiles with CUDA ${OLDEST_CUDA}.`);
});
