import { mkdirSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compare, open, save } from '../../app/index.ts';
import { hintsIn } from '../../app/model/raw/names.ts';
import { scratchFolder } from '../support/files.ts';
import { noise } from '../support/images.ts';
import { ffmpeg, hasFfmpeg, planarBytes } from './support.ts';

const scratch = scratchFolder();
const CASES = 'test/fixtures/cases/names';
const hintsOf = (path: string) => hintsIn(...(path.split('/').reverse() as [string, string?]));

test.each([
  ['off_160x96_i420_10bit.yuv', 'yuv420p10le'],
  ['frame_160x96_10bit.nv12', 'p010le'],
  ['frame_160x96_bgr.rgb', 'bgr24'],
  ['frame_160x96_GRAY16_BE.raw', 'gray16be'],
])('%s is one frame of %s', async (name, format) => {
  expect((await open(`${CASES}/${name}`)).file).toMatchObject({ raw: `${format}:160x96`, frames: 1 });
});

test('10-bit files are compared as such', async () => {
  const [off, ref] = ['off', 'ref'].map((name) => `${CASES}/${name}_160x96_i420_10bit.yuv`);
  expect((await compare(off, ref, { tolerance: { maxAbs: 1 } })).pass).toBe(false);
});

test.each([
  ['a_gray_be.raw', 'gray16be'],
  ['a_nv12_le.raw', 'nv12'],
  ['a_rgb_planar.raw', 'rgbp'],
  ['a_bgr_32f_c3.raw', 'bgrf32le'],
  ['a_8u_c3_planar.raw', 'u8x3p'],
  ['a_16u_10bit.raw', 'gray10le'],
  ['a_64x48_u8x3_bgr.raw', 'bgr24'],
  ['a_yuv420p10bit.yuv', 'yuv420p10le'],
  ['foreman10bit.yuv', 'yuv420p10le'],
  ['a_p010_16bit.yuv', 'p010le'],
  ['a_gray16_12bit.raw', 'gray12le'],
  ['a_yuyv_10bit.yuv', 'y210le'],
  ['a_yvu420sp.yuv', 'nv21'],
  ['a_4:2:2_packed.yuv', 'yuyv422'],
  ['rgb2nv12.yuv', 'nv12'],
  ['rgb_from_nv12.raw', 'rgb24'],
  ['10bit_to_nv12.yuv', 'nv12'],
  ['10bit_1080p_to_720p.nv12', 'p010le'],
  ['frame_422_64x48.nv12', 'nv12'],
  ['nv12_10bit/a.rgb', 'rgb24'],
  ['bgr/a.rgb', 'bgr24'],
  ['a_RGGB_12bit.raw', 'bayer_rggb12le'],
  ['a_bayer_grbg_raw10_mipi.raw', 'sgrbg10p'],
  ['a_bggr12_packed.raw', 'sbggr12p'],
  ['a_gbrg_16bit_be.raw', 'bayer_gbrg16be'],
  ['a_bayer_rggb8.raw', 'bayer_rggb8'],
  ['a_mono_10bit_packed.raw', 'y10p'],
  ['a_bayer_10bit.raw', undefined],
])('%s names %s', (path, format) => expect(hintsOf(path).usual[0]).toBe(format));

test.each([
  ['a_nv12_i420.yuv', '"nv12" and "i420"'],
  ['a_bt709_p010_8bit.yuv', '"p010" and "8bit"'],
  ['a_nv21_10bit.yuv', '"nv21" and "10bit"'],
  ['a_nv12_planar.yuv', '"nv12" and "planar"'],
  ['a_yuv420p10le_be.yuv', '"yuv420p10le" and "be"'],
  ['a_yuvj420p_limited.yuv', '"yuvj420p" and "limited"'],
  ['a_bt601_bt709.nv12', '"bt601" and "bt709"'],
  ['a_rggb_bggr.raw', '"rggb" and "bggr"'],
  ['a_ycgco.nv12', '"ycgco"'],
  ['a_rgb_limited.raw', '"rgb" and "limited"'],
])('%s is refused for %s', async (name, words) => {
  const path = scratch(name.replace('a_', 'a_64x48_'));
  writeFileSync(path, noise('u8', 9216));
  await expect(open(path)).rejects.toMatchObject({ code: 'unknown-layout', message: expect.stringContaining(words) });
});

test.each(['full_hd_1080p.nv12', 'trip_2020_1080p.nv12', 'frame_709_64x48.nv12', 'left_64x48.nv12', 'full/a.nv12'])(
  'the everyday words of %s state no coding',
  (path) => expect(hintsOf(path).coding).toEqual({}),
);

