import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { evaluate, readSamples } from '../../app/index.ts';
import { levelsOf, targetsOf } from '../../renderer/panes/graticules.ts';
import { recipesOf } from '../service/support.ts';
import { scratchFolder } from '../support/files.ts';
import { imageOf } from '../support/images.ts';

const scratch = scratchFolder();
const ffmpeg = (...args: string[]) => execFileSync('ffmpeg', ['-v', 'error', '-y', ...args]);

function video(pattern: string, format: string) {
  const path = scratch(`${pattern}-${format}.y4m`);
  ffmpeg('-f', 'lavfi', '-i', `${pattern}=s=768x130`, '-frames:v', '1', '-pix_fmt', format, path);
  return (...steps) => ({ source: { path }, steps });
}

/** Whether anything is counted at each place, with `side` pixels of the chart to a place. */
async function litOf(recipe, [across, down] = [1, 1]) {
  const chart = await evaluate(recipe);
  const samples = await readSamples(chart);
  const width = chart.width / across;
  return Array.from({ length: (width * chart.height) / down }, (_, i) => {
    return samples[3 * (Math.floor(i / width) * down * chart.width + (i % width) * across) + 1] > 0;
  });
}

function litByFfmpeg(path: string, filter: string, count: number) {
  const bytes = ffmpeg('-i', path, '-vf', `${filter},extractplanes=y`, '-f', 'rawvideo', '-');
  return Array.from(bytes.subarray(0, count), (value) => value > 0);
}

test("a waveform lights the bins that ffmpeg's does", async () => {
  const recipe = video('testsrc2', 'yuv420p');
  const expected = litByFfmpeg(recipe().source.path, 'waveform=i=1', 768 * 256);
  expect(expected).toContain(true);
  expect(await litOf(recipe({ op: 'waveform' }), [1, 2])).toEqual(expected);
});

test("a vectorscope lights the bins that ffmpeg's does", async () => {
  const recipe = video('testsrc2', 'yuv444p');
  const expected = litByFfmpeg(recipe().source.path, 'vectorscope=i=1', 256 * 256);
  expect(await litOf(recipe({ op: 'vectorscope' }), [2, 2])).toEqual(expected);
});

test('colour bars land on their targets, and white on its legal level', async () => {
  const recipe = video('pal75bars', 'yuv420p');
  const image = await evaluate(recipe());
  const lit = await litOf(recipe({ op: 'vectorscope' }));
  for (const { name, usual } of targetsOf(image).bars) {
    expect(lit[Math.floor((1 - usual.y) * 512) * 512 + Math.floor(usual.x * 512)], name).toBe(true);
  }
  const limits = levelsOf(image).filter(({ isLimit }) => isLimit);
  expect(limits.map(({ y }) => Math.floor(256 * y))).toEqual([16, 235]);
});

test('a parade shows each colour at its level, keeps what is out of range at the edge, and leaves out NaN', async () => {
  const recipe = await recipesOf(
    imageOf(Float32Array.of(1.5, 0.5, 0, NaN, NaN, NaN), 1, 2, { channels: 3 }),
    scratch('a.npy'),
  );
  const lit = await litOf(recipe({ op: 'waveform', parade: true }), [256, 2]);
  const places = lit.flatMap((isLit, i) => (isLit ? [[i % 3, 255 - Math.floor(i / 3)]] : []));
  expect(places).toEqual([
    [0, 255],
    [1, 128],
    [2, 0],
  ]);
});
