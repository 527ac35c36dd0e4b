// A regression check must give one verdict on every machine. The portable target also runs the per-pixel definitions
// that the GPU shares, so this compares the fast paths with those too.

import { afterAll, describe, expect, it } from 'vitest';
import { addon, threadCount } from '../../app/runtime/addon.ts';
import { onCpu } from '../../app/runtime/backend.ts';
import { Compute } from '../../app/runtime/compute.ts';
import { readPlane } from '../../app/runtime/planes.ts';
import { instructions } from './instructions.ts';
import { Dice, JOBS } from './jobs.ts';

const CASES = Number(process.env.PLANESCOPE_CASES ?? 40);
const sets = instructions.instructionSets();
const portable = sets.at(-1);
const compute = new Compute({ status: onCpu('its instruction sets are under test') });

async function outputs(kernel: string, seed: number, set: string, threads: number) {
  const dice = new Dice(seed);
  instructions.chooseInstructionSet(set);
  addon.setThreads(threads);
  await compute.run(kernel, JOBS[kernel](dice));
  expect(instructions.lastInstructionSet()).toBe(set);
  return Promise.all(dice.written.map((plane) => readPlane(compute, plane)));
}

afterAll(() => {
  instructions.chooseInstructionSet('best');
  addon.setThreads(threadCount);
});

describe.each(process.arch === 'x64' ? ['AVX3', 'AVX2'] : ['NEON'])('%s on five threads', (set) => {
  it.skipIf(!sets.includes(set)).each(Object.keys(JOBS))(`gives the bits of ${portable} on one: %s`, async (kernel) => {
    expect(set).not.toBe(portable);
    for (let seed = 1; seed <= CASES; seed++) {
      const expected = await outputs(kernel, seed, portable, 1);
      for (const [plane, samples] of (await outputs(kernel, seed, set, 5)).entries()) {
        const at = samples.findIndex((sample, i) => !Object.is(sample, expected[plane][i]));
        expect(samples[at], `seed ${seed}, target ${plane}, sample ${at}`).toBe(expected[plane][at]);
      }
    }
  });
});
