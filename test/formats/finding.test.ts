import { mkdirSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { guessLayouts } from '../../app/formats/raw/find.ts';
import { open } from '../../app/index.ts';
import { parseRaw, planLayout } from '../../app/model/raw/layout.ts';
import { corpus, hasCorpus, scratchFolder } from '../support/files.ts';
import { noise } from '../support/images.ts';
import { makeDump, makeSensorDump, SENSOR_FORMATS } from './dumps.ts';
import { ffmpeg, hasFfmpeg } from './support.ts';

const scratch = scratchFolder();
const refusalOf = (path: string) => open(path).catch((error) => error);
const offered = ({ remedies }) => remedies.map(({ settings }) => settings.raw);

test.each([
  ['foo_1920x1080_60_10bit_420.yuv', 'yuv420p10le:1920x1080'],
  ['foo_1080p.nv12', 'nv12:1920x1080'],
  ['FOO_CIF.YUV', 'yuv420p:352x288'],
  ['foo_313x317_8u.raw', 'u8:313x317'],
  ['foo_64X48_32f_C3.raw', 'f32x3:64x48'],
  ['foo_480x270.yuv42010le.yuv', 'yuv420p10le:480x270'],
  ['rgb_to_420_64x48_P010.yuv', 'p010le:64x48'],
  ['out 64 x 48 (copy) YUY2.bin', 'yuyv422:64x48'],
  ['blur_3x3_64x48_yuv422p_10bit.yuv', 'yuv422p10le:64x48'],
  ['clip_420x444_8bit_444.yuv', 'yuv444p:420x444'],
  ['frame_w416_h240_pitch512.nv12', 'nv12:416x240,pitch=512'],
  ['grey_ramp_64x48.yuv', 'yuv420p:64x48'],
  ['gray_ramp_64x48.rgb', 'rgb24:64x48'],
  ['depth_64x48_gray16.raw', 'gray16le:64x48'],
  ['nv12_to_rgb_64x48.rgb', 'rgb24:64x48'],
  ['bgra_64x48.rgb', 'bgra:64x48'],
  ['depth_64x48_float32.bin', 'f32:64x48'],
  ['depth_64x48_UINT16.raw', 'u16:64x48'],
  ['mask_64x48.bin', 'gray:64x48'],
  ['NV12_64x48/0001.yuv', 'nv12:64x48'],
  ['rgb24_640x480/own_64x48.uyvy', 'uyvy422:64x48'],
])('%s is %s', async (name, raw) => {
  if (name.includes('/')) mkdirSync(scratch(name.split('/')[0]));
  // Bytes under 4 are valid codes at every depth.
  writeFileSync(
    scratch(name),
    noise('u8', planLayout(parseRaw(raw)).frameBytes).map((byte) => byte % 4),
  );
  expect((await open(scratch(name))).file.raw).toBe(raw);
});

test.each([
  [64, 48],
  [352, 288],
])('flat frames of %ix%i do not overrule a name', async (width, height) => {
  const path = scratch(`flat_${width}x${height}.yuv`);
  writeFileSync(path, Buffer.concat([20, 50, 80, 110].map((grey) => Buffer.alloc(1.5 * width * height, grey))));
  expect((await open(path)).file.raw).toBe(`yuv420p:${width}x${height}`);
});

test('a name that the size contradicts is refused, with the bytes left over', async () => {
  writeFileSync(scratch('cut_64x48.nv12'), noise('u8', 4608 + 100));
  const error = await refusalOf(scratch('cut_64x48.nv12'));
  expect([error.code, error.message]).toEqual(['unknown-layout', expect.stringContaining('100 bytes are left over')]);
  expect(offered(error)).toContain('nv12:64x48');
});

test.each([1, 15, 64, 5000])('%i bytes of nothing get a refusal', async (bytes) => {
  writeFileSync(scratch('blank.bin'), Buffer.alloc(bytes));
  await expect(open(scratch('blank.bin'))).rejects.toThrow(/blank.bin needs a raw layout/);
});

test('the sample with the wrong pitch is put right', async () => {
  expect((await guessLayouts('assets/samples/wrong-pitch.bin')).candidates[0].raw).toBe('nv12:480x270,pitch=512');
});

test.each([
  ['surface.bin', 'nv12:480x270,pitch=512,rows=272'],
  ['cut.bin', 'yuv420p:320x192'],
  ['letterbox.bin', 'yuv420p:320x192'],
  ['edge_320x192.yuv', 'nv12:320x192'],
])('%s is offered as %s first, and opens so', async (name, raw) => {
  const path = `test/fixtures/cases/layouts/${name}`;
  const [first] = offered(await refusalOf(path));
  expect(first).toBe(raw);
  expect((await open(path, { raw: first })).file.raw).toBe(raw);
});

describe.skipIf(!hasFfmpeg)('by content', () => {
  const picture = { path: 'assets/samples/sunset.png', width: 640 };
  const asRaw = (format: string, ...options: string[]) =>
    ffmpeg([
      '-loop',
      '1',
      '-i',
      picture.path,
      '-s',
      '480x270',
      '-frames:v',
      '1',
      ...options,
      '-f',
      'rawvideo',
      '-pix_fmt',
      format,
      '-',
    ]);

  test.each(['nv12', 'yuv420p', 'uyvy422', 'p010le', 'yuv420p10le', 'gray16le', 'grayf32le', 'rgb24', 'bgra'])(
    'a padded dump of %s is never opened, but offered',
    async (format) => {
      const { raw, bytes } = makeDump(picture, format, format.length + format.charCodeAt(0));
      writeFileSync(scratch('dump.bin'), bytes);
      expect(offered(await refusalOf(scratch('dump.bin'))).slice(0, 3)).toContain(raw);
    },
  );

  test.skipIf(!hasCorpus).each([
    ['noisy low bytes', 'yuv/kodim03_yuv420_8bpc.y4m', 640, 'rgb48le', 5188, 'cut'],
    ['three frames that move', 'jpeg/flower_small.q85_444_non_interleaved.jpg', 510, 'gray16le', 5166, 'cut'],
    ['sides that are alike', 'yuv/yuv422p8_input_frame0.y4m', 640, 'grayf32le', 5234, 'bars'],
    ['a bar that runs into padding', 'pnm/hopper.ppm', 128, 'rgb48le', 5254, 'bars'],
    ['a blue sky', 'yuv/yuv422p8_input_frame0.y4m', 640, 'rgba', 5117, 'spare'],
  ] as const)('a photograph with %s comes first', async (_, name, width, format, seed, kind) => {
    const { raw, bytes } = makeDump({ path: corpus(name), width }, format, seed, kind);
    writeFileSync(scratch('dump.bin'), bytes);
    expect((await guessLayouts(scratch('dump.bin'))).candidates[0].raw).toBe(raw);
  });

  test.each(SENSOR_FORMATS)('a sensor dump of %s is among the first two', async (format) => {
    const { raw, bytes } = makeSensorDump(picture, format, format.length);
    writeFileSync(scratch('sensor.bin'), bytes);
    expect(offered(await refusalOf(scratch('sensor.bin'))).slice(0, 2)).toContain(raw);
  });

  test.each(['srggb10p', 'bayer_rggb10le'])('the size of a RAW10 file says that it is %s', async (format) => {
    const { raw, bytes } = makeSensorDump(picture, format, 3);
    const path = scratch(`${raw.split(':')[1].replace(',', '_')}_rggb_raw10.raw`);
    writeFileSync(path, bytes);
    expect((await open(path)).file.raw).toBe(raw);
  });

  test.each([
    ['a sequence', () => asRaw('nv12', '-frames:v', '6'), 'nv12:480x270'],
    ['a header', () => Buffer.concat([Buffer.alloc(64), asRaw('nv12')]), 'nv12:480x270,offset=64'],
    ['a still scene', () => asRaw('gray', '-frames:v', '3'), 'gray:480x270'],
    ['a still scene in colour', () => asRaw('yuv420p', '-frames:v', '3'), 'yuv420p:480x270'],
    ['half a frame more', () => asRaw('uyvy422', '-frames:v', '2').subarray(0, 400_001), 'uyvy422:480x270'],
    ['a few spare bytes', () => Buffer.concat([asRaw('gray'), Buffer.alloc(100)]), 'gray:480x270'],
    ['black bars', () => asRaw('gray', '-vf', 'scale=480:202,pad=480:270:0:34'), 'gray:480x270'],
    ['v210', () => asRaw('yuv422p10le', '-c:v', 'v210'), 'v210:480x270'],
  ])('%s', async (_, make, raw) => {
    writeFileSync(scratch('dump.bin'), make());
    expect((await guessLayouts(scratch('dump.bin'))).candidates[0].raw).toBe(raw);
  });

  test.each([
    ['a_480x200.bin', 'gray'],
    ['a_480x256.bin', 'nv12'],
    ['a_400x270.bin', 'nv12'],
  ])('the size in %s does not turn part of a %s picture into padding', async (name, format) => {
    writeFileSync(scratch(name), asRaw(format));
    expect((await guessLayouts(scratch(name))).candidates[0].raw).toBe(`${format}:480x270`);
  });

  test.each([
    ['a_480x270.yuv', 'nv12'],
    ['a_480x270.yuv', 'p010le'],
    ['a_480x270_10bit.yuv', 'p010le'],
    ['a_480x270_8u.raw', 'rgb24'],
  ])('%s that holds %s is not opened as the usual format', async (name, format) => {
    writeFileSync(scratch(name), asRaw(format));
    expect(offered(await refusalOf(scratch(name)))[0]).toMatch(new RegExp(`^(${format}|u8x3):480x270$`));
  });
});
