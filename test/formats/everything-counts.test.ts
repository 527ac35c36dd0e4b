// Every reader accounts for all of a file's picture data, so what the first frame does not show cannot differ unseen.
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CONTAINERS } from '../../app/formats/containers.ts';
import { compare, open } from '../../app/index.ts';
import { scratchFolder } from '../support/files.ts';
import { worstError } from '../support/images.ts';
import { decoded, hasFfmpeg, npy, packedBytes } from './support.ts';

const scratch = scratchFolder();
const made = (name: string) => readFileSync(`test/fixtures/formats/made/${name}`);
const given = (name: string) => readFileSync(`test/fixtures/cases/${name}`);
const layered = (name: string) => readFileSync(`test/fixtures/layers/${name}`);
const more = (name: string) => readFileSync(`test/fixtures/formats/more/${name}`);
const text = (content: string) => Buffer.from(content, 'latin1');
const both = (make) => ['dark', 'light'].map(make);
const byLevel = (make) => ['\x01', '\x02'].map((level) => make(level.repeat(4)));
const joined = (first: Buffer, rests: Buffer[]) => rests.map((rest) => Buffer.concat([first, rest]));

/** The file, and a copy with other bytes at its end. */
const withOtherEnd = (bytes: Buffer) => [bytes, Buffer.concat([bytes.subarray(0, -4), text('\x01\x02\x03\x04')])];
const followedBy = (first: string, ...others: string[]) => joined(more(first), others.map(more));

function saved(name: string, bytes: Uint8Array) {
  writeFileSync(scratch(name), bytes);
  return scratch(name);
}

/** Pairs of files with equal colours in their first frame, by the words that the verdict must have. */
const PAIRS = {
  png: [
    ['frame 1', both((name) => made(`animated-${name}.png`))],
    [
      'frame 2',
      joined(
        made('untagged.png'),
        both((name) => made(`animated-${name}.png`)),
      ),
    ],
  ],
  jpeg: [
    ['frame 1', both((name) => made(`mpo-${name}.jpg`))],
    ['frame 1', ['black', 'white'].map((name) => given(`unread/second-${name}.jpg`))],
    [
      'thermal samples',
      byLevel((level) =>
        Buffer.concat([text(`\xff\xd8\xff\xe1\0\x0bFLIR\0${level}`), made('sampled-2x2.jpg').subarray(2)]),
      ),
    ],
  ],
  tiff: [
    ['', ['black', 'white'].map((name) => given(`unread/subifd-${name}.tif`))],
    ['pyramid', both((name) => made(`subifds-${name}.tif`))],
    ['pyramid', both((name) => made(`overviews-${name}.tif`))],
    ['left over', both((name) => made(`one-directory-${name}.tif`))],
  ],
  exr: [
    ['Layer mip', ['grey', 'bright'].map((name) => given(`unread/mips-${name}.exr`))],
    ['has the layers rip1x0', [made('ramp-tiled.exr'), made('ramp-ripmap.exr')]],
  ],
  webp: [['frame 1', both((name) => made(`animated-${name}.webp`))]],
  bmp: [['', [given('unread/opaque.bmp'), given('unread/translucent.bmp')]]],
  pnm: [['frame 1', byLevel((level) => text(`P5 2 2 255\nabcdP5 2 2 255\n${level}`))]],
  pfm: [['frame 1', byLevel((level) => text(`Pf 1 1 -1\nabcdPf 1 1 -1\n${level}`))]],
  npy: [
    [
      'frame 1',
      joined(
        npy('|u1', [2, 2], text('abcd')),
        byLevel((level) => npy('|u1', [2, 2], text(level))),
      ),
    ],
  ],
  npz: [['Layer step', ['stored.npz', 'other-step.npz'].map(layered)]],
  safetensors: [
    [
      '2 of 24 samples differ',
      byLevel((level) => Buffer.concat([layered('bf16.safetensors').subarray(0, -4), text(level)])),
    ],
  ],
  flo: [['frame 1', byLevel((level) => text(`PIEH\x01\0\0\0\x01\0\0\0abcdabcdPIEH\x01\0\0\0\x01\0\0\0abcd${level}`))]],
  avif: [['image sequence', withOtherEnd(more('sequence.avif'))]],
  heif: [['depth', [more('phone.heic'), more('phone-nearer.heic')]]],
  jxl: [['frame 1', followedBy('rgba.jxl', '10.jxl', 'lossy.jxl')]],
  gif: [
    [
      'frame 1',
      byLevel((level) =>
        Buffer.from(more('moving.gif').toString('latin1').replace('\xff\0\0', level.slice(1)), 'latin1'),
      ),
    ],
  ],
  qoi: [['frame 1', followedBy('rgb.qoi', 'rgb.qoi', 'rgba.qoi')]],
  dds: [
    ['mip4', withOtherEnd(more('bc1.dds'))],
    ['frame 5', withOtherEnd(more('cube.dds'))],
  ],
  ktx2: [['frame 1', joined(more('plain.ktx2'), withOtherEnd(more('plain.ktx2')))]],
  hdr: [['frame 1', followedBy('runs.hdr', 'runs.hdr', 'magick.hdr')]],
  dpx: [['frame 1', joined(more('10.dpx'), withOtherEnd(more('10.dpx')))]],
  pam: [['frame 1', joined(more('grey.pam'), withOtherEnd(more('grey.pam')))]],
  tga: [['frame 1', joined(more('plain.tga'), withOtherEnd(more('plain.tga')))]],
  dng: [['frame 1', joined(more('words.dng'), withOtherEnd(more('words.dng')))]],
  y4m: [['frame 1', byLevel((level) => text(`YUV4MPEG2 W4 H1 Cmono\nFRAME\nabcdFRAME\n${level}`))]],
};

