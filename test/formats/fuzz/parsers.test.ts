// A mutated file either opens or gets one sentence that names it. PLANESCOPE_FUZZ_RUNS lengthens the search.

import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { codecs } from '../../../app/formats/codecs.ts';
import { ImageFile } from '../../../app/formats/index.ts';
import { guessLayouts } from '../../../app/formats/raw/find.ts';
import { open, release, save, UserError } from '../../../app/index.ts';
import { wordField } from '../../../app/model/raw/fields.ts';
import { addon } from '../../../app/runtime/addon.ts';
import { corpus, hasCorpus, scratchFolder } from '../../support/files.ts';
import { imageOf, noise, seeded } from '../../support/images.ts';
import { chunk, png } from '../png-by-the-book.ts';
import { npy } from '../support.ts';

const scratch = scratchFolder();
const RUNS = Number(process.env.PLANESCOPE_FUZZ_RUNS ?? 100);
const WORDS = [
  '0',
  '-1',
  '65535',
  '4294967296',
  '1e99',
  'NaN',
  '.5',
  ' ',
  '\n',
  '#',
  ',',
  '\0\0\0\0',
  '\xff\xff\xff\x7f',
];
const text = (content: string) => Buffer.from(content, 'latin1');

function mutated(seed: Buffer, random: () => number) {
  const below = (limit: number) => Math.floor(random() * limit);
  let bytes = Buffer.from(seed);
  for (let edits = 1 + below(3); edits > 0; edits--) {
    const at = below(below(3) ? Math.min(bytes.length, 90) : bytes.length);
    const word = text(WORDS[below(WORDS.length)]);
    const kind = below(10);
    if (kind === 0) bytes = bytes.subarray(0, at + 1);
    else if (kind < 4)
      bytes = Buffer.concat([bytes.subarray(0, at), word, bytes.subarray(at + (kind > 1 ? word.length : 0))]);
    else bytes[at] = kind < 7 ? below(256) : below(9);
  }
  return bytes;
}

const read = (path: string) => open(path).then(release);

async function survives(extension: string, make: (random: () => number) => Buffer, attempt = read) {
  const random = seeded(RUNS);
  const path = scratch(`mutant.${extension}`);
  for (let run = 0; run < RUNS; run++) {
    const bytes = make(random);
    writeFileSync(path, bytes);
    const error = await attempt(path).catch((error) => error);
    if (!error) continue;
    expect(error, `${error.stack}\n${bytes.toString('hex', 0, 160)}`).toBeInstanceOf(UserError);
    expect(error.message).toMatch(/^\S+mutant\.\w+ [^\n]{5,400}$/);
  }
}

test.each([
  ['npy', npy('<f2', [2, 3, 2, 5], Buffer.alloc(120, 1), true)],
  ['y4m', text(`YUV4MPEG2 W3 H2 F1:1 C420p10 XCOLORRANGE=FULL\n${`FRAME\n${'\x01'.repeat(20)}`.repeat(3)}`)],
  ['pgm', text('P2\n# c\n3 2\n300\n1 2 3 4 5 6\n')],
  ['ppm', text('P6 2 1 65535\nabcdefghijkl')],
  ['pbm', text('P4 9 2\nabcd')],
  ['pfm', text('Pf\n2 1\n-1.0\nabcdefgh')],
])('mutants of a .%s', (extension, seed) => survives(extension, (random) => mutated(seed, random)));

test.each(['tif', 'exr'])('mutants of our own .%s', async (extension) => {
  await save(imageOf(noise('f32', 60), 5, 4, { channels: 3 }), scratch(`seed.${extension}`));
  const seed = readFileSync(scratch(`seed.${extension}`));
  await survives(extension, (random) => mutated(seed, random));
});

