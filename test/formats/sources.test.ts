// Descriptions, open files, meanings, and files that claim more than they hold.

import { readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { compare, open, save, UserError } from '../../app/index.ts';
import { IMAGE_EXTENSIONS } from '../../app/model/extensions.ts';
import { withFacts } from '../../app/model/meaning.ts';
import { PRIMARIES } from '../../app/model/primaries.ts';
import { addon } from '../../app/runtime/addon.ts';
import { Compute, withCompute } from '../../app/runtime/compute.ts';
import { infoOf } from '../../app/runtime/planes.ts';
import { Sources } from '../../app/sources/index.ts';
import { corpus, hasCorpus, scratchFolder } from '../support/files.ts';
import { noise, worstError } from '../support/images.ts';
import { chunk, png } from './png-by-the-book.ts';
import { decoded, ffmpeg, hasFfmpeg, packedBytes, planarBytes } from './support.ts';

const scratch = scratchFolder();
const sources = new Sources();
afterAll(() => sources.close());
const made = (name: string) => `test/fixtures/formats/made/${name}`;
const given = (name: string) => `test/fixtures/cases/${name}`;
const read = (source, use) => withCompute('cpu', async (compute) => use(await sources.read(compute, source)));

function refused(error: unknown) {
  expect(error).toBeInstanceOf(UserError);
}

function saved(name: string, bytes: Uint8Array | string) {
  writeFileSync(scratch(name), bytes);
  return scratch(name);
}

const imagesIn = (folder: string) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => IMAGE_EXTENSIONS.includes(path.split('.').at(-1)));

/** Leaves freed blocks of each small size full of one byte. */
function poison(byte: number) {
  const sizes = [1, 2, 3, 4].flatMap((blocks) => Array(12).fill(blocks * 16384 - 1000));
  for (const memory of sizes.map((bytes) => addon.upload(new Uint8Array(bytes).fill(byte)))) addon.release(memory);
}

describe('a description is that of the image', () => {
  async function check(paths: string[]) {
    let compared = 0;
    for (const path of paths) {
      const first = await read({ path }, infoOf).catch(refused);
      if (!first?.file) continue;
      const last = { path, frame: first.file.frames - 1 };
      const [described, image] = [infoOf(await sources.describe(last)), await read(last, infoOf)];
      // Only samples can tell that a plain channel is a measurement.
      const isGuess = image.meaning.kind === 'scalar' && image.meaning.origins.kind === 'guess';
      const meaning = isGuess ? withFacts(described.meaning, 'guess', { kind: 'scalar' }) : described.meaning;
      expect({ ...described, meaning }, path).toEqual(image);
      compared++;
    }
    expect(compared).toBeGreaterThan(paths.length * 0.7);
  }
  test('for the fixtures', () => check([...imagesIn('test/fixtures/cases'), ...imagesIn(made(''))]));
  test.skipIf(!hasCorpus)('for the corpus', () => check(imagesIn(corpus(''))), 60_000);

  test('and takes no decoding', async () => {
    const path = saved('short.png', png({ width: 2, height: 2, depth: 8, colourType: 0 }, Buffer.of(0, 1, 2)));
    expect(await sources.describe({ path })).toMatchObject({ width: 2 });
    await expect(open(path)).rejects.toMatchObject({ code: 'damaged-file' });
  });
});

describe('open files', () => {
  const timesOpen = (path: string) =>
    readdirSync('/proc/self/fd').filter((fd) => {
      try {
        return readlinkSync(`/proc/self/fd/${fd}`).startsWith(path);
      } catch {
        return false;
      }
    }).length;

  test('are kept, bounded, renewed and closed', async () => {
    const paths = Array.from({ length: 30 }, (_, index) => saved(`kept-${index}.pgm`, 'P5 1 1 255\na'));
    for (const path of paths) await sources.describe({ path });
    expect(timesOpen(scratch('kept-'))).toBe(16);
    expect((await sources.describe({ path: saved('kept-29.pgm', 'P5 2 1 255\nab') })).width).toBe(2);
    await sources.close();
    expect(timesOpen(scratch('kept-'))).toBe(0);
  });

  test.each(['sprite.png', 'sprite.webp'])('give the frames of %s in any order', async (name) => {
    for (const frame of [0, 1, 2, 3, 4, 5, 5, 2, 4, 1, 3]) {
      const alone = await packedBytes(await open(made(name), { frame }));
      expect(await read({ path: made(name), frame }, packedBytes)).toEqual(alone);
    }
  });

  test('are watched, and are refused without access', async () => {
    const [path, onChange] = [scratch('later.pgm'), vi.fn()];
    const stop = sources.watch({ path }, onChange);
    await vi.waitFor(() => {
      writeFileSync(path, 'P5 1 1 255\na');
      expect(onChange).toHaveBeenCalled();
    }, 5000);
    stop();
    const closed = new Sources(() => {
      throw new Error('refused');
    });
    for (const method of ['versionOf', 'describe', 'guessLayouts', 'provesWhole', 'digestsOfUnread', 'locateSample'])
      await expect(closed[method]({ path })).rejects.toThrow('refused');
  });

  test('name what is missing, with a remedy that works', async () => {
    await expect(open(scratch('none.png'))).rejects.toMatchObject({ code: 'missing-file' });
    const { code, remedies } = await open(made('sprite.png'), { frame: 9 }).catch((error) => error);
    expect([code, (await open(made('sprite.png'), remedies[0].settings)).file.frame]).toEqual(['no-frame', 5]);
  });
});

