// The formats of test/fixtures/formats/more, against what other decoders find in them.

import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ImageFile } from '../../app/formats/index.ts';
import { hevcColours } from '../../app/formats/read/stream-colours.ts';
import { compare, open } from '../../app/index.ts';
import { PRIMARIES } from '../../app/model/primaries.ts';
import { scratchFolder } from '../support/files.ts';
import { worstError } from '../support/images.ts';
import { ffmpeg, hasFfmpeg, packedBytes, planarBytes, valuesOf } from './support.ts';

const scratch = scratchFolder();
const more = (name: string) => `test/fixtures/formats/more/${name}`;
const canRead = (name: string) => hasFfmpeg || !/\.(avif|heic)$/.test(name);
const ANSWERS = readFileSync(more('answers.tsv'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => line.split('\t'));
const NAMES = [...new Set(ANSWERS.map(([name]) => name))];

function saved(name: string, ...parts: (Uint8Array | string)[]) {
  writeFileSync(scratch(name), Buffer.concat(parts.map((part) => Buffer.from(part as string, 'latin1'))));
  return scratch(name);
}

function patched(name: string, change: (bytes: Buffer) => unknown) {
  const bytes = readFileSync(more(name));
  change(bytes);
  return saved(`patched-${name}`, bytes);
}

const shapeOf = ({ width, height, planes, meaning }) => ({
  ...{ width, height, model: meaning.model },
  planes: planes.map(({ memory: _, offset: __, ...plane }) => plane),
});

test.for(ANSWERS)('%s %s frame %s has the samples that another decoder finds', async (row, { skip }) => {
  const [name, layer, frame, size, channels, digest] = row;
  skip(!canRead(name));
  const part = { frame: Number(frame), layer: layer || undefined };
  const image = await open(more(name), part);
  expect(`${image.width}x${image.height}`).toBe(size);
  expect(image.file.unread.map(({ what }) => what)).toEqual(name === 'sequence.avif' ? ['of an image sequence'] : []);
  const samples = await planarBytes(image, channels.split(','));
  expect(createHash('sha256').update(samples).digest('hex').slice(0, 16)).toBe(digest);
  const file = await ImageFile.open({ path: more(name) });
  expect(shapeOf(await file.describe(part).finally(() => file.close()))).toEqual(shapeOf(image));
});

test.each(['dds', 'hdr', 'pam', 'tga'])('picture.%s is not taken for raw samples', async (extension) => {
  const image = await open(`test/fixtures/cases/refused/picture.${extension}`);
  expect(image).toMatchObject({ width: 64, height: 48, file: { format: extension, unread: [] } });
});

test('lossy JPEG XL is what djxl makes of it', async () => {
  const [ours, theirs] = await Promise.all(
    ['lossy.jxl', 'lossy-jxl.png'].map(async (name) => packedBytes(await open(more(name)))),
  );
  expect(worstError(ours, theirs)).toBeLessThanOrEqual(1);
});

test('floats that are packed into one word', async () => {
  const header = readFileSync(more('random-bc1.dds')).subarray(0, 148);
  const texel = async (format: number, word: number) => {
    for (const [at, value] of [
      [12, 1],
      [16, 1],
      [128, format],
    ])
      header.writeUInt32LE(value, at);
    const image = await open(saved(`${format}.dds`, header, new Uint8Array(Uint32Array.of(word).buffer)));
    return (await Promise.all([...'rgb'].map((name) => valuesOf(image, name)))).flat();
  };
  expect(await texel(26, (15 << 6) | (((16 << 6) | 32) << 11) | (((14 << 5) | 8) << 22))).toEqual([1, 3, 0.625]);
  expect(await texel(67, 256 | (3 << 9) | (511 << 18) | (16 << 27))).toEqual([1, 3 / 256, 511 / 256]);
  expect(await texel(24, 1023 | (5 << 10) | (512 << 20))).toEqual([1023, 5, 512]);
});

test("Radiance's older runs, its exposure and its other directions", async () => {
  const header = '#?RADIANCE\nEXPOSURE=2\nEXPOSURE=4\n\n+Y 1 +X 5\n';
  const image = await open(saved('old.hdr', header, '\x80\0\0\x81\x01\x01\x01\x03\x40\0\0\x81'));
  expect(await valuesOf(image, 'r')).toEqual([1, 1, 1, 1, 0.5]);
  expect(image.file).toMatchObject({ orientation: 4, colourTags: { exposure: '8' } });
});

describe('what a file says of its samples', () => {
  test.for<[string, object, object?]>([
    ['runs.hdr', { model: 'rgb', transfer: 'linear', origins: { transfer: 'file' } }],
    ['10.dpx', { depth: 10, origins: { transfer: 'guess' } }, { colourTags: { transfer: 'linear' } }],
    ['422.dpx', { model: 'ycbcr', siting: 'left', origins: { range: 'guess' } }],
    ['random-bc7.dds', { transfer: 'srgb', origins: { transfer: 'file' } }],
    ['random-bc6h.dds', { transfer: 'linear', origins: { transfer: 'guess' } }],
    ['cube.ktx2', { transfer: 'linear', origins: { transfer: 'file' } }, { frames: 6, tags: { face: '+X' } }],
    ['10.jxl', { depth: 10, transfer: 'srgb' }],
    ['420.avif', { model: 'ycbcr', matrix: 'bt601', range: 'full', standsForRgb: true, origins: { matrix: 'file' } }],
    [
      'pq.avif',
      { depth: 10, matrix: 'bt2020', range: 'limited', transfer: 'pq', primaries: PRIMARIES['BT.2020'] },
      { orientation: 5 },
    ],
    [
      'phone.heic',
      { model: 'ycbcr', range: 'full', origins: { range: 'file', matrix: 'file' } },
      { orientation: 6, tags: { tiles: '6 of 64x64' } },
    ],
    [
      'tiles.dng',
      { kind: 'mosaic', pattern: 'grbg', blackLevel: 64, whiteLevel: 4000, balance: [2, 1.5], depth: 12 },
      { orientation: 6 },
    ],
  ])('%s', async ([name, meaning, file = {}], { skip }) => {
    skip(!canRead(name));
    expect(await open(more(name))).toMatchObject({ meaning, file });
  });

  test.skipIf(!hasFfmpeg).each(['pq.avif', 'lossless.avif', 'grey12.avif', 'sequence.avif'])(
    'the stream of %s says what its colour box does',
    async (name) => {
      const bare = await open(patched(name, (bytes) => bytes.write('free', bytes.indexOf('colrnclx'))));
      expect(bare.meaning).toEqual((await open(more(name))).meaning);
    },
  );

  test.skipIf(!hasFfmpeg).each(['keyint=1', 'scaling-list=default:temporal-layers=1:sar=7\\:5'])(
    'the colours in an HEVC stream of %s',
    (more) => {
      const settings = ['-x265-params', `log-level=none:colorprim=9:transfer=18:colormatrix=1:range=limited:${more}`];
      const stream = ffmpeg([
        '-f',
        'lavfi',
        '-i',
        'testsrc=66x66:d=0.1',
        '-c:v',
        'libx265',
        ...settings,
        '-f',
        'hevc',
        '-',
      ]);
      const units = stream.toString('latin1').split('\0\0\x01').slice(1);
      expect(hevcColours(units.map((unit) => Buffer.from(unit, 'latin1')))).toEqual([9, 18, 1, 0]);
    },
  );

  test.skipIf(!hasFfmpeg)('a lossless AVIF equals a QOI of the same picture', async () => {
    expect((await compare(more('lossless.avif'), more('rgba.qoi'))).reasons).toEqual([]);
  });
});

describe('a damaged file', () => {
  // A TGA's footer is optional, and a DPX may be padded.
  test.each(NAMES.filter(canRead))('%s is refused wherever it is cut', async (name) => {
    const bytes = readFileSync(more(name));
    const last = bytes.length - (name.endsWith('.tga') ? 27 : 1);
    for (const length of [20, bytes.length >> 1, last]) {
      const cut = saved(`${length}-${name}`, bytes.subarray(0, length));
      const outcome = await open(cut).then(
        () => 'opens',
        ({ code }) => code,
      );
      // An animation may open as far as it goes, but never passes for the whole.
      if (outcome === 'opens' && name === 'moving.png')
        expect((await compare(cut, more(name))).pass).toBe(length === last);
      else expect([length, outcome]).toEqual([length, 'damaged-file']);
    }
  });

  test.for<[string, (bytes: Buffer) => unknown, RegExp]>([
    ['rgb.qoi', (bytes) => bytes.writeUInt32BE(60000, 4), /ends before/],
    ['runs.tga', (bytes) => bytes.writeUInt32LE(0x7fff7fff, 12), /ends before/],
    ['bc1.dds', (bytes) => bytes.writeUInt32LE(60000, 12), /ends before/],
    ['bc1.dds', (bytes) => bytes.writeUInt32LE(2 ** 31, 28), /mip levels/],
    ['cube.ktx2', (bytes) => bytes.fill(0xff, bytes.readUInt32LE(80), bytes.readUInt32LE(80) + 8), /corrupt/],
    ['tiles.dng', (bytes) => bytes.fill(0xfe, bytes.length - 200, bytes.length - 100), /corrupt/],
    ['interlaced.gif', (bytes) => bytes.fill(0xff, bytes.length - 12, bytes.length - 2), /corrupt|palette/],
    ['420.avif', (bytes) => bytes.fill(0xff, bytes.indexOf('mdat') + 4), /ffmpeg cannot decode|fewer samples/],
    ['420.avif', (bytes) => bytes.writeUInt32BE(64, bytes.indexOf('ispe') + 8), /ffmpeg cannot decode/],
    ['phone.heic', (bytes) => bytes.writeUInt16BE(500, bytes.indexOf('mdat') + 8), /do not cover/],
  ])('%s, with wrong content', async ([name, change, words], { skip }) => {
    skip(!canRead(name));
    await expect(open(patched(name, change))).rejects.toMatchObject({
      code: 'damaged-file',
      message: expect.stringMatching(words),
    });
  });
});

test.each([
  ['a.jp2', () => '\0\0\0\fjP  \r\n', 'JPEG 2000'],
  ['a.psd', () => '8BPS\0\x01', 'Photoshop'],
  ['a.astc', () => '\x13\xab\xa1\x5c', 'ASTC'],
  ['a.nef', () => readFileSync('test/fixtures/formats/made/stack.tif'), "camera's own raw"],
  ['a.cr3', () => '\0\0\0\x18ftypcrx ', "camera's own raw"],
  ['basis.ktx2', () => readFileSync(more('plain.ktx2')).fill(0, 12, 13), 'Basis Universal'],
  ['astc.ktx2', () => readFileSync(more('plain.ktx2')).fill(157, 12, 13), 'ASTC'],
])('%s is named, and not guessed at', async (name, start, words) => {
  const refusal = { code: 'unsupported-file', message: expect.stringContaining(words) };
  await expect(open(saved(name, start(), Buffer.alloc(4096)))).rejects.toMatchObject(refusal);
});
