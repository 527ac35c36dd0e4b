// Verdicts on files whose equal samples mean different things, or whose different samples mean the same.
import { readFileSync, writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { compare, open, readSamples, save } from '../../app/index.ts';
import { planescope } from '../support/cli.ts';
import { imageOf } from '../support/images.ts';
import { trees } from './support.ts';

const tree = trees();
const pgm = (white: number, ...codes: number[]) =>
  Buffer.concat([Buffer.from(`P5 ${codes.length} 1 ${white}\n`), Buffer.from(codes)]);

test('codes count against the white of their own file', async () => {
  const at = tree({
    '100.pgm': pgm(100, 0, 50, 100),
    '120.pgm': pgm(120, 0, 50, 100),
    '255.pgm': pgm(255, 0, 128, 255),
    'codes.pgm': pgm(255, 0, 50, 100),
  });
  const passes = async (a: string, b: string, tolerance?) => (await compare(at(a), at(b), { tolerance })).pass;
  for (const other of ['120.pgm', 'codes.pgm']) {
    for (const tolerance of [undefined, { maxAbs: 1 }, { perceptual: 0.1 }]) {
      expect([await passes('100.pgm', other, tolerance), await passes(other, '100.pgm', tolerance)]).toEqual([
        false,
        false,
      ]);
    }
  }
  for (const tolerance of [{ maxAbs: 1 }, { perceptual: 0.1 }]) {
    expect([await passes('100.pgm', '255.pgm', tolerance), await passes('255.pgm', '100.pgm', tolerance)]).toEqual([
      true,
      true,
    ]);
  }
  expect((await compare(at('100.pgm'), at('255.pgm'))).reasons[0]).toMatch(
    /white differs: 100 against the reference's 255/,
  );
});

test('straight and premultiplied alpha are compared as the same picture, not as the same codes', async () => {
  const tiff = 'test/fixtures/cases/meaning/associated-alpha.tif';
  const image = await open(tiff);
  const stored = Buffer.from(await readSamples(image));
  const straight = stored.map((code, i) => (i % 4 === 3 ? code : Math.round((code * 255) / stored[i | 3])));
  const png = (data) => PNG.sync.write({ width: image.width, height: image.height, data });
  const at = tree({ 'codes.png': png(stored), 'picture.png': png(straight) });
  for (const options of [{}, { tolerance: { perceptual: 0.1 } }]) {
    expect((await compare(at('codes.png'), tiff, options)).pass).toBe(false);
    expect((await compare(tiff, at('codes.png'), options)).pass).toBe(false);
    expect(await compare(at('picture.png'), tiff, options)).toMatchObject({
      pass: true,
      notes: [expect.stringMatching(/both as premultiplied/)],
    });
  }
});

test('a verdict that rests on an assumed coding says so once, and its advice works', () => {
  const nv12 = (luma: number) => Buffer.from([...Array(8).fill(luma), 102, 240, 102, 240]);
  const at = tree({
    'a_4x2.nv12': nv12(63),
    'b_4x2.nv12': nv12(64),
    // BT.709 codes pure red as 63, 102, 240.
    'red.ppm': Buffer.concat([Buffer.from('P6 4 2 255\n'), Buffer.alloc(24, Buffer.of(255, 0, 0))]),
  });
  const run = (...args: string[]) => planescope(['compare', ...args, '--json'], { cwd: at() });
  const guesses = ({ json }) => json.notes.filter((text: string) => text.includes('nothing states'));
  const against = ['red.ppm', 'a_4x2.nv12', '--max-abs', '2'];
  const first = run(...against);
  expect([first.status, guesses(first)]).toEqual([1, [expect.stringContaining('--assume-matrix bt709')]]);
  expect(run(...against, '--assume-matrix', 'bt709').status).toBe(0);
  expect(guesses(run('a_4x2.nv12', 'b_4x2.nv12', '--perceptual', '0.1'))).toHaveLength(1);
  expect(guesses(run('a_4x2.nv12', 'b_4x2.nv12'))).toEqual([]);
});

test('saying what samples mean hides no other difference', async () => {
  const at = tree({});
  await save(imageOf(new Float64Array(2), 2, 1), at('floats.npy'));
  writeFileSync(at('integers.npy'), readFileSync(at('floats.npy'), 'latin1').replace('<f8', '<i8'), 'latin1');
  const { stdout } = planescope(['compare', at('integers.npy'), at('floats.npy'), '--assume-transfer', 'linear']);
  expect(stdout).toMatch(/type differs: dtype i8/);
});