describe('stated colours', () => {
  const words = (...values: number[]) =>
    Buffer.from(Buffer.from(Uint32Array.from(values, (value) => value * 1e5 + 0.5).buffer).swap32());
  const whiteFirst = (name) => chunk('cHRM', words(...PRIMARIES[name].slice(6), ...PRIMARIES[name].slice(0, 6)));
  const profile = (bytes) => chunk('iCCP', Buffer.concat([Buffer.from('p\0\0'), deflateSync(bytes)]));
  const lcms = async () => Buffer.from((await open(made('lcms-srgb.png'))).meaning.profile.data);
  const tagged = (name: string, before) =>
    saved(`${name}.png`, png({ width: 1, height: 1, depth: 8, colourType: 2 }, Buffer.of(0, 9, 99, 199), { before }));

  test('agree within a space however they are said, and with none', async () => {
    const swapped = await lcms();
    const [red, green] = ['rXYZ', 'gXYZ'].map((tag) => swapped.indexOf(tag));
    swapped.write('gXYZ', red);
    swapped.write('rXYZ', green);
    const spaces = [
      [
        [chunk('sRGB', Buffer.of(0))],
        [profile(await lcms())],
        [chunk('gAMA', words(1 / 2.2)), whiteFirst('sRGB')],
        [chunk('gAMA', words(1 / 2.2))],
        [chunk('cICP', Buffer.of(1, 13, 0, 1)), profile(swapped), chunk('gAMA', words(1))],
      ],
      [[chunk('cICP', Buffer.of(12, 13, 0, 1))], [chunk('gAMA', words(1 / 2.2)), whiteFirst('Display P3')]],
      [[chunk('gAMA', words(1))], [chunk('cICP', Buffer.of(1, 8, 0, 1))]],
      [[chunk('gAMA', words(1 / 1.8))]],
      [[chunk('cICP', Buffer.of(9, 16, 0, 1))]],
      [[chunk('cICP', Buffer.of(1, 13, 0, 0))]],
      [[profile(swapped), chunk('sRGB', Buffer.of(0))]],
    ];
    const files = spaces.flatMap((ways, space) =>
      ways.map((way, index) => ({ space, path: tagged(`${space}-${index}`, way) })),
    );
    for (const a of files) {
      expect((await compare(a.path, tagged('plain', []))).pass).toBe(true);
      for (const b of files)
        expect((await compare(a.path, b.path)).pass, `${a.path} ${b.path}`).toBe(a.space === b.space);
    }
    expect((await compare(given('meaning/tagged-bt2020.png'), given('meaning/tagged-srgb.png'))).reasons[0]).toMatch(
      /stated colours differ/,
    );
  });

  test.each([
    [
      given('meaning/data-window.exr'),
      {
        meaning: { transfer: 'linear', origins: { transfer: 'file' } },
        window: { x: 30, y: 40, display: { width: 100 } },
      },
    ],
    [given('meaning/associated-alpha.tif'), { meaning: { alpha: 'premultiplied' } }],
    [given('meaning/maxval-100.pgm'), { meaning: { white: 100, transfer: 'srgb', origins: { transfer: 'guess' } } }],
    [given('refused/no-iend.png'), { width: 8, notes: [{ code: 'reading' }] }],
    [given('refused/frame.tiff'), { meaning: { model: 'ycbcr', range: 'limited' } }],
  ])('%s', async (path, expected) => expect(await sources.describe({ path })).toMatchObject(expected));

  test("come from a TIFF's tags too", async () => {
    await save(await open(given('meaning/tagged-bt2020.png')), scratch('wide.tif'));
    expect((await compare(scratch('wide.tif'), given('meaning/tagged-bt2020.png'))).reasons).toEqual([]);
    expect((await compare(scratch('wide.tif'), given('meaning/tagged-srgb.png'))).pass).toBe(false);
  });

  test.each(['422', '411', '422p10'])('Y4M with C%s is co-sited', async (tag) => {
    const path = saved('sited.y4m', `YUV4MPEG2 W4 H1 C${tag}\nFRAME\n${'\0'.repeat({ 422: 8, 411: 6 }[tag] ?? 16)}`);
    expect((await sources.describe({ path })).meaning).toMatchObject({ siting: 'left', origins: { siting: 'file' } });
  });
});

