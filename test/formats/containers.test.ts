// Files as users save them, and what can be written.
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createImage, open, readSamples, save } from '../../app/index.ts';
import { channelNames, depthOf, sampleTypeOf, summarise } from '../../app/model/image.ts';
import { SAMPLE_TYPES } from '../../app/model/samples.ts';
import { scratchFolder } from '../support/files.ts';
import { imageOf, noise, worstError } from '../support/images.ts';
import { bytesOf, decoded, ffmpeg, hasFfmpeg, npy, packedBytes, planarBytes, valuesOf } from './support.ts';

const scratch = scratchFolder();
const text = (content: string) => Buffer.from(content, 'latin1');

function opened(name: string, bytes: Uint8Array, options?) {
  writeFileSync(scratch(name), bytes);
  return open(scratch(name), options);
}

describe('writing', () => {
  const cases = [
    ...SAMPLE_TYPES.flatMap((type) =>
      [1, 2, 3, 4].flatMap((channels) => ['npy', 'TIF'].map((extension) => [extension, type, channels])),
    ),
    ...[1, 2, 3, 4].map((channels) => ['exr', 'f32', channels]),
    ['pfm', 'f32', 1],
    ['pfm', 'f32', 3],
    ['pgm', 'u16', 1],
    ['ppm', 'u8', 3],
    ['y4m', 'u16', 1],
  ];
  test.each(cases)('.%s keeps %s in %i channels, and no padding', async (extension, type, channels) => {
    const data = noise(type, 37 * 21 * channels);
    if (type[0] === 'f') data.set([Number.NaN, -Infinity, -0, 1e-40]);
    await save(imageOf(data, 37, 21, { channels, padding: 5 }), scratch(`kept.${extension}`));
    expect(await readSamples(await open(scratch(`kept.${extension}`)))).toEqual(data);
  });

  test.skipIf(!hasFfmpeg).each([
    ['tif', 'u16', 4, 'rgba64le'],
    ['tif', 'u8', 1, 'gray'],
    ['exr', 'f32', 1, 'grayf32le'],
    ['ppm', 'u16', 3, 'rgb48le'],
    ['y4m', 'u8', 1, 'gray'],
  ])('ffmpeg reads our .%s of %s', async (extension, type, channels, format) => {
    const data = noise(type, 37 * 21 * channels);
    await save(imageOf(data, 37, 21, { channels }), scratch(`theirs.${extension}`));
    expect(decoded(scratch(`theirs.${extension}`), format)).toEqual(bytesOf(data));
  });

  const bgr = createImage({ width: 2, height: 1, channels: ['b', 'g', 'r'], data: Uint8Array.of(1, 2, 3, 255, 0, 0) });
  const video = () =>
    opened('clip_2x2.p010', bytesOf(Uint16Array.of(64, 200, 600, 940, 512, 512).map((code) => code << 6)));

  test('channels go by name, unless --to orders them', async () => {
    await save(bgr, scratch('order.npy'));
    expect(await valuesOf(await open(scratch('order.npy')))).toEqual([3, 2, 1, 0, 0, 255]);
    await save(bgr, scratch('order.npy'), { to: 'bgra' });
    expect(await valuesOf(await open(scratch('order.npy')))).toEqual([1, 2, 3, 255, 255, 0, 0, 255]);
  });

  test('--to rescales between depths', async () => {
    await save(bgr, scratch('deep.png'), { to: 'rgb48be' });
    expect(await valuesOf(await open(scratch('deep.png')))).toEqual([771, 514, 257, 0, 0, 65535]);
    await save(await video(), scratch('shallow.yuv'), { to: 'nv12,pitch=3' });
    expect([...readFileSync(scratch('shallow.yuv'))]).toEqual([16, 50, 0, 150, 235, 0, 128, 128, 0]);
    await save(bgr, scratch('blue.yuv'), { to: 'yuv444p' });
    expect([...readFileSync(scratch('blue.yuv'))].filter((_, at) => at % 2)).toEqual([41, 240, 110]);
  });

  test('Y4M keeps the codes', async () => {
    await save(await video(), scratch('clip.y4m'));
    const image = await open(scratch('clip.y4m'));
    expect([summarise(image), await valuesOf(image, 'y')]).toEqual([
      "2x2 Y'CbCr 4:2:0 u16 (10 bits)",
      [64, 200, 600, 940],
    ]);
  });

  test.each(['out.gif', 'out.pgn', 'out'])('%s is refused', (name) =>
    expect(save(bgr, scratch(name))).rejects.toThrow('names no format'),
  );
  test('a missing folder is named', () =>
    expect(save(bgr, scratch('no', 'a.png'))).rejects.toThrow('folder does not exist'));
});

