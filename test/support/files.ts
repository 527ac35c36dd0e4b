import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll } from 'vitest';

/** A path among the public test files, which are no part of the project. */
export const corpus = (...parts: string[]) => resolve(process.env.PLANESCOPE_CORPUS ?? '../shared/corpus', ...parts);
export const hasCorpus = existsSync(corpus());

/** Gives paths in a new folder that goes when the test file ends. Call it outside of tests. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'planescope-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (...parts: string[]) => join(folder, ...parts);
}