describe('samples', () => {
  test.each(['4x2', '3x1', '1x4', '4x1', '2x2', '1x2'])(
    'of a JPEG sampled %s are near those of libjpeg',
    async (name) => {
      const verdict = await compare(made(`sampled-${name}.jpg`), made(`sampled-${name}.ppm`), {
        tolerance: { maxAbs: 2 },
      });
      expect(verdict.reasons).toEqual([]);
    },
  );

  test.each(['rle', 'zips', 'zip', 'piz', 'pxr24', 'b44', 'dwaa', 'tiled', 'ripmap', 'parts'])(
    'of an EXR with %s',
    async (name) => {
      const [ours, plain] = await Promise.all(
        [`ramp-${name}.exr`, 'ramp.exr'].map(
          async (file) => new Float32Array(new Uint8Array(await packedBytes(await open(made(file)))).buffer),
        ),
      );
      expect(worstError(ours, plain)).toBeLessThanOrEqual(/b44|dwa/.test(name) ? 0.1 : 0);
    },
  );

  test.skipIf(!hasFfmpeg).each(['yuv420p', 'yuv422p', 'yuv444p', 'yuv411p', 'yuv440p'])(
    'of a TIFF of %s',
    async (format) => {
      const path = scratch(`${format}.tif`);
      ffmpeg(
        ['-f', 'rawvideo', '-pix_fmt', 'rgb24', '-s', '301x203', '-i', '-', '-pix_fmt', format, path],
        noise('u8', 301 * 203 * 3),
      );
      expect((await planarBytes(await open(path))).equals(decoded(path))).toBe(true);
    },
  );
});

describe('a file that holds less than it claims', () => {
  const patched = (path: string, change) => {
    const bytes = readFileSync(path);
    change(bytes);
    return saved(`claims.${path.split('.').at(-1)}`, bytes);
  };
  const widened = (width: number) => (bytes) =>
    bytes.writeInt32LE(width - 1, bytes.indexOf('dataWindow\0box2i\0') + 29);

  // OpenEXR's decoder for PIZ reads zeros past the end of a chunk, and does not say so.
  test.each(['rle', 'zips', 'zip', 'pxr24', 'b44', 'b44a', 'dwaa', 'dwab'])('is damaged, as an EXR with %s', (name) =>
    expect(open(patched(made(`ramp-${name}.exr`), widened(48)))).rejects.toMatchObject({ code: 'damaged-file' }),
  );

  test.each([
    () => given('damaged/claims-46000.exr'),
    () => given('damaged/short-chunks.exr'),
    () => saved('claims.png', png({ width: 46000, height: 46000, depth: 8, colourType: 2 }, Buffer.alloc(99))),
    () =>
      patched(made('sampled-2x2.jpg'), (bytes) =>
        bytes.writeUInt32BE(0xb000b000, bytes.indexOf(Buffer.of(0xff, 0xc0)) + 5),
      ),
    () => patched(given('refused/frame.tiff'), (bytes) => bytes.writeUInt32LE(46000, bytes.readUInt32LE(4) + 22)),
    () => patched(given('unread/opaque.bmp'), (bytes) => bytes.writeUInt32LE(46000, 22)),
  ])('is refused by its header alone %#', (make) =>
    expect(sources.describe({ path: make() })).rejects.toMatchObject({ code: 'damaged-file' }),
  );

  test('or that is merely huge gets no thumbnail', async () => {
    const path = patched(made('sprite.webp'), (bytes) => bytes.writeUIntLE(16000 * (1 + 2 ** 24), 24, 6));
    const compute = new Compute({ status: { backend: 'cpu' }, priority: 'background', unasked: true });
    await expect(compute.use(() => sources.read(compute, { path }))).rejects.toMatchObject({ code: 'no-memory' });
  });

  test('never shows what memory held before', async () => {
    const seeds = imagesIn(made('')).filter((path) => !/dark|\.(ppm|npy)$/.test(path));
    if (hasCorpus)
      seeds.push(
        ...['bmp/pal8rle.bmp', 'tiff/seq-1c-16b-lzw-68f373a0.tiff', 'tiff/seq-1c-16b-deflate-68f373a0.tiff'].map(
          (name) => corpus(name),
        ),
      );
    for (const [index, seed] of [...seeds, given('refused/frame.tiff')].entries()) {
      for (const word of noise('u16', 4, index + 1)) {
        const path = patched(seed, (bytes) =>
          bytes.fill(
            0,
            ((bytes.length * word) / 65536) | 0,
            Math.min(bytes.length, (((bytes.length * word) / 65536) | 0) + 3),
          ),
        );
        const readOver = (byte: number) => {
          poison(byte);
          return read({ path }, planarBytes).catch(refused);
        };
        expect(await readOver(0x11), seed).toEqual(await readOver(0xee));
        await sources.close();
      }
    }
  }, 60_000);
});
