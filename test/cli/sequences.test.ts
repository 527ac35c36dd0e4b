import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decoded, hasFfmpeg } from '../formats/support.ts';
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
  expect(run('sdf fade_2x1_gray.raw -o field.raw --threshold 100').error).toMatch(/100/);
  expect(String(bytesOf('field.raw'))).toBe('old');
});
