import { addon } from '../../app/runtime/addon.ts';

/** What native/binding/instructions.cpp adds to the addon for tests and benchmarks. */
export const instructions = addon as unknown as {
  instructionSets(): string[];
  chooseInstructionSet(name: string): void;
  lastInstructionSet(): string;
};