test('every word is honoured or refused, in any order, case or place', () => {
  // What each word of a format becomes at 8, 10 and 16 bits.
  const DEEPER = {
    i420: ['yuv420p', 'yuv420p10', 'yuv420p16'],
    nv12: ['nv12', 'p010', 'p016'],
    yuv444p: ['yuv444p', 'yuv444p10', 'yuv444p16'],
    yuy2: ['yuyv422', 'y210', 'y216'],
    gray: ['gray', 'gray10', 'gray16'],
    bgr: ['bgr24', undefined, 'bgr48'],
    nv21: ['nv21', undefined, undefined],
  };
  const cases = fc.record({
    word: fc.constantFrom(...Object.keys(DEEPER)),
    depth: fc.nat(2),
    unit: fc.constantFrom('bit', '-bit', 'bits', 'b'),
    endian: fc.constantFrom('', 'le', 'be'),
    matrix: fc.constantFrom('', 'bt601', 'bt709', 'bt2020'),
    turn: fc.nat(4),
    inFolder: fc.boolean(),
    upper: fc.boolean(),
    separator: fc.constantFrom('_', '-', ' ', '.'),
  });
  const honoured = ({ word, depth, unit, endian, matrix, turn, inFolder, upper, separator }) => {
    const words = [word, '64x48', `${[8, 10, 16][depth]}${unit}`, endian, matrix].filter(Boolean);
    const text = ['clip', ...words.slice(turn), ...words.slice(0, turn)].join(separator);
    const cased = upper ? text.toUpperCase() : text;
    const { usual, coding, fault } = inFolder ? hintsIn('0001.raw', cased) : hintsIn(`${cased}.raw`);
    const format = DEEPER[word][depth];
    expect(usual[0], cased).toBe(format && (depth ? format + (endian || 'le') : format));
    expect([coding.matrix, !fault], cased).toEqual([matrix || undefined, !!format]);
  };
  fc.assert(fc.property(cases, honoured), { seed: 1, numRuns: 400 });
});

test.each([undefined, 'nv21:64x48'])('matrix and range come from the name, with layout %s', async (raw) => {
  mkdirSync(scratch('BT709'), { recursive: true });
  writeFileSync(scratch('BT709/a_64x48_full.nv12'), noise('u8', 4608));
  expect((await open(scratch('BT709/a_64x48_full.nv12'), { raw })).meaning).toMatchObject({
    matrix: 'bt709',
    range: 'full',
    origins: { matrix: 'name', range: 'name', siting: 'guess' },
  });
});

describe('an output', () => {
  const source = () => open(`${CASES}/frame_160x96_10bit.nv12`);

  test.each(['o_160x96_i420_10bit_be.yuv', 'o_160x96_pitch512_10bit_bt709.nv12'])('%s reads back', async (name) => {
    await save(await source(), scratch(name));
    expect(await planarBytes(await open(scratch(name)))).toEqual(await planarBytes(await source()));
  });

  test.each([
    ['o_nv12_i420.yuv', undefined, '"nv12" and "i420"'],
    ['o_96x160.p010', undefined, 'says 96x160'],
    ['o_160x96.nv12', 'p010le', 'says nv12'],
  ])('%s is refused', async (name, to, cause) => {
    await expect(save(await source(), scratch(name), { to })).rejects.toThrow(cause);
  });

  test('is not made with another matrix than its name says', async () => {
    const rgb = await open(`${CASES}/frame_160x96_bgr.rgb`);
    await expect(save(rgb, scratch('o_bt709.nv12'), { to: 'nv12' })).rejects.toThrow('says bt709');
  });
});

describe.skipIf(!hasFfmpeg).each(['testsrc2=', 'smptebars=', 'rgbtestsrc=', 'color=c=teal:'])('%s', (pattern) => {
  test.each([
    ['p_640x360_8u.raw', 'gray', 3],
    ['p_640x360_16u.raw', 'gray16le', 4],
    ['p_640x360.yuv', 'yuv420p', 4],
    ['p_640x360_10bit.yuv', 'yuv420p10le', 2],
    ['p_640x360_422.yuv', 'yuv422p', 1],
  ])('opens as %s', async (name, format, frames) => {
    const input = ['-f', 'lavfi', '-i', `${pattern}s=640x360`, '-frames:v', `${frames}`];
    writeFileSync(scratch(name), ffmpeg([...input, '-f', 'rawvideo', '-pix_fmt', format, '-']));
    expect((await open(scratch(name))).file.frames).toBe(frames);
  });
});