test
  .skipIf(!hasCorpus)
  .each([
    'bmp/pal4rle.bmp',
    'bmp/Info_1_Bit.bmp',
    'bmp/V4_A8_R8_G8_B8.bmp',
    'jpeg/1x1_exif_xmp.jpg',
    'jpeg/testorig.jpg',
    'tiff/seq-1c-16b-tiled-68f373a0.tiff',
    'tiff/seq-3c-12b-planar-e29e8e25.tiff',
  ])('mutants of %s', (name) => {
  const seed = readFileSync(corpus(name));
  return survives(name.split('.')[1], (random) => mutated(seed, random));
});

test.each([
  ...[
    'runs.tga',
    'palette.tga',
    'rgba.qoi',
    'runs.hdr',
    'narrow.hdr',
    'grey.pam',
    'moving.gif',
    '10.dpx',
    'packed-12.dpx',
  ],
  ...['bc3.dds', 'bgra.dds', 'cube.dds', 'cube.ktx2', 'rgba.jxl', 'grey16.jxl', 'tiles.dng', 'table.dng'],
])('mutants of %s', (name) => {
  const seed = readFileSync(`test/fixtures/formats/more/${name}`);
  return survives(name.split('.')[1], (random) => mutated(seed, random));
});

// Starting ffmpeg for each would be slow, and the headers are all that we parse.
test.each(['alpha.avif', 'phone.heic'])('the headers of mutants of %s', (name) => {
  const seed = readFileSync(`test/fixtures/formats/more/${name}`);
  const mutant = (random: () => number) => {
    const start = Math.floor(random() * seed.indexOf('mdat'));
    return Buffer.concat([seed.subarray(0, start), mutated(seed.subarray(start), random)]);
  };
  return survives(name.split('.')[1], mutant, async (path) => (await ImageFile.open({ path })).close());
});

test('PNG chunks with right checksums and any content', () =>
  survives('png', (random) => {
    const content = text('MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0');
    const types = ['PLTE', 'tRNS', 'eXIf', 'iCCP', 'gAMA', 'cHRM', 'sRGB', 'sBIT', 'acTL'].filter(() => random() < 0.5);
    const before = types.map((type) => chunk(type, mutated(content, random).subarray(0, Math.floor(random() * 30))));
    return png({ width: 2, height: 1, depth: 4, colourType: random() < 0.5 ? 0 : 3 }, Buffer.of(0, 0x12), { before });
  }));

test('layout finding offers only layouts that open', async () => {
  const random = seeded(RUNS);
  for (let run = 0; run < RUNS / 4; run++) {
    const [pitch, rows, slope] = [300, 60, 9].map((most) => 1 + Math.floor(most * random()));
    const path = scratch(
      ['dump.bin', `dump_${pitch}x${rows}.yuv`, `dump_${rows}x${rows}_16u_pitch${pitch}.raw`][run % 3],
    );
    const used = pitch * (0.5 + random());
    writeFileSync(
      path,
      noise('u8', pitch * rows, run + 1).map((byte, at) =>
        at % pitch < used ? (at % pitch) * slope + (byte % slope) : 0,
      ),
    );
    for (const { raw } of (await guessLayouts(path)).candidates) release(await open(path, { raw }));
  }
});

test('the addon refuses a layout that reaches outside its memory', () => {
  const [plane] = imageOf(noise('u8', 16), 4, 4).planes;
  const field = { ...wordField('y', 'u8', 1), samples: { ...plane, index: 0 } };
  const memory = addon.allocate(16);
  const outside = [
    { offset: 1 },
    { pitch: 5 },
    { pitch: -4 },
    { fields: [{ ...field, step: 2 }] },
    { fields: [{ ...field, word: 'f64' }] },
    { fields: [{ ...field, word: 'u32', bits: 4, depth: 8 }] },
  ];
  for (const change of outside) {
    const job = { memory, planes: [{ offset: 0, pitch: 4, fields: [field], ...change }] };
    expect(() => codecs.unpack(job)).toThrow(/must/);
    expect(() => codecs.pack(job)).toThrow(/must/);
  }
  expect(() => codecs.readBytes({ descriptor: 0, memory, bytes: 17, position: 0 })).toThrow(/must/);
});
