// Builds npp.cu with the CUDA toolkit's nvcc, once for each version of it, and loads it.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { packagePath } from '../../../app/system/package.ts';

export function loadNpp() {
  const source = packagePath('test/bench/peers/npp.cu');
  const version = createHash('sha256').update(readFileSync(source)).digest('hex').slice(0, 12);
  const built = packagePath(`build/bench/npp-${version}.node`);
  if (!existsSync(built)) {
    mkdirSync(dirname(built), { recursive: true });
    const flags = [
      ['-std=c++20', '-O1', '-shared', '-Xcompiler=-fPIC', '-arch=sm_75'],
      ['-DNAPI_VERSION=8', '-DNAPI_CPP_EXCEPTIONS', '-DNODE_ADDON_API_CPP_EXCEPTIONS_ALL'],
      ['node-addon-api', 'node-api-headers/include'].map((folder) => `-I${packagePath('node_modules', folder)}`),
      ['-lnppc', '-lnppicc', '-lnppif', '-lnppig', '-lnppist'],
    ];
    execFileSync('nvcc', [source, '-o', built, ...flags.flat()], { stdio: 'inherit' });
  }
  return createRequire(built)(built);
}
