import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { packagePath } from '../../app/system/package.ts';
import { run } from '../shell.ts';
import { cudaObstacle, cudaToolchain, cudaWish } from './cuda.ts';
import { carryLibraries } from './libraries.ts';
import { isCurrent, makeIfStale, type Product } from './stale.ts';

const ADDON = 'build/Release/planescope.node';
const CMAKE_CACHE = 'build/CMakeCache.txt';

const cmake = (verb: string, ...options: string[]): void =>
  run('npx', 'cmake-js', verb, '--directory=native', '--out=build', '--log-level=error', ...options);

/** CMake never looks for a compiler twice, so another toolchain starts from nothing. */
function configuration(hasCuda: boolean): Product {
  return {
    name: 'configuration',
    inputs: [],
    settings: hasCuda ? cudaToolchain() : [],
    outputs: [CMAKE_CACHE],
    make() {
      for (const path of [ADDON, CMAKE_CACHE, 'build/CMakeFiles']) {
        rmSync(packagePath(path), { recursive: true, force: true });
      }
      if (hasCuda) console.log('Compiling for every GPU takes minutes; PLANESCOPE_CUDA=OFF skips it.');
      cmake('configure', `--CDPLANESCOPE_CUDA=${hasCuda ? 'ON' : 'OFF'}`);
    },
  };
}

const addon: Product = {
  name: 'addon',
  inputs: ['native/**'],
  outputs: [ADDON],
  make() {
    cmake('build', `--parallel=${availableParallelism()}`);
    carryLibraries(packagePath(ADDON));
  },
};

/** A toolchain that worked is not tried again. One that failed is tried every time, since it may have been mended. */
function chooseConfiguration(): Product {
  const wish = cudaWish();
  if (wish === false) return configuration(false);
  const withCuda = configuration(true);
  const obstacle = isCurrent(withCuda) ? undefined : cudaObstacle();
  if (!obstacle) return withCuda;
  if (wish) throw new Error(`PLANESCOPE_CUDA asks for the CUDA backend. ${obstacle}`);
  console.warn(`The addon is for the CPU alone. ${obstacle}`);
  return configuration(false);
}

export async function buildAddon(): Promise<void> {
  await makeIfStale(chooseConfiguration());
  await makeIfStale(addon);
}
