import { describe } from 'vitest';
import { cudaStatus } from '../../app/index.ts';

const status = await cudaStatus();
export const hasCuda = status.backend === 'cuda';
if (!hasCuda && process.env.PLANESCOPE_REQUIRE_GPU) throw new Error(status.reason);

/** Declares a suite once per backend. Without a GPU, the CUDA one shows as skipped. */
export function onEachBackend(name: string, suite: (backend: 'cpu' | 'cuda') => void) {
  describe(`${name} on cpu`, () => suite('cpu'));
  describe.skipIf(!hasCuda)(`${name} on cuda`, () => suite('cuda'));
}
