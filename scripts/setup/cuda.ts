// Whether this machine can compile the CUDA backend. CUDACXX and CUDAHOSTCXX are CMake's names, and CMake reads them too.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { outputOf } from '../shell.ts';
import { isOlder, versionIn } from './versions.ts';

/** The first toolkit with C++20. */
export const OLDEST_CUDA = '12.0';

/** An nvcc may accept a host compiler's version and still fail on its headers. */
const TRIAL = '#include <algorithm>\n#include <cmath>\n#include <memory>\n__global__ void nothing() {}\n';

const VARIABLES = ['CUDACXX', 'CUDAHOSTCXX', 'CUDAARCHS', 'NVCC_CCBIN', 'NVCC_PREPEND_FLAGS', 'NVCC_APPEND_FLAGS'];

const nvcc = (): string => process.env.CUDACXX || 'nvcc';

/** Changes when the compilers, or their settings, do. */
export function cudaToolchain(): string[] {
  const versions = [nvcc(), process.env.CUDAHOSTCXX || 'g++'].map((compiler) => outputOf(compiler, '--version'));
  return [...versions, ...VARIABLES.map((name) => process.env[name])].map((value) => value ?? '');
}

/** What PLANESCOPE_CUDA asks for, or nothing where set-up is left to choose. */
export function cudaWish(): boolean | undefined {
  const value = process.env.PLANESCOPE_CUDA;
  if (!value) return undefined;
  const { data } = z.stringbool().safeParse(value);
  if (data === undefined) throw new Error(`PLANESCOPE_CUDA is "${value}", but must be ON or OFF.`);
  return data;
}

/** nvcc's first complaint about a small kernel, if it has one. */
function trialComplaint(): string | undefined {
  const folder = mkdtempSync(join(tmpdir(), 'planescope-nvcc-'));
  try {
    writeFileSync(join(folder, 'trial.cu'), TRIAL);
    const host = process.env.CUDAHOSTCXX ? [`-ccbin=${process.env.CUDAHOSTCXX}`] : [];
    const args = [...host, '-std=c++20', '-arch=sm_75', join(folder, 'trial.cu'), '-o', join(folder, 'trial.o'), '-c'];
    const { status, stdout, stderr } = spawnSync(nvcc(), args, { encoding: 'utf8' });
    if (status === 0) return undefined;
    const lines = `${stderr}\n${stdout}`.split('\n').filter((line) => line.trim());
    return lines.find((line) => /\b(error|fatal|no such)\b/i.test(line)) ?? lines[0] ?? 'nothing';
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Why the CUDA backend cannot be compiled here, and what would help. Nothing if it can. */
export function cudaObstacle(): string | undefined {
  const version = versionIn(outputOf(nvcc(), '--version')?.match(/release .*/)?.[0]);
  if (!version) {
    return process.env.CUDACXX
      ? `CUDACXX names ${nvcc()}, which is no working nvcc.`
      : 'No working nvcc is on the path.';
  }
  if (isOlder(version, OLDEST_CUDA)) {
    return `nvcc is from CUDA ${version}, but ${OLDEST_CUDA} or later is needed. Put a later one on the path, or name it in CUDACXX.`;
  }
  const complaint = trialComplaint();
  return (
    complaint &&
    `The nvcc of CUDA ${version} cannot compile a small kernel. It says:\n  ${complaint}\n` +
      'If it rejects the host compiler, name one that it supports in CUDAHOSTCXX, such as CUDAHOSTCXX=g++-12.'
  );
}
