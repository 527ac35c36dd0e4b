import { appendFileSync, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { approve, check, compare, open, readSamples, save } from '../../app/index.ts';
import { numberingOf, sequencesAmong } from '../../app/model/numbered.ts';
import { Sources } from '../../app/sources/index.ts';
import { openPage, openService } from '../service/support.ts';
import { planescope } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';

const scratch = scratchFolder();
const textsOf = ({ notes }) => notes.map(({ text }) => text).join('\n');
const writeGrey = (path: string, value: number, width = 2) =>
  writeFileSync(path, Buffer.concat([Buffer.from(`P5 ${width} 2 255\n`), Buffer.alloc(2 * width, value)]));

/** Each file's samples are its number, modulo 256. */
function sequence(folder: string, numbers: number[]) {
  mkdirSync(scratch(folder));
  for (const number of numbers) writeGrey(scratch(folder, `f${String(number).padStart(4, '0')}.pgm`), number);
  return scratch(folder, 'f%04d.pgm');
}

test('only a plain %d or %0Nd in the last part of a name is a pattern', () => {
  for (const path of ['100%done.png', 'a%20d.png', 'a%04d/b.png']) expect(numberingOf(path)).toBeUndefined();
  expect(numberingOf('a/b%d.png')).toEqual({ folder: 'a/', before: 'b', digits: 1, after: '.png' });
  expect(sequencesAmong(['v2/a9.y4m', 'v2/s_098.png', 'v2/s_099.png', 'v2/s_1000.png', 'v2/x.png'])[0]).toEqual({
    path: 'v2/s_%03d.png',
    files: ['v2/s_098.png', 'v2/s_099.png', 'v2/s_1000.png'],
  });
});

test('frames are the files in order, and a late start, gaps and another size are said', async () => {
  const path = sequence('gaps', [1001, 1002, 1005, 10000]);
  writeGrey(scratch('gaps/f1006.pgm'), 6, 3);
  writeGrey(scratch('gaps/f07.pgm'), 7);
  const image = await open(path, { frame: 2 });
  expect(image.file).toMatchObject({ frames: 5, frame: 2, member: { number: 1005 } });
  expect((await readSamples(image))[0]).toBe(1005 % 256);
  expect(textsOf(image)).toMatch(/starts at number 1001.*\n.*1003 to 1004, 1007 to 9999/);
  expect(textsOf(await open(path, { frame: 3 }))).toMatch(/f1006.pgm is 3x2, but the first .* is 2x2/);
  await expect(open(path, { frame: 5 })).rejects.toMatchObject({ code: 'no-frame' });
  await expect(open(scratch('gaps/g%04d.pgm'))).rejects.toMatchObject({ code: 'missing-file' });
  writeGrey(path, 9);
  expect((await open(path)).file.frames).toBe(1);
});

test('nothing in any of the files differs unseen', async () => {
  const [ours, theirs] = [sequence('ours', [1, 2, 3]), sequence('theirs', [1, 2, 3])];
  expect((await compare(ours, theirs)).pass).toBe(true);
  writeFileSync(scratch('suite.json'), JSON.stringify({ version: 1, checks: [{ actual: ours, baseline: theirs }] }));
  expect((await check(scratch('suite.json'))).pass).toBe(true);
  appendFileSync(scratch('ours/f0002.pgm'), 'more bytes');
  expect((await compare(ours, theirs)).reasons.join()).toMatch(/f0002.pgm has 10 bytes/);
  expect((await approve(scratch('suite.json'))).refused[0].reason).toMatch(/several files/);
  writeGrey(scratch('ours/f0002.pgm'), 2);
  appendFileSync(scratch('ours/f0002.pgm'), readFileSync(scratch('ours/f0001.pgm')));
  await expect(compare(ours, theirs)).rejects.toThrow(/f0002.pgm has 2 frames/);
  rmSync(scratch('ours/f0002.pgm'));
  expect((await compare(ours, theirs)).pass).toBe(false);
});

test('writing numbers the frames, keeps given numbers, and mentions what an earlier run left', async () => {
  const path = sequence('from', [7, 8, 9]);
  const run = (line: string) => planescope(line.split(' '), { cwd: scratch('from') });
  expect(run('convert f%04d.pgm -o all.y4m').status).toBe(0);
  copyFileSync(scratch('from/f0007.pgm'), scratch('from/g05.png'));
  expect(run('convert all.y4m -o g%02d.png')).toMatchObject({ status: 0, stderr: expect.stringContaining('g05.png') });
  expect(run('convert f%04d.pgm -o h%d.png').stderr).not.toMatch(/before/);
  await save(await open(path, { frame: 1 }), scratch('from/i%03d.png'));
  expect(readdirSync(scratch('from')).filter((name) => name.endsWith('.png'))).toEqual(
    ['g00', 'g01', 'g02', 'g05', 'h7', 'h8', 'h9', 'i008'].map((name) => `${name}.png`),
  );
  expect(run('compare h%d.png f%04d.pgm').status).toBe(0);
  for (const output of ['f%04d.pgm', 'f0008.pgm', 'f000%d.pgm'])
    expect(run(`convert f%04d.pgm -o ${output}`).stderr).toMatch(/also an input/);
});

test('access is checked for each file', async () => {
  const path = sequence('guarded', [0, 1]);
  const asked = [];
  const sources = new Sources((each) => asked.push(each));
  await sources.describe({ path, frame: 1 }).finally(() => sources.close());
  expect(asked).toContain(scratch('guarded/f0001.pgm'));
});

test('the window is offered a folder as a sequence, which grows', async () => {
  const path = sequence('shots', [1, 2, 3]);
  const { client, heard } = await openPage(openService(scratch('profile')), scratch('shots'));
  await vi.waitFor(() => expect(heard('notice')).toMatchObject([{ remedies: [{ kind: 'open-sequence', path }] }]));
  client.changes.watch([{ path }]);
  writeGrey(scratch('shots/f0004.pgm'), 4);
  await vi.waitFor(() => expect(heard('sourceChanged')).toMatchObject([{ id: path }]), 10_000);
  expect((await client.sources.describe({ path, frame: 3 })).file.frames).toBe(4);
  await expect(client.sources.describe({ path: scratch('shots/f%d.pgm') })).rejects.toMatchObject({
    code: 'not-opened',
  });
});