describe('.npy', () => {
  const count = (length: number) => Uint8Array.from({ length }, (_, index) => index);

  test.each([
    ['>i2', Buffer.of(0xff, 0xfe, 1, 0), 'i16', [-2, 256]],
    ['<f2', bytesOf(Uint16Array.of(0x3c00, 0xfc00)), 'f32', [1, -Infinity]],
    ['<u4', bytesOf(Uint32Array.of(2 ** 32 - 1, 5)), 'f64', [2 ** 32 - 1, 5]],
    ['<i8', bytesOf(BigInt64Array.of(-(2n ** 53n), 2n ** 60n)), 'f64', [-(2 ** 53), 2 ** 60]],
    ['|b1', Buffer.of(1, 0), 'u8', [1, 0]],
  ])('%s is read exactly and keeps its type', async (descr, data, type, values) => {
    const image = await opened('typed.npy', npy(descr, [1, 2], data));
    expect([sampleTypeOf(image), await valuesOf(image)]).toEqual([type, values]);
    await save(image, scratch('again.npy'));
    expect(readFileSync(scratch('again.npy'), 'latin1')).toContain(`'${descr.replace('>', '<')}'`);
    expect(await valuesOf(await open(scratch('again.npy')))).toEqual(values);
  });

  test.each([
    [[2, 5, 3], false, (x, y, c) => 15 * y + 3 * x + c],
    [[2, 5, 3], true, (x, y, c) => y + 2 * x + 10 * c],
    [[1, 3, 2, 5], false, (x, y, c) => 10 * c + 5 * y + x],
    [[1, 3, 2, 5], true, (x, y, c) => c + 3 * y + 6 * x],
  ])('shape %j, Fortran order %s', async (shape, fortran, at) => {
    const image = await opened('shaped.npy', npy('|u1', shape, count(30), fortran));
    expect([...(await packedBytes(image))]).toEqual(
      [...count(30)].map((i) => at(Math.floor(i / 3) % 5, Math.floor(i / 15), i % 3)),
    );
  });

  test.each([
    [
      [10, 12, 16],
      [12, 10, 16, 0],
    ],
    [
      [4, 6, 5],
      [6, 4, 5, 0],
    ],
    [
      [3, 8, 17],
      [17, 8, 3, 1],
    ],
    [
      [21, 2, 100],
      [100, 2, 21, 1],
    ],
  ])('shape %j has width, height, channels and notes %j', async (shape, expected) => {
    const image = await opened('axes.npy', npy('|u1', shape, count(shape[0] * shape[1] * shape[2])));
    expect([image.width, image.height, channelNames(image).length, image.notes.length]).toEqual(expected);
  });

  test('wide integers keep their values through --to, and clipping is named', async () => {
    const image = await opened('wide.npy', npy('<i4', [1, 2], bytesOf(Int32Array.of(16, 300))));
    expect(await save(image, scratch('wide.png'), { to: 'gray16le' })).toEqual([]);
    expect(await valuesOf(await open(scratch('wide.png')))).toEqual([16, 300]);
    expect(await save(image, scratch('wide.png'), { to: 'rgb24' })).toEqual([
      expect.stringContaining('from 16 to 300'),
    ]);
    expect(await valuesOf(await open(scratch('wide.png')), 'g')).toEqual([16, 255]);
  });

  test('a batch is a sequence, and many channels have numbers', async () => {
    const image = await opened('batch.npy', npy('|u1', [2, 6, 1, 5], count(60)), { frame: 1 });
    expect([image.file.frames, channelNames(image).at(-1), (await valuesOf(image, 'c4'))[5]]).toEqual([2, 'c4', 59]);
  });

  test.each([
    [npy('<i8', [1], bytesOf(BigInt64Array.of(2n ** 53n + 1n))), 'no f64 sample holds exactly'],
    [npy('<u8', [1], Buffer.alloc(8, 255)), 'no f64 sample holds exactly'],
    [npy('<c8', [1], Buffer.alloc(8)), 'its type c8'],
    [npy('|O', [1], Buffer.alloc(8)), 'pickled Python objects'],
    [npy('|u1', [0, 4], count(0)), 'empty'],
    [npy('|u1', [4, 4], count(15)), 'ends before its last pixel'],
    [npy('|u1', [1e12, 4], count(4)), 'past the limit'],
  ])('refusal %#', (bytes, cause) => expect(opened('bad.npy', bytes)).rejects.toThrow(cause));
});