/** Their further streams, and data that are cut off or damaged, are in test/sources/video.test.ts. */
const ENCODED_VIDEO = ['mp4', 'matroska', 'avi', 'ts', 'ivf', 'h264', 'hevc', 'obu'];
const readable = CONTAINERS.map(({ id }) => id)
  .filter((id) => !ENCODED_VIDEO.includes(id))
  .filter((id) => hasFfmpeg || (id !== 'avif' && id !== 'heif'));

describe.each(readable)('%s', (id) => {
  test('stored picture data that differ fail', async () => {
    expect(PAIRS[id]?.length, 'Each format needs a pair of files here.').toBeGreaterThan(0);
    for (const [index, [words, [ours, theirs]]] of PAIRS[id].entries()) {
      const [a, b, copy] = [ours, theirs, ours].map((bytes, side) => saved(`${index}-${side}.${id}`, bytes));
      expect((await open(a)).file.format).toBe(id);
      const verdict = await compare(a, b);
      expect([index, verdict.pass, verdict.reasons.join()]).toEqual([index, false, expect.stringContaining(words)]);
      expect((await compare(a, copy)).reasons).toEqual([]);
    }
  });

  test('data after the end are not read, and the verdict says so', async () => {
    const [a, b] = byLevel((level) =>
      saved(`${level.charCodeAt(0)}.${id}`, Buffer.concat([PAIRS[id][0][1][0], text(level)])),
    );
    const verdict = await compare(a, b);
    expect(verdict.pass).toBe(false);
    expect(verdict.reasons.join()).toMatch(/left over .* not read/);
    expect(await compare(a, a)).toMatchObject({
      pass: true,
      notes: expect.arrayContaining([expect.stringMatching(/left over .* not read/)]),
    });
  });
});

describe('what is no picture data', () => {
  test('a thumbnail page, and a preview in the header', async () => {
    const cases = 'test/fixtures/cases/unread';
    expect((await compare(`${cases}/with-thumbnail.tif`, `${cases}/no-thumbnail.png`)).reasons).toEqual([]);
    expect((await compare(saved('a.exr', made('ramp-preview.exr')), saved('b.exr', made('ramp.exr')))).reasons).toEqual(
      [],
    );
  });

  test('what tifffile leaves after a stack', async () => {
    expect(await open('test/fixtures/formats/made/stack.tif')).toMatchObject({ file: { frames: 3 }, notes: [] });
  });

  test('a preview after a JPEG', async () => {
    const [a, b] = both((name) => {
      const bytes = made(`mpo-${name}.jpg`);
      const index = bytes.indexOf('MPF\0') + 4;
      const list = index + bytes.readUInt32LE(bytes.indexOf(Buffer.of(0x02, 0xb0), index) + 8);
      bytes.writeUInt32LE(0x010001, list + 16);
      return saved(`${name}.jpg`, bytes);
    });
    expect([(await open(a)).file.frames, (await compare(a, b)).reasons]).toEqual([1, []]);
  });

  test.each(['untagged.png', 'sampled-2x2.jpg', 'sprite.webp'])('zeros after %s', async (name) => {
    const padded = saved(`padded-${name}`, Buffer.concat([made(name), Buffer.alloc(5000)]));
    expect(await compare(padded, saved(name, made(name)))).toMatchObject({ pass: true, notes: [] });
  });
});

describe('the frames of an animation', () => {
  const framesOf = async (path: string) =>
    Buffer.concat(await Promise.all([0, 1, 2, 3, 4, 5].map(async (frame) => packedBytes(await open(path, { frame })))));

  test.skipIf(!hasFfmpeg)('are those that ffmpeg makes of a PNG', async () => {
    const path = 'test/fixtures/formats/made/sprite.png';
    const theirs = decoded(path, 'rgba', ['-vsync', '0']);
    expect(worstError(await framesOf(path), theirs)).toBeLessThanOrEqual(1);
  });

  test('are those that libwebp makes of a WebP', async () => {
    const [ours, theirs] = await Promise.all(
      ['sprite.webp', 'sprite-webp.npy'].map((name) => framesOf(`test/fixtures/formats/made/${name}`)),
    );
    expect(worstError(ours, theirs)).toBeLessThanOrEqual(1);
  });
});
