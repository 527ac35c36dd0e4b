// Provokes each piece of advice, pastes it into a shell after the same command, and checks what comes of it.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compare, createImage, difference, open, readSamples, save, toRgb, toYcbcr } from '../../app/index.ts';
import { npy, planarBytes } from '../formats/support.ts';
import { CLI } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { imageOf, noise } from '../support/images.ts';

const scratch = scratchFolder();

function shell(line: string) {
  const script = `"$0" '${CLI}' ${line} --json`;
  const { status, stdout } = spawnSync('bash', ['-c', script, process.execPath], { cwd: scratch(), encoding: 'utf8' });
  return { status, ...JSON.parse(stdout) };
}

/** Each alternative that a message offers, with what it admits to losing. */
function adviceIn(message: string) {
  const [, advice] = /[Tt]ry ((?:\(|-).*)$/.exec(message) ?? expect.unreachable(`No advice in: ${message}`);
  return advice.split(/ or (?=[(-])/).map((way) => {
    const [, loses, options] = /^(?:\(losing (.*?)\) )?(.*)$/.exec(way);
    return { loses, options };
  });
}

const readingIn = (notes: string[]) => notes.flatMap((each) => /reads back with (.*)$/.exec(each)?.[1] ?? []).join(' ');

const rgb = imageOf(noise('u8', 8 * 4 * 3), 8, 4, { channels: 3 });
const video = await toYcbcr(rgb, { matrix: 'bt709', siting: 'left', depth: 10 });
const INPUTS = {
  'rgb.png': rgb,
  'rgba.png': imageOf(noise('u8', 8 * 4 * 4), 8, 4, { channels: 4 }),
  'grey.png': imageOf(noise('u8', 8 * 4), 8, 4),
  'unit.npy': imageOf(
    Float32Array.from(noise('u8', 96), (code) => code / 255),
    8,
    4,
    { channels: 3 },
  ),
  'far.npy': imageOf(Float32Array.of(-5, 250, 3, 0), 2, 2),
  'double.npy': imageOf(Float64Array.of(0.1, 0.2), 2, 1),
  'signed.npy': imageOf(noise('i16', 4), 2, 2),
  'video.y4m': video,
  'layers.exr': createImage({ width: 2, height: 1, channels: ['u', 'v'], data: Float32Array.of(0, 0.5, 1, 0.25) }),
};
for (const [name, image] of Object.entries(INPUTS)) await save(image, scratch(name));
writeFileSync(scratch('whole.npy'), npy('<i4', [1, 2], new Uint8Array(Int32Array.of(16, 300).buffer)));
writeFileSync(scratch('features.npy'), npy('|u1', [2, 2, 5], noise('u8', 20)));
writeFileSync(scratch('clip_8x4.rgb'), noise('u8', 96 * 3));
copyFileSync('test/fixtures/cases/meaning/dim.exr', scratch('dim.exr'));

describe('a format that cannot hold the image', () => {
  test.each([
    ['unit.npy', 'png'],
    ['unit.npy', 'y4m'],
    ['far.npy', 'png'],
    ['double.npy', 'exr'],
    ['signed.npy', 'png'],
    ['signed.npy', 'pfm'],
    ['whole.npy', 'pgm'],
    ['features.npy', 'png'],
    ['layers.exr', 'tif'],
    ['rgba.png', 'ppm'],
    ['rgba.png', 'y4m'],
    ['grey.png', 'exr'],
    ['rgb.png', 'y4m'],
    ['rgb.png', 'yuv'],
    ['rgb.png', 'nv12'],
    ['rgb.png', 'webp'],
    ['clip_8x4.rgb', 'y4m'],
    ['video.y4m', 'npy'],
    ['video.y4m', 'nv12'],
  ])('%s as .%s', async (input, extension) => {
    const line = `convert ${input} -o "it's \\$HOME.${extension}"`;
    const refused = shell(line);
    expect([refused.status, refused.code]).toEqual([2, 'unfit-format']);
    const ways = adviceIn(refused.error);
    expect(ways[0].loses).toBeUndefined();
    const source = await open(scratch(input));
    for (const { loses, options } of ways) {
      const { status, error, outputs, notes, frames } = shell(`${line} ${options}`);
      expect([options, status, error, notes?.join().includes('clipped')]).toEqual([options, 0, undefined, false]);
      if (loses) continue;
      expect(frames).toBe(source.file.frames);
      // Nothing is lost if the source's very samples can be had again.
      const { type, channels } = source.planes[0];
      const back = { u8: ['', 'gray', '', 'rgb24', 'rgba'][channels.length], i16: 'i16', f64: 'i32' }[type];
      const to = options.includes('--to') ? `--to ${back}` : '';
      const copy = outputs[0].replace("'", `'"'"'`);
      expect(shell(`convert '${copy}' ${readingIn(notes)} --frame 0 ${to} -o back.raw`).error).toBeUndefined();
      expect(shell(`convert ${input} --frame 0 ${to} -o source.raw`).error).toBeUndefined();
      expect(readFileSync(scratch('back.raw')), options).toEqual(readFileSync(scratch('source.raw')));
    }
  });

  test('scaling keeps the order of the values, and the whole of their range', async () => {
    const line = 'resize far.npy -o scaled.png';
    shell(`${line} ${adviceIn(shell(line).error).at(-1).options}`);
    expect([...(await readSamples(await open(scratch('scaled.png'))))]).toEqual([0, 65535, 2056, 1285]);
  });

  test.each([
    'sdf grey.png -o field.png',
    'sdf grey.png -o field.npy --voronoi sites.pgm',
    'texture rgb.png -o blurred.png',
    'planes rgb.png -o planes --depth float --as png',
    'convert rgb.png -o padded.png --to rgb24,pitch=32',
    'convert features.npy -o one.png --to gray',
    'convert video.y4m -o part.y4m --steps \'[{"op":"crop","rect":{"x":1,"y":1,"width":4,"height":2}}]\'',
    'convert unit.npy -o /dev/null --as png',
    'compare rgb.png rgb.png --diff diff.y4m',
  ])('%s', (line) => {
    for (const { options } of adviceIn(shell(line).error))
      expect(shell(`${line} ${options}`)).toMatchObject({ status: 0 });
  });

  test('a difference of subsampled planes is kept whole', async () => {
    const other = await toYcbcr(imageOf(noise('u8', 96).reverse(), 8, 4, { channels: 3 }), {
      depth: 10,
      siting: 'left',
    });
    await save(other, scratch('other.y4m'));
    const line = `convert video.y4m -o error.png --steps '[{"op":"difference","reference":{"source":{"path":"other.y4m"}}}]'`;
    const { outputs } = shell(`${line} ${adviceIn(shell(line).error)[0].options}`);
    const expected = await difference(await open(scratch('video.y4m')), await open(scratch('other.y4m')));
    expect(await planarBytes(await open(scratch(outputs[0])))).toEqual(await planarBytes(expected));
  });

  test('another name is never that of a file which exists', () => {
    const before = readFileSync(scratch('unit.npy'));
    const line = 'convert unit.npy -o unit.png';
    expect(shell(`${line} ${adviceIn(shell(line).error)[0].options}`).outputs).toEqual(['unit-2.npy']);
    expect(readFileSync(scratch('unit.npy'))).toEqual(before);
  });

  test('a name with control characters pastes too', () => {
    const line = `convert unit.npy -o $'red\\e[31m\\n.png'`;
    shell(`${line} ${adviceIn(shell(line).error)[0].options}`);
    expect(existsSync(scratch('red\x1b[31m\n.npy'))).toBe(true);
  });
});

test.each(['back.yuv', 'back.y4m'])('%s reads back as its note says', async (name) => {
  const { notes } = shell(`convert rgb.png -o ${name} --to yuv422p --matrix bt709 --range full --siting centre`);
  shell(`convert ${name} ${readingIn(notes)} -o again.png`);
  await save(
    await toYcbcr(rgb, { matrix: 'bt709', range: 'full', siting: 'centre', subsampling: '422' }),
    scratch('expected.png'),
  );
  expect((await compare(scratch('again.png'), scratch('expected.png'))).reasons).toEqual([]);
});

test("a coding option leaves Y4M's chroma co-sited", async () => {
  shell('convert rgb.png -o full.y4m --to yuv422p --range full');
  const expected = await toYcbcr(rgb, { range: 'full', siting: 'left', subsampling: '422' });
  expect(await planarBytes(await open(scratch('full.y4m')))).toEqual(await planarBytes(expected));
});

describe('an assumed coding', () => {
  writeFileSync(scratch('two_8x4.nv12'), noise('u8', 96));
  const assumedIn = ({ notes }) => notes.filter((each) => each.includes('--assume-'));

  test.each([
    'convert two_8x4.nv12 -o rgb.tif',
    'convert two_8x4.nv12 -o rgb.raw --to rgb24',
    'convert two_8x4.nv12 -o deep.y4m --to yuv420p10le',
    'resize two_8x4.nv12 -o small.png --factor 0.5',
    'planes two_8x4.nv12 -o recoded --matrix bt2020',
    'compare two_8x4.nv12 rgb.png --frame 0',
  ])('is named once by %s, with options that settle it', (line) => {
    const [note, ...others] = assumedIn(shell(line));
    expect(others).toEqual([]);
    const settled = shell(
      `${line} ${adviceIn(note)
        .map(({ options }) => options)
        .join(' ')}`,
    );
    expect([settled.error, settled.notes.filter((each) => each.includes('nothing states'))]).toEqual([undefined, []]);
  });

  test.each([
    'convert two_8x4.nv12 -o same.y4m',
    'convert two_8x4.nv12 -o same.raw --to yuv420p',
    'convert two_8x4.nv12 -o y.png --plane y',
    'planes two_8x4.nv12 -o stored',
    'compare two_8x4.nv12 two_8x4.nv12',
  ])('is not named by %s, which does not use it', (line) => expect(assumedIn(shell(line))).toEqual([]));
});

test('linear codes can be encoded after all', async () => {
  const line = 'convert dim.exr -o dim.png --to rgb48le';
  shell(`${line} ${adviceIn(shell(line).notes[0])[0].options}`);
  shell('convert dim.exr -o encoded.png');
  expect(readFileSync(scratch('dim.png'))).toEqual(readFileSync(scratch('encoded.png')));
});

test('a threshold that leaves a side empty is replaced by one that does not', () => {
  const line = 'sdf far.npy -o field.png --spread 4 --threshold 900';
  expect(shell(`${line} ${adviceIn(shell(line).error)[0].options}`)).toMatchObject({ status: 0, notes: [] });
});

test('an unknown layout is given for the file that lacks it', async () => {
  await save(await open('assets/samples/sunset.png'), scratch('dump.bin'), { to: 'nv12' });
  copyFileSync('assets/samples/sunset.png', scratch('sunset.png'));
  for (const [line, flag] of [
    ['compare dump.bin sunset.png', '--raw'],
    ['compare sunset.png dump.bin', '--reference-raw'],
  ]) {
    const [{ options }] = adviceIn(shell(line).error);
    expect(options.split(' ')[0]).toBe(flag);
    expect(shell(`${line} ${options} --min-psnr 25`).status).toBe(0);
  }
  expect(shell('compare sunset.png rgb.png --mask dump.bin').error).toMatch(/Try reading dump\.bin with \{ raw: "nv12/);
});

test.each([
  ['info two_8x4.nv12 --raw nv13:8x4', /^--raw: /],
  ['compare two_8x4.nv12 clip_8x4.rgb --raw nv12:8x4 --reference-raw rgb24:8x4,pitch=1', /^--reference-raw: /],
  ['convert rgb.png -o out.raw --to nv13', /^--to: /],
])('%s names the option at fault', (line, start) =>
  expect(shell(line)).toMatchObject({ code: 'invalid', error: expect.stringMatching(start) }),
);

test('an input is replaced only as the advice says', () => {
  copyFileSync(scratch('rgb.png'), scratch('own.png'));
  const line = 'resize own.png -o own.png --factor 2';
  expect(shell(`${line} ${adviceIn(shell(line).error)[0].options}`).width).toBe(16);
});

test('a baseline outside the suite is approved once its folder is named', () => {
  mkdirSync(scratch('suite'));
  const checks = [
    {
      name: 'one',
      actual: { source: { path: '../rgb.png' } },
      baseline: { source: { path: '../other baselines/one.png' } },
    },
  ];
  writeFileSync(scratch('suite', 'suite.json'), JSON.stringify({ version: 1, checks }));
  const line = 'approve suite/suite.json';
  expect(shell(`${line} ${adviceIn(shell(line).error)[0].options}`).approved).toEqual(['one']);
  expect(readFileSync(scratch('other baselines', 'one.png'))).toEqual(readFileSync(scratch('rgb.png')));
});

test("deep Y'CbCr fills a PNG's 16 bits, whichever way its chroma is enlarged", async () => {
  shell('convert video.y4m -o repeated.png --upsampling nearest');
  const expected = await toRgb(await open(scratch('video.y4m')), { upsampling: 'nearest', depth: 16 });
  expect(await readSamples(await open(scratch('repeated.png')))).toEqual(await readSamples(expected));
});

test('a shape that lies in alpha is found there', async () => {
  await save(imageOf(Uint8Array.of(9, 0, 9, 255), 2, 1, { channels: 2 }), scratch('cutout.png'));
  const line = 'sdf cutout.png -o cutout.npy';
  shell(`${line} ${adviceIn(shell(line).error)[0].options}`);
  expect([...(await readSamples(await open(scratch('cutout.npy'))))]).toEqual([-0.5, 0.5]);
});

test('floats that fail under one reading alone pass once the other is assumed', async () => {
  await save(imageOf(new Float32Array(64 * 64).fill(0.01), 64, 64), scratch('dim.npy'));
  await save(imageOf(new Float32Array(64 * 64), 64, 64), scratch('dimmer.npy'));
  const line = 'compare dim.npy dimmer.npy --perceptual 0.1';
  const { status, notes } = shell(line);
  expect([status, shell(`${line} ${adviceIn(notes.at(-1))[0].options}`).status]).toEqual([1, 0]);
});
