import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withEvaluator } from '../../app/engine/evaluator.ts';
import { render } from '../../app/engine/view/render.ts';
import {
  assume,
  compare,
  convert,
  crop,
  demosaic,
  evaluate,
  norms,
  open,
  readSamples,
  save,
  takePlane,
  toRgb,
} from '../../app/index.ts';
import { displaySchema } from '../../app/model/display.ts';
import { PATTERNS } from '../../app/model/meaning.ts';
import { hasCuda, onEachBackend } from '../support/backends.ts';
import { corpus, scratchFolder } from '../support/files.ts';
import { imageOf, noise, worstError } from '../support/images.ts';
import { anySeed, between, forAll } from '../support/properties.ts';
import { bytesOf, planarBytes } from './support.ts';

const scratch = scratchFolder();
const fixture = (name) => `test/fixtures/sensor/${name}`;
const samples = async (image, channel?) => [...(await readSamples(await image, channel))];
function opened(bytes, raw) {
  writeFileSync(scratch('dump.bin'), Buffer.from(bytes));
  return open(scratch('dump.bin'), { raw });
}

/** What a sensor with this pattern sees of an RGB picture. */
function mosaicOf(rgb, width, height, pattern) {
  const channelAt = (i) => 'rgb'.indexOf(pattern[2 * (Math.floor(i / width) % 2) + ((i % width) % 2)]);
  return rgb.constructor.from({ length: width * height }, (_, i) => rgb[3 * i + channelAt(i)]);
}

describe('packed formats', () => {
  // The bytes are worked out from the layouts in the V4L2, DRM and Microsoft documents.
  test.each([
    ['srggb10p:4x1', [0xff, 0x00, 0x80, 0x01, 0b11_10_01_00], { y: [1020, 1, 514, 7] }],
    ['sbggr12p:2x1', [0xab, 0x12, 0x3c], { y: [0xabc, 0x123] }],
    ['sgrbg14p:4x1', [0xff, 0x01, 0x80, 0x00, 0b10_000001, 0b0011_0000, 0b111111_00], { y: [16321, 66, 8195, 63] }],
    ['uyvp:2x1', [0x80, 0x04, 0x0f, 0xff, 0xac], { cb: [512], y: [64, 940], cr: [1023] }],
    [
      'nv15:4x1',
      [0x40, 0xb0, 0x1e, 0xc0, 0xff, 0x00, 0x06, 0x20, 0xc0, 0x00],
      { y: [64, 940, 1, 1023], cb: [512, 2], cr: [1, 3] },
    ],
    ['y410:1x1', [0x00, 0xb2, 0x1e, 0xc0], { cb: [512], y: [940], cr: [1], a: [1023] }],
    ['y416le:1x1', [1, 0, 2, 0, 3, 0, 4, 0], { cb: [1], y: [2], cr: [3], a: [4] }],
    ['yuv420p:4x2,pixelstride=2', [1, 2, 3, 4, 5, 6, 7, 8, 10, 20, 11, 20, 11, 21], { cb: [10, 11], cr: [20, 21] }],
  ])('%s', async (raw, bytes, expected) => {
    const image = await opened(bytes, raw);
    expect([image.file.frames, image.notes]).toEqual([1, []]);
    for (const [channel, values] of Object.entries(expected)) expect(await samples(image, channel)).toEqual(values);
    if (raw.includes('stride')) return;
    await save(image, scratch('back.bin'), { to: raw });
    expect([...readFileSync(scratch('back.bin'))]).toEqual(bytes);
  });

  test.each(['ayuv', 'uyva', 'vyu444', 'xv30le', 'v30xle', 'xv36le', 'xv48le'])(
    '%s, as ffmpeg unpacks it',
    async (name) => {
      const image = await open(fixture(`${name}.packed`), { raw: `${name}:5x3` });
      const order = ['y', 'cb', 'cr', ...(name.includes('a') ? ['a'] : [])];
      expect(await planarBytes(image, order)).toEqual(readFileSync(fixture(`${name}.planar`)));
    },
  );

  test('MIPI rows of any width and pitch come back as they were written', async () => {
    const cases = { depth: fc.constantFrom(10, 12, 14), width: between(1, 40), height: between(1, 5), seed: anySeed };
    await forAll(30, cases, async ({ depth, width, height, seed }) => {
      const codes = noise('u16', width * height, seed).map((code) => code >> (16 - depth));
      const image = await opened(bytesOf(codes), `bayer_gbrg${depth}le:${width}x${height}`);
      await save(image, scratch('mipi.bin'), { to: `sgbrg${depth}p,pitch=96` });
      const back = await open(scratch('mipi.bin'), { raw: `sgbrg${depth}p:${width}x${height},pitch=96` });
      expect([await samples(back), back.meaning.pattern]).toEqual([[...codes], 'gbrg']);
    });
  });
});

