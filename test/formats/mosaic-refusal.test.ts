import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { open, save } from '../../app/index.ts';
import { scratchFolder } from '../support/files.ts';

const scratch = scratchFolder();

test('a mosaic that is named for another pattern is offered no conversion, since there is none', async () => {
  writeFileSync(scratch('in_4x2_bayer_rggb8.raw'), 'abcdefgh');
  const mosaic = await open(scratch('in_4x2_bayer_rggb8.raw'));
  const { code, remedies } = await save(mosaic, scratch('out_4x2_bayer_bggr8.raw')).catch((error) => error);
  expect(code).toBe('unfit-format');
  expect(remedies).toEqual([
    { kind: 'write', extension: 'png' },
    { kind: 'write', extension: 'npy' },
  ]);
});
