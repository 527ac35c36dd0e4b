import fc from 'fast-check';
import { SAMPLE_TYPES } from '../../app/model/samples.ts';

export const anyType = fc.constantFrom(...SAMPLE_TYPES);
export const anySeed = fc.integer({ min: 1, max: 1e9 });
export const between = (min: number, max: number) => fc.integer({ min, max });
/** Thousandths, as a user types them. */
export const decimal = (min: number, max: number) => between(min * 1000, max * 1000).map((value) => value / 1000);

/** Checks a property on the same cases every time. */
export function forAll(runs: number, arbitraries, check) {
  return fc.assert(fc.asyncProperty(fc.record(arbitraries), check), { numRuns: runs, seed: 20270102 });
}
