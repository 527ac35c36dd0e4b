import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decoded, hasFfmpeg, npy } from '../formats/support.ts';
import { planescope } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { noise } from '../support/images.ts';

const scratch = scratchFolder();
const run = (line: string) => planescope([...line.split(' '), '--json'], { cwd: scratch() }).json;
const bytesOf = (name: string) => readFileSync(scratch(name));

const CLIP = 'clip_16x8_yuv420p.yuv';
writeFileSync(scratch(CLIP), noise('u8', 5 * 192));

test.skipIf(!hasFfmpeg)('a video output gets every frame, as ffmpeg reads and converts them', () => {
  expect(run(`convert ${CLIP} -o clip.y4m`)).toMatchObject({ frames: 5, notes: [] });
  expect(decoded(scratch('clip.y4m'))).toEqual(bytesOf(CLIP));
  run('convert clip.y4m -o clip.raw --to nv12,offset=7');
  expect(bytesOf('clip.raw').subarray(7)).toEqual(decoded(scratch('clip.y4m'), 'nv12'));
});

test('each frame goes through the steps, and --frame takes one', () => {
  run(`resize ${CLIP} -o all.yuv --factor 1.5`);
  const singles = [0, 1, 2, 3, 4].map((frame) => {
    expect(run(`resize ${CLIP} -o one.yuv --factor 1.5 --frame ${frame}`).frames).toBe(1);
    return bytesOf('one.yuv');
  });
  expect(bytesOf('all.yuv')).toEqual(Buffer.concat(singles));
});

test('a still output gets the first frame, and says so', () => {
  const { frames, notes } = run(`convert ${CLIP} -o still.png --to rgb24`);
  expect([frames, notes]).toEqual([1, expect.arrayContaining([expect.stringContaining('frame 0 of 5')])]);
});

test('a later frame that fails leaves the old output', () => {
  writeFileSync(scratch('fade_2x1_gray.raw'), Uint8Array.of(0, 200, 0, 10));
  writeFileSync(scratch('field.raw'), 'old');
  expect(run('sdf fade_2x1_gray.raw -o field.raw --threshold 100').error).toMatch(/^Frame 1: .*100/);
  expect(String(bytesOf('field.raw'))).toBe('old');
});

const minus = (path: string) => `--steps [{"op":"difference","reference":{"source":{"path":"${path}"}}}]`;

test('a subtracted sequence follows, a still stays, and a 4:2:0 difference can be written', () => {
  run(`convert ${CLIP} -o none.yuv ${minus(CLIP)}`);
  expect(bytesOf('none.yuv')).toEqual(Buffer.alloc(5 * 192));
  run(`convert ${CLIP} -o none.yuv --frame 3 ${minus(CLIP)}`);
  expect(bytesOf('none.yuv')).toEqual(Buffer.alloc(192));
  const clip = bytesOf(CLIP);
  writeFileSync(scratch('still_16x8_yuv420p.yuv'), clip.subarray(0, 192));
  run(`convert ${CLIP} -o drift.yuv ${minus('still_16x8_yuv420p.yuv')}`);
  expect(bytesOf('drift.yuv')).toEqual(clip.map((sample, at) => Math.abs(sample - clip[at % 192])));
});

test('clipping in a later frame is named', () => {
  writeFileSync(scratch('hot_2x1_grayf32le.raw'), Float32Array.of(0, 1, 0, 7));
  expect(run('convert hot_2x1_grayf32le.raw -o hot.raw --to gray').notes).toContainEqual(
    expect.stringMatching(/^Frame 1: .* clipped .* 7/),
  );
});

test('an array of frames is not replaced by its first', () => {
  const stack = npy('|u1', [2, 5, 5, 1], Buffer.alloc(50, 9));
  writeFileSync(scratch('stack.npy'), stack);
  expect(run('convert stack.npy -o stack.npy --overwrite-input').error).toMatch(/only one of its 2 frames/);
  expect(bytesOf('stack.npy')).toEqual(stack);
});

test('a layout with an offset leaves a Y4M reference alone', () => {
  run(`convert ${CLIP} -o twin.y4m`);
  run('convert twin.y4m -o twin.raw --to nv12,offset=64');
  expect(run('compare twin.raw twin.y4m --raw nv12:16x8,offset=64').pass).toBe(true);
});

test('a recipe over a sequence can be approved', () => {
  const actual = { source: { path: CLIP }, steps: [{ op: 'resize', factor: [2, 2] }] };
  writeFileSync(
    scratch('suite.json'),
    JSON.stringify({ version: 1, checks: [{ name: 'large', actual, baseline: 'large.y4m' }] }),
  );
  expect(run('approve suite.json').approved).toEqual(['large']);
  expect([run('check suite.json').passed, run('info large.y4m').frames]).toEqual([['large'], 5]);
});
