// What reading leaves out of the samples must not differ unseen.
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compare } from '../../app/index.ts';
import { corpus, hasCorpus, scratchFolder } from '../support/files.ts';
import { bytesOf } from './support.ts';

const scratch = scratchFolder();

function p010(name: string, padding: number) {
  const words = new Uint16Array(12).fill(512 << 6);
  words[7] |= padding;
  writeFileSync(scratch(`${name}_2x2.p010`), bytesOf(words));
  return scratch(`${name}_2x2.p010`);
}

test.each([
  [0, 5, false],
  [4, 5, false],
  [5, 5, true],
])('padding bits %i and %i in a later frame pass: %s', async (ours, theirs, pass) => {
  const verdict = await compare(p010('a', ours), p010('b', theirs));
  expect([verdict.pass, /padding bits/.test(verdict.reasons.join())]).toEqual([pass, !pass]);
});

test.skipIf(!hasCorpus)('display windows that differ are named', async () => {
  const { reasons } = await compare(corpus('exr/t01.exr'), corpus('exr/t07.exr'));
  expect(reasons[0]).toMatch(/^The display window differs/);
});
