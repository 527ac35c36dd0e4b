// Our own PNG loops, against the standard's definitions and zlib.
import { readFileSync, writeFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { createImage, open, readSamples, save } from '../../app/index.ts';
import { instructions } from '../cpu/instructions.ts';
import { scratchFolder } from '../support/files.ts';
import { imageOf, noise, seeded } from '../support/images.ts';
import { anySeed, between, forAll } from '../support/properties.ts';
import { chunk, filterRows, png } from './png-by-the-book.ts';
import { bytesOf, decoded, hasFfmpeg, valuesOf } from './support.ts';

const scratch = scratchFolder();
const shapes = {
  width: between(1, 90),
  height: between(1, 40),
  channels: between(1, 4),
  depth: fc.constantFrom(8, 16),
  seed: anySeed,
};
const bigEndian = (samples) =>
  samples.BYTES_PER_ELEMENT > 1 ? Buffer.from(bytesOf(samples)).swap16() : bytesOf(samples);

function opened(bytes: Buffer) {
  writeFileSync(scratch('in.png'), bytes);
  return open(scratch('in.png'));
}

const sets = instructions.instructionSets();
afterEach(() => instructions.chooseInstructionSet('the best'));

test.each(sets)('any mix of filters is undone with %s', (set) =>
  forAll(
    150,
    { ...shapes, filters: fc.subarray([0, 1, 2, 3, 4], { minLength: 1 }), levels: fc.constantFrom(4, 65536) },
    async ({ filters, levels, seed, ...shape }) => {
      instructions.chooseInstructionSet(set);
      // Few levels make the ties of Paeth's predictor common.
      const samples = noise(`u${shape.depth}`, shape.width * shape.height * shape.channels, seed).map(
        (value) => value % levels,
      );
      const random = seeded(seed);
      const rows = filterRows(bigEndian(samples), shape, () => filters[Math.floor(random() * filters.length)]);
      expect(bytesOf(await readSamples(await opened(png(shape, rows)))).equals(bytesOf(samples))).toBe(true);
    },
  ),
);

/** Noise with flat stretches of every length. */
function patchy(type: string, count: number, seed: number) {
  const samples = noise(type, count, seed);
  const random = seeded(seed);
  for (let at = 0, flat = 0; at < count; at += flat + Math.floor(40 * random())) {
    flat = Math.floor(3000 * random() ** 4);
    samples.fill(0, at, at + flat);
  }
  return samples;
}

function pixelStream(file: Buffer) {
  const parts = [];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) {
    if (file.toString('latin1', at + 4, at + 8) === 'IDAT')
      parts.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
  }
  return inflateSync(Buffer.concat(parts));
}

test.each(sets)('zlib inflates what %s writes to the filtered rows', (set) =>
  forAll(40, { ...shapes, width: between(1, 400) }, async ({ seed, ...shape }) => {
    instructions.chooseInstructionSet(set);
    const { width, height, channels, depth } = shape;
    const samples = patchy(`u${depth}`, width * height * channels, seed);
    await save(imageOf(samples, width, height, { channels, padding: 3 }), scratch('out.png'), { sync: false });
    const expected = filterRows(bigEndian(samples), shape, (y) => (y ? 4 : 0));
    expect(pixelStream(readFileSync(scratch('out.png'))).equals(expected)).toBe(true);
  }),
);

test.skipIf(!hasFfmpeg)('ffmpeg and we read a file of several bands', async () => {
  const data = patchy('u8', 1201 * 703 * 3, 5);
  await save(createImage({ width: 1201, height: 703, channels: 3, data }), scratch('bands.png'));
  expect(pixelStream(readFileSync(scratch('bands.png'))).length).toBe((1201 * 3 + 1) * 703);
  expect(decoded(scratch('bands.png')).equals(data)).toBe(true);
  expect(bytesOf(await readSamples(await open(scratch('bands.png')))).equals(data)).toBe(true);
});

const grey = { width: 2, height: 1, channels: 1, depth: 8 };

test('colour under transparent pixels survives', async () => {
  const image = await opened(png({ ...grey, width: 1, channels: 4 }, Buffer.of(0, 9, 8, 7, 0)));
  await save(image, scratch('clear.png'));
  expect(await valuesOf(await open(scratch('clear.png')))).toEqual([9, 8, 7, 0]);
});

test.each([
  ['too few rows', png({ ...grey, height: 2 }, Buffer.of(0, 1, 2)), 'ends before its last pixel'],
  ['too many rows', png(grey, Buffer.of(0, 1, 2, 0, 3, 4)), 'more pixels than its header says'],
  ['an unknown filter', png(grey, Buffer.of(5, 1, 2)), 'unknown filter'],
  [
    'a wrong Adler-32',
    png(grey, Buffer.of(0, 1, 2), { spoil: (stream) => stream.fill(7, stream.length - 1) }),
    'checksum of its pixels',
  ],
  ['a cut in its pixels', png(grey, Buffer.of(0, 1, 2)).subarray(0, -13), 'cut short'],
  [
    'an index past its palette',
    png({ ...grey, colourType: 3 }, Buffer.of(0, 0, 1), { before: [chunk('PLTE', Buffer.of(1, 2, 3))] }),
    'past the end of its palette',
  ],
  ['no palette', png({ ...grey, colourType: 3 }, Buffer.of(0, 0, 1)), 'no palette'],
  [
    'a vast size and no data',
    png({ ...grey, width: 46000, height: 46000, channels: 4 }, Buffer.of(0)),
    'ends before its last pixel',
  ],
  ['a size past the limit', png({ ...grey, width: 2 ** 31 }, Buffer.of(0)), 'past the limit'],
])('a file with %s is refused', (_, bytes, cause) => expect(opened(bytes)).rejects.toThrow(cause));
