// A copy in another format must mean what its source meant. ffmpeg and the files' own bytes are the witnesses.
import { readFileSync, writeFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { assume, compare, createImage, crop, evaluate, open, readSamples, save, toYcbcr } from '../../app/index.ts';
import { withFacts } from '../../app/model/meaning.ts';
import { decoded, ffmpeg, hasFfmpeg, valuesOf } from '../formats/support.ts';
import { scratchFolder } from '../support/files.ts';
import { imageOf, noise } from '../support/images.ts';

const scratch = scratchFolder();
const CASES = 'test/fixtures/cases/meaning';
const OURS = 'test/fixtures/writing';

/** Gives the copy's path, bytes and notes. */
async function copy(source, name: string, options = {}) {
  const path = scratch(name);
  const notes = await save(typeof source === 'string' ? await open(source) : source, path, options);
  return { path, bytes: readFileSync(path), notes: notes.join('\n') };
}

function written(name: string, ...parts) {
  writeFileSync(scratch(name), Buffer.concat(parts.map((part) => Buffer.from(part))));
  return scratch(name);
}

const stating = (image, facts) => ({ ...image, meaning: withFacts(image.meaning, 'file', facts) });
const words = (bytes: Buffer) => [...new Uint16Array(Uint8Array.from(bytes).buffer)];
const floats = (bytes: Buffer) => [...new Float32Array(Uint8Array.from(bytes).buffer)];
const encoded = (x: number) => (x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055);
const linear = (x: number) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
const worst = (a, b) => Math.max(...[...a].map((value, index) => Math.abs(value - b[index])));

function chunkIn(png: Buffer, type: string) {
  const at = png.indexOf(type);
  return at < 0 ? undefined : png.subarray(at + 4, at + 4 + png.readUInt32BE(at - 4));
}

function attributeIn(exr: Buffer, name: string, type: string) {
  const at = exr.indexOf(`${name}\0${type}\0`) + name.length + type.length + 6;
  return Uint8Array.from(exr.subarray(at, at + exr.readInt32LE(at - 4))).buffer;
}

describe('video levels', () => {
  const mono = written('mono.y4m', 'YUV4MPEG2 W2 H1 Cmono XCOLORRANGE=LIMITED\nFRAME\n', [16, 235]);

  test.each([
    ['gray10le', [64, 940, 64, 940]],
    ['yuv420p10le', [64, 940, 64, 940, 512, 512]],
    ['p010le', [64, 940, 64, 940, 512, 512].map((code) => code << 6)],
    ['yuv420p16le', [16, 235, 16, 235, 128, 128].map((code) => code << 8)],
  ])('shift into %s', async (to, codes) => {
    expect(words((await copy(`${CASES}/limited-white.y4m`, 'white.raw', { to })).bytes)).toEqual(codes);
  });

  test('shift in grey too, which stays tagged', async () => {
    const { bytes } = await copy(mono, 'deep.y4m', { to: 'gray10le' });
    expect(words(bytes.subarray(-4))).toEqual([64, 940]);
    expect(String(bytes)).toContain('Cmono10 XCOLORRANGE=LIMITED');
  });

  test('of grey are not compressed twice, and expand for RGB', async () => {
    expect([...(await copy(mono, 'coloured.raw', { to: 'yuv444p' })).bytes]).toEqual([16, 235, 128, 128, 128, 128]);
    expect([...(await copy(mono, 'coloured.raw', { to: 'rgb24' })).bytes]).toEqual([0, 0, 0, 255, 255, 255]);
  });

  test('come back from any depth, legal or not', () =>
    fc.assert(
      fc.asyncProperty(
        fc.uint8Array({ minLength: 12, maxLength: 12 }),
        fc.constantFrom(10, 12, 16),
        async (codes, depth) => {
          const image = await open(written('codes.bin', codes), { raw: 'yuv420p:4x2' });
          const { bytes, path } = await copy(image, 'deep.y4m', { to: `yuv420p${depth}le`, sync: false });
          expect(words(bytes.subarray(-24))).toEqual([...codes].map((code) => code << (depth - 8)));
          expect([...(await copy(path, 'back.raw', { to: 'yuv420p', sync: false })).bytes]).toEqual([...codes]);
        },
      ),
      { numRuns: 12, seed: 1 },
    ));

  test('10-bit grey goes into a .yuv file whole', async () => {
    const { bytes, notes } = await copy(`${CASES}/mono10.y4m`, 'o.yuv');
    expect(bytes).toEqual(readFileSync(`${CASES}/mono10.y4m`).subarray(-2048));
    expect(notes).toContain('gray10le:32x32');
  });
});

describe("a PNM's maxval", () => {
  test.each([100, 200, 15])('of %i is white in every format, and stays in PGM', async (maxval) => {
    const source = written('source.pgm', `P2 2 1 ${maxval} 0 ${maxval}\n`);
    expect([...(await copy(source, 'white.raw', { to: 'gray' })).bytes]).toEqual([0, 255]);
    expect((await copy(source, 'same.pgm')).bytes).toEqual(
      Buffer.from(`P5\n2 1\n${maxval}\n\0${String.fromCharCode(maxval)}`, 'latin1'),
    );
    for (const name of ['white.png', 'white.tif', 'white.y4m']) {
      const { path, notes } = await copy(source, name);
      expect([await valuesOf(await open(path)), notes]).toEqual([[0, 255], expect.stringContaining('became 255')]);
    }
  });

  test('is named where the codes are kept', async () => {
    expect((await copy(`${CASES}/maxval-100.pgm`, 'codes.npy')).notes).toContain('white is 100');
  });
});

describe.skipIf(!hasFfmpeg)('premultiplied alpha', () => {
  const source = `${CASES}/associated-alpha.tif`;
  const pixelOf = (path: string) => [...decoded(path, 'rgba').subarray(0, 4)];

  test('stays in TIFF, which says so', async () => {
    const { path, bytes, notes } = await copy(source, 'same.tif');
    // The entry ExtraSamples, of one short that says "associated".
    expect(bytes.includes(Buffer.from('52010300010000000100', 'hex'))).toBe(true);
    expect([pixelOf(path), notes]).toEqual([pixelOf(source), '']);
  });

  test.each([undefined, 'rgba'])('is divided out for PNG (to %s), and the copy equals its source', async (to) => {
    const { path, notes } = await copy(source, 'straight.png', { to });
    expect(worst(pixelOf(path).slice(0, 3), [199, 99, 51])).toBeLessThanOrEqual(1);
    expect(notes).toContain('divided by alpha');
    expect((await compare(path, source)).reasons).toEqual([]);
  });

  test('is made for OpenEXR in linear light, and the PNG comes back', async () => {
    const { path, notes } = await copy(`${OURS}/straight.png`, 'light.exr');
    const [g, b, r, a] = [0, 8, 16, 24].map((at) => floats(decoded(path, 'gbrapf32le'))[at]);
    expect(
      worst([r, g, b, a], [...[199, 99, 51].map((code) => (linear(code / 255) * 64) / 255), 64 / 255]),
    ).toBeLessThan(1e-6);
    expect(notes).toMatch(/decoded from sRGB.*premultiplied by alpha/s);
    expect(words(decoded((await copy(path, 'back.png')).path, 'rgba64le')).slice(0, 4)).toEqual(
      [199, 99, 51, 64].map((code) => code * 257),
    );
  });

  test('is named where samples stay as stored', async () => {
    expect((await copy(source, 'stored.npy')).notes).toContain('premultiplied');
    expect((await copy(source, 'stored.png', { to: 'rgb24' })).notes).toContain('over black');
  });
});

describe('windows', () => {
  const source = `${CASES}/data-window.exr`;
  const windowsIn = (exr) =>
    ['dataWindow', 'displayWindow'].flatMap((name) => [...new Int32Array(attributeIn(exr, name, 'box2i'))]);

  test('stay in OpenEXR', async () => {
    const { path, bytes, notes } = await copy(source, 'windows.exr');
    expect([windowsIn(bytes), notes]).toEqual([[30, 40, 45, 55, 0, 0, 99, 99], '']);
    expect((await compare(path, source)).reasons).toEqual([]);
  });

  test('follow a crop, and may lie left of the origin', async () => {
    const part = await crop(await open(source), { rect: { x: 2, y: 3, width: 4, height: 5 } });
    expect(windowsIn((await copy(part, 'part.exr')).bytes)).toEqual([32, 43, 35, 47, 0, 0, 99, 99]);
    const data = noise('f32', 6);
    const window = { x: -7, y: -1, display: { x: -2, y: 0, width: 3, height: 3 } };
    const { path, bytes } = await copy({ ...imageOf(data, 3, 2), window }, 'overscan.exr');
    expect([windowsIn(bytes), await readSamples(await open(path))]).toEqual([[-7, -1, -5, 0, -2, 0, 0, 2], data]);
  });

  test.each(['png', 'tif', 'npy', 'pfm', 'raw'])('are dropped from .%s with a note', async (extension) => {
    expect((await copy(source, `windows.${extension}`)).notes).toContain('display windows');
    expect((await copy(`${CASES}/dim.exr`, `plain.${extension}`)).notes).not.toContain('windows');
  });
});

describe('stated colours', () => {
  const profile = readFileSync(`${OURS}/swapped.icc`);
  const rgb = imageOf(noise('u8', 12), 2, 2, { channels: 3 });
  const BT2020 = [0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329];
  const numbersIn = (chunk) => Array.from({ length: chunk.length / 4 }, (_, index) => chunk.readUInt32BE(4 * index));

  test('a profile goes from PNG through TIFF to PNG, byte for byte', async () => {
    const tiff = await copy(`${OURS}/profiled.png`, 'profiled.tif');
    const png = await copy(tiff.path, 'profiled.png');
    const chunk = chunkIn(png.bytes, 'iCCP');
    expect([tiff.bytes.includes(profile), inflateSync(chunk.subarray(chunk.indexOf(0) + 2))]).toEqual([true, profile]);
    expect(tiff.notes + png.notes).toBe('');
  });

  test.each([['a.ppm'], ['a.npy'], ['a.exr'], ['a.png', 'gray'], ['a.y4m', 'yuv444p']])(
    '%s %s drops a profile with a note',
    async (name, to) => {
      const { bytes, notes } = await copy(`${OURS}/profiled.png`, name, { to });
      expect([bytes.includes('iCCP'), notes]).toEqual([false, expect.stringMatching(/profile .* was dropped/)]);
    },
  );

  test('cICP, gamma and chromaticities stay in PNG', async () => {
    const source = `${CASES}/tagged-bt2020.png`;
    const { path, bytes } = await copy(source, 'tagged.png');
    expect(chunkIn(bytes, 'cICP')).toEqual(chunkIn(readFileSync(source), 'cICP'));
    expect((await compare(path, source)).reasons).toEqual([]);
    expect([
      ...chunkIn((await copy(stating(rgb, { transfer: 'pq', primaries: BT2020 }), 'pq.png')).bytes, 'cICP'),
    ]).toEqual([9, 16, 0, 1]);
    const plain = (await copy(stating(rgb, { transfer: 1.8, primaries: BT2020 }), 'gamma.png')).bytes;
    expect(numbersIn(chunkIn(plain, 'gAMA'))).toEqual([55556]);
    expect(numbersIn(chunkIn(plain, 'cHRM'))).toEqual([31270, 32900, 70800, 29200, 17000, 79700, 13100, 4600]);
  });

  test('primaries go from PNG through TIFF to PNG', async () => {
    const { path } = await copy(`${CASES}/tagged-bt2020.png`, 'wide.tif');
    const numbers = numbersIn(chunkIn((await copy(path, 'wide.png')).bytes, 'cHRM'));
    expect(numbers).toEqual([31270, 32900, 70800, 29200, 17000, 79700, 13100, 4600]);
  });

  test('code points without a name stay in PNG, and leave TIFF with a note', async () => {
    const profile = { name: 'cICP 22/17/0/0', digest: '', codePoints: [22, 17, 0, 0] };
    const { path } = await copy(stating(rgb, { profile }), 'unnamed.png');
    const { bytes, notes } = await copy(path, 'again.png');
    expect([[...chunkIn(bytes, 'cICP')], notes]).toEqual([[22, 17, 0, 0], '']);
    expect((await copy(path, 'unnamed.tif')).notes).toContain('cICP 22/17/0/0 was dropped');
  });

  test('chromaticities stay in OpenEXR, and become sRGB in PNG with a note', async () => {
    const aces = [0.7347, 0.2653, 0, 1, 0.0001, -0.077, 0.32168, 0.33767];
    const image = stating(await open(`${CASES}/dim.exr`), { primaries: aces });
    const { bytes } = await copy(image, 'aces.exr');
    expect(new Float32Array(attributeIn(bytes, 'chromaticities', 'chromaticities'))).toEqual(Float32Array.from(aces));
    expect((await copy(image, 'aces.png')).notes).toMatch(/ACES2065-1 primaries was encoded as sRGB.*outside sRGB/);
  });

  test('a curve that TIFF cannot state is named, and a guess is never stated', async () => {
    expect((await copy(stating(rgb, { transfer: 'pq' }), 'pq.tif')).notes).toContain('PQ');
    const { bytes } = await copy(`${OURS}/straight.png`, 'untagged.png');
    expect(['sRGB', 'gAMA', 'cHRM', 'cICP'].filter((type) => bytes.includes(type))).toEqual([]);
  });
});

describe("Y4M's chroma", () => {
  const rgb = imageOf(noise('u8', 16 * 2 * 3), 16, 2, { channels: 3 });

  test.each([
    ['yuv422p', '422', 8],
    ['yuv422p10le', '422', 10],
    ['yuv411p', '411', 8],
  ])('is made co-sited for %s', async (to, subsampling, depth) => {
    const { path, notes } = await copy(rgb, 'sited.y4m', { to });
    const [left, centre] = await Promise.all(
      ['left', 'centre'].map(async (siting) => valuesOf(await toYcbcr(rgb, { subsampling, siting, depth }), 'cb')),
    );
    expect(left).not.toEqual(centre);
    expect([await valuesOf(await open(path), 'cb'), notes]).toEqual([left, '']);
  });

  test('that is stated to lie elsewhere is kept, with the way to read it back', async () => {
    const centred = await toYcbcr(rgb, { subsampling: '422', siting: 'centre' });
    const { path, notes } = await copy(centred, 'centred.y4m');
    expect(await valuesOf(await open(path), 'cr')).toEqual(await valuesOf(centred, 'cr'));
    expect(notes).toContain('siting: "centre"');
  });
});

describe.skipIf(!hasFfmpeg)('a picture goes into PNG by itself', () => {
  test.each([
    ['yuv444p', 'u8', 'rgb24', 1],
    ['yuv444p10le', 'u16', 'rgb48le', 257],
  ])("from Y'CbCr as %s", async (format, type, rgb, scale) => {
    const clip = scratch('clip.y4m');
    ffmpeg(['-f', 'lavfi', '-i', 'testsrc2=64x48', '-frames:v', '1', '-pix_fmt', format, '-strict', '-1', clip]);
    const { path, notes } = await copy(clip, 'frame.png');
    const ours = await readSamples(await open(path));
    const theirs = type === 'u8' ? decoded(clip, rgb) : words(decoded(clip, rgb));
    expect((await open(path)).planes[0].type).toBe(type);
    expect(worst(ours, theirs) / scale).toBeLessThanOrEqual(2);
    expect(notes).toMatch(/nothing states: matrix bt601\b.*became RGB/s);
    expect(notes).not.toContain('siting');
    expect(
      (await copy(await assume(await open(clip), { matrix: 'bt601', range: 'limited' }), 'frame.png')).notes,
    ).not.toContain('nothing states');
  });

  test('from linear light, as sRGB, naming what was clipped', async () => {
    const values = Float32Array.of(0, 0.002, 0.18, 1, 4, -0.5, Number.NaN);
    const { path: source } = await copy(createImage({ width: 7, height: 1, data: values }), 'light.exr');
    const { path, notes, bytes } = await copy(source, 'light.png');
    const expected = [0, encoded(0.002), encoded(0.18), 1, 1, 0, 0].map((value) => value * 65535);
    expect(worst(words(decoded(path, 'gray16le')), expected)).toBeLessThanOrEqual(0.51);
    expect([bytes.includes('sRGB'), notes]).toEqual([
      true,
      expect.stringMatching(/encoded as sRGB.*from -0.5 to 4, and 1 NaN/),
    ]);
  });

  test('but a pixel format applies no curve, and the PNG then says that it is linear', async () => {
    const { bytes, notes } = await copy(`${CASES}/dim.exr`, 'linear.png', { to: 'rgb48le' });
    expect([chunkIn(bytes, 'gAMA').readUInt32BE(), notes]).toEqual([100_000, expect.stringContaining('still linear')]);
  });

  test('never as a baseline, nor where floats may be any quantity', async () => {
    for (const source of [`${CASES}/dim.exr`, `${CASES}/limited-white.y4m`]) {
      await expect(copy(source, 'exact.png', { exact: true })).rejects.toMatchObject({ code: 'unfit-format' });
    }
    const field = await evaluate({ source: { path: `${CASES}/maxval-100.pgm` }, steps: [{ op: 'distance' }] });
    await expect(copy(field, 'field.png')).rejects.toThrow(/cannot hold.* Try a \.npy file/);
  });
});