describe('a mosaic', () => {
  const block = () => opened([1, 2, 3, 4, 5, 6, 7, 8, 9], 'bayer_grbg8:3x3');

  test('has four filter planes', async () => {
    const planes = await Promise.all(
      ['r', 'gr', 'gb', 'b'].map(async (name) => samples(takePlane(await block(), { name }))),
    );
    expect(planes).toEqual([[2, 8], [1, 3, 7, 9], [5], [4, 6]]);
  });

  test('keeps each sample under its filter when cropped or flipped, and is no mosaic once resized', async () => {
    expect(
      await samples(takePlane(await crop(await block(), { rect: { x: 1, y: 1, width: 2, height: 2 } }), { name: 'r' })),
    ).toEqual([8]);
    await opened([1, 2, 3, 4], 'bayer_rggb8:2x2');
    const made = (...steps) => evaluate({ source: { path: scratch('dump.bin'), raw: 'bayer_rggb8:2x2' }, steps });
    expect(await samples(made({ op: 'flip', axis: 'both' }, { op: 'plane', name: 'r' }))).toEqual([1]);
    expect((await made({ op: 'resize', factor: [2, 2] })).meaning.kind).toBe('colour');
  });

  test('fails against the same codes under other filters, and is not written as another pattern', async () => {
    const image = await block();
    expect((await compare(image, await assume(image, { pattern: 'rggb' }))).reasons).toEqual([
      expect.stringMatching(/Bayer pattern/),
    ]);
    await expect(save(image, scratch('other.bin'), { to: 'bayer_rggb8' })).rejects.toThrow(/cannot be made/);
    expect(await save(image, scratch('grey.png'))).toEqual([expect.stringMatching(/Bayer pattern/)]);
  });

  test('has its levels and balance applied by demosaicing, at any depth', async () => {
    const flat = imageOf(
      mosaicOf(
        Uint16Array.from({ length: 48 }, (_, i) => [184, 304, 224][i % 3]),
        4,
        4,
        'bggr',
      ),
      4,
      4,
      { depth: 10 },
    );
    const stated = await assume(flat, { pattern: 'bggr', blackLevel: 64, whiteLevel: 1024, balance: [2, 1.5] });
    expect(new Set(await samples(toRgb(stated)))).toEqual(new Set([256]));
    expect(new Set(await samples(demosaic(await convert(stated, { type: 'u8', rescale: true }))))).toEqual(
      new Set([64]),
    );
  });

  test('from a sensor shows grey as grey, with no settings', async () => {
    const ramp = Uint16Array.from({ length: 64 * 64 * 3 }, (_, i) => 64 + Math.floor(i / 3 / 64) * [6, 12, 8][i % 3]);
    const source = { path: scratch('sensor.bin'), raw: 'bayer_rggb16le:64x64' };
    writeFileSync(source.path, bytesOf(mosaicOf(ramp, 64, 64, 'rggb')));
    const viewport = { width: 64, height: 64, left: 0, top: 0, scaleX: 1, scaleY: 1 };
    const query = { recipe: { source, steps: [] }, viewport, display: displaySchema.parse({}) };
    const { pixels } = await withEvaluator({}, (evaluator) => render(evaluator, query));
    const [red, green, blue] = pixels.subarray(4 * (64 * 50 + 30));
    expect(green).toBeGreaterThan(150);
    expect(worstError([red, blue], [green, green])).toBeLessThan(8);
  });
});

onEachBackend('demosaicing', (backend) => {
  test.each(PATTERNS)('bilinear equals OpenCV inside the border, for %s', async (pattern) => {
    const ours = await demosaic(await assume(await open(fixture('mosaic.npy')), { pattern }), {
      method: 'bilinear',
      backend,
    });
    const figures = await norms(ours, await open(fixture(`bilinear-${pattern}.npy`)), {
      roi: { x: 1, y: 1, width: 12, height: 8 },
    });
    expect(figures.map(({ maxAbs }) => maxAbs)).toEqual([0, 0, 0]);
  });

  const photo = corpus('jpeg/flower_small.q85_444_non_interleaved.jpg');
  test.skipIf(!existsSync(photo))('along edges is over 3 dB closer to a photograph', async () => {
    const truth = await toRgb(await open(photo));
    const { width, height } = truth;
    const mosaic = await assume(imageOf(mosaicOf(await readSamples(truth), width, height, 'rggb'), width, height), {
      pattern: 'rggb',
    });
    const psnrOf = async (method) =>
      Math.min(...(await norms(await demosaic(mosaic, { method, backend }), truth)).map(({ psnr }) => psnr));
    expect(await psnrOf('edge-aware')).toBeGreaterThan((await psnrOf('bilinear')) + 3);
  });

  test('along edges keeps straight grey edges free of colour', async () => {
    for (const isLight of [(i) => i % 16 > 6, (i) => i > 16 * 7 - 1]) {
      const grey = Uint8Array.from({ length: 256 }, (_, i) => (isLight(i) ? 200 : 20));
      const colour = await demosaic(await assume(imageOf(grey, 16, 16), { pattern: 'rggb' }), { backend });
      for (const channel of 'rgb') expect(await samples(colour, channel)).toEqual([...grey]);
    }
  });
});

test.skipIf(!hasCuda)('both backends demosaic to the same bits', async () => {
  const cases = {
    type: fc.constantFrom('u8', 'u16', 'f32'),
    width: fc.oneof(between(2, 9), between(700, 1500)),
    height: between(2, 40),
    pattern: fc.constantFrom(...PATTERNS),
    method: fc.constantFrom('bilinear', 'edge-aware'),
  };
  await forAll(60, cases, async ({ type, width, height, pattern, method }) => {
    const mosaic = await assume(imageOf(noise(type, width * height), width, height), { pattern, balance: [1.7, 1.3] });
    const [cpu, cuda] = await Promise.all(
      ['cpu', 'cuda'].map(async (backend) => readSamples(await demosaic(mosaic, { method, backend }))),
    );
    expect(worstError(cpu, cuda)).toBe(0);
  });
});