describe('as users save them', () => {
  test.each([
    'P5\n2 1\n255\n\n ',
    'P5 # by hand\n# more\n2\t1 #x\n255\n\n ',
    'P5\r\n2 1\r\n255\r\n\n ',
    'P5 2 1 255\r\n ',
    'P5\n2 1\n255 \n\n ',
    'P5\n2 1\n255\n\n \n',
    '\xef\xbb\xbfP2\r\n# plain\r\n2 1\r\n255\r\n10 # ten\r\n032',
  ])('%j', async (content) => expect(await valuesOf(await opened('wrong name.JPG', text(content)))).toEqual([10, 32]));

  test('plain bitmaps need no blanks, and a maximum gives the depth', async () => {
    expect(await valuesOf(await opened('a.pbm', text('P1 3 1 101')))).toEqual([0, 255, 0]);
    expect(depthOf(await opened('a.pgm', text('P5 1 1 1023 \x03\xff')))).toBe(10);
  });

  test.each([
    [
      'C420mpeg2 XYSCSS=420JPEG Xmine',
      { siting: 'left', range: 'limited', origins: { matrix: 'guess', range: 'guess', siting: 'file' } },
      6,
    ],
    [
      'C420jpeg XCOLORRANGE=FULL\r',
      { siting: 'centre', range: 'full', origins: { matrix: 'guess', range: 'file', siting: 'file' } },
      6,
    ],
    ['XYSCSS=422P10', { depth: 10 }, 16],
    ['Cmono', { model: 'grey' }, 4],
    ['C411', { model: 'ycbcr' }, 8],
    ['C444alpha', { model: 'ycbcr' }, 16],
  ])('Y4M with %j', async (tags, meaning, bytes) => {
    const frames = ['FRAME Ip\n', 'FRAME Xlonger=1\n', 'FRAME\n'].map(
      (line, index) => line + String.fromCharCode(index).repeat(bytes),
    );
    const image = await opened('a.y4m', text(`YUV4MPEG2 W2 H2 ${tags}\n${frames.join('')}`), { frame: 2 });
    expect(image).toMatchObject({ meaning, notes: [], file: { frames: 3 } });
    expect(await planarBytes(image)).toEqual(Buffer.alloc(bytes, 2));
  });

  test.each(['P5 1 1 255\naP5 1 1 255\nb', 'P2 1 1 255 7\nP2 1 1 25 8'])(
    'a second picture in %j is a frame',
    async (content) => {
      const image = await opened('two.pgm', text(content), { frame: 1 });
      expect([image.file.frames, await valuesOf(image)]).toEqual([2, [content[1] === '5' ? 98 : 8]]);
    },
  );

  test('a half-written Y4M has its whole frames', async () => {
    const image = await opened('half.y4m', text('YUV4MPEG2 W2 H1 Cmono\nFRAME\nabFRAME\nc'));
    expect([image.file.frames, image.notes.map((note) => note.text)]).toEqual([
      1,
      [expect.stringContaining('7 bytes left over')],
    ]);
  });

  test('raw samples that start like a header stay raw', async () => {
    expect(await valuesOf(await opened('pink_2x1.rgb', Buffer.of(255, 216, 255, 224, 0, 0)))).toEqual([
      255, 216, 255, 224, 0, 0,
    ]);
  });

  test.skipIf(!hasFfmpeg).each([
    ['webp', 'rgba', ['-lossless', '1', '-pix_fmt', 'bgra']],
    ['tif', 'rgba', ['-compression_algo', 'packbits']],
    ['tif', 'gray', ['-pix_fmt', 'monow']],
    ['bmp', 'rgb24', ['-pix_fmt', 'pal8']],
    ['bmp', 'rgb24', ['-pix_fmt', 'rgb555le']],
  ])("ffmpeg's .%s, as %s", async (extension, format, options) => {
    const path = scratch(`made.${extension}`);
    ffmpeg(
      ['-f', 'rawvideo', '-pix_fmt', 'rgba', '-s', '701x503', '-i', '-', ...options, path],
      noise('u8', 701 * 503 * 4),
    );
    expect(worstError(await packedBytes(await open(path)), decoded(path, format))).toBe(0);
  });
});
