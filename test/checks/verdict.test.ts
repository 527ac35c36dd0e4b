import { readFileSync, writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { compare, createImage, open, readSamples, save } from '../../app/index.ts';
import { querySchemas } from '../../app/model/queries.ts';
import { openWorkbench } from '../service/support.ts';
import { onEachBackend } from '../support/backends.ts';
import { planescope } from '../support/cli.ts';
import { corpus, hasCorpus } from '../support/files.ts';
import { imageOf, noise, seeded } from '../support/images.ts';
import { anySeed, anyType, between, forAll } from '../support/properties.ts';
import { HEIGHT, nudge, page, pagePng, trees, WIDTH } from './support.ts';

const tree = trees();
const LOOSE = { maxAbs: 1e9, maxShare: 0.99 };
const row = (type, ...values: number[]) => imageOf(type.from(values), values.length, 1);
const y4m = (tags: string, ...frames: number[]) =>
  Buffer.concat([
    Buffer.from(`YUV4MPEG2 W4 H2 F25:1 ${tags}\n`),
    ...frames.map((luma) => Buffer.from([...Buffer.from('FRAME\n'), ...Array(8).fill(luma), 90, 91, 160, 161])),
  ]);

async function reasons(actual, reference, options = {}) {
  const verdict = await compare(actual, reference, options);
  expect(verdict.pass).toBe(verdict.reasons.length === 0);
  return verdict.reasons.join(' ');
}

onEachBackend("other tools' false passes", (backend) => {
  test('NaN and Inf fail against anything else, whatever the tolerance', async () => {
    for (const [ours, theirs] of [
      [NaN, 1],
      [1, NaN],
      [Infinity, 1],
      [Infinity, -Infinity],
      [NaN, Infinity],
    ]) {
      for (const tolerance of [undefined, LOOSE, { maxPixels: 5 }, { perceptual: 0.9 }]) {
        const pair = [row(Float32Array, 1, ours, 1), row(Float32Array, 1, theirs, 1)];
        expect(await reasons(...pair, { tolerance, backend })).toMatch(/NaN or Inf .* at 1,0/);
      }
    }
    const odd = () => row(Float32Array, NaN, Infinity, -Infinity);
    expect(await reasons(odd(), odd(), { backend })).toBe('');
  });

  test('another size fails, even with the same samples', async () => {
    const data = new Uint8Array(6);
    expect(await reasons(imageOf(data, 3, 2), imageOf(data, 2, 3), { tolerance: LOOSE, backend })).toMatch(/3x2.*2x3/);
  });

  test('a page 20 levels darker fails', async () => {
    const darker = page((pixel) => pixel.set(pixel.slice(0, 3).map((value) => value - 20)));
    const verdict = await compare(darker, page(), { backend });
    expect(verdict).toMatchObject({ pass: false, pixels: { changed: WIDTH * HEIGHT } });
  });

  test('one 16-bit code fails, at a perceptual threshold of 0 too', async () => {
    const at = tree({});
    await save(row(Uint16Array, 1000, 30000), at('a.png'));
    await save(row(Uint16Array, 1000, 30001), at('b.png'));
    expect(await reasons(at('a.png'), at('b.png'), { backend })).toMatch(/by up to 1 at 1,0/);
    expect(await reasons(at('a.png'), at('b.png'), { tolerance: { perceptual: 0 }, backend })).toMatch(/1 pixel/);
  });

  test.each(['yuv420p10le:4x2', 'rgb24:4x2'])('raw %s files that differ in their last sample fail', async (raw) => {
    const at = tree({ 'a.bin': Buffer.alloc(24), 'b.bin': Buffer.alloc(24).fill(1, 23) });
    const [actual, reference] = ['a.bin', 'b.bin'].map((name) => ({ source: { path: at(name), raw } }));
    expect(await reasons(actual, reference, { backend })).toMatch(/^(Cr|B): 1 of/);
  });

  test('a one-pixel shift is named, and still fails', async () => {
    const wave = (shift: number) =>
      imageOf(
        Uint8Array.from(
          { length: 96 * 96 },
          (_, i) => 128 + 60 * Math.sin(((i % 96) - shift) / 3) + 50 * Math.sin(Math.floor(i / 96) / 4),
        ),
        96,
        96,
      );
    const verdict = await compare(wave(1), wave(0), { explain: true, backend });
    expect([verdict.pass, verdict.explanations[0]?.cause]).toEqual([false, 'shift']);
  });
});

describe('what the files say', () => {
  test('equal values of another type or depth fail', async () => {
    expect(await reasons(row(Uint8Array, 1, 2), row(Uint16Array, 1, 2), { tolerance: LOOSE })).toMatch(
      /type differs: u8/,
    );
    const coded = (depth: number) => imageOf(Uint16Array.of(1, 2), 2, 1, { depth });
    expect(await reasons(coded(10), coded(12), { tolerance: LOOSE })).toMatch(/depth differs: 10/);
  });

  test('types that are read alike, or cannot be converted, fail too', async () => {
    const at = tree({});
    await save(row(Float64Array, 0, 0), at('floats.npy'));
    writeFileSync(at('integers.npy'), readFileSync(at('floats.npy'), 'latin1').replace('<f8', '<i8'), 'latin1');
    expect(await reasons(at('integers.npy'), at('floats.npy'))).toMatch(/type differs: dtype i8/);
    const colour = imageOf(new Uint8Array(6), 2, 1, { channels: 3 });
    expect(await reasons(colour, row(Int16Array, 0, 0))).toMatch(/type differs: u8/);
  });

  test('another orientation fails', async () => {
    const turned = { ...page(), file: { orientation: 3, colourTags: {} } };
    expect(await reasons(turned, page(), { tolerance: LOOSE })).toMatch(/orientation differs: 3/);
  });

  test('encodings of one picture pass, and colour tags are named', async () => {
    const withGamma = PNG.sync.write({ ...PNG.sync.read(pagePng()), gamma: 1 });
    const at = tree({
      'rgba.png': pagePng(),
      'rgb.png': pagePng(undefined, { colorType: 2 }),
      'gamma.png': withGamma,
      'a_4x2.nv12': Buffer.from([1, 2, 3, 4, 5, 6, 7, 8, 90, 160, 91, 161]),
      'a_4x2.i420': Buffer.from([1, 2, 3, 4, 5, 6, 7, 8, 90, 91, 160, 161]),
    });
    expect(await reasons(at('rgb.png'), at('rgba.png'))).toBe('');
    expect(await reasons(at('a_4x2.nv12'), at('a_4x2.i420'))).toBe('');
    expect(await compare(at('gamma.png'), at('rgba.png'))).toMatchObject({
      pass: true,
      notes: [expect.stringMatching(/tag gamma/i)],
    });
  });

  test('equal codes in different stated ranges fail', async () => {
    const at = tree({
      'full.y4m': y4m('C420 XCOLORRANGE=FULL', 50),
      'limited.y4m': y4m('C420 XCOLORRANGE=LIMITED', 50),
    });
    expect(await reasons(at('full.y4m'), at('limited.y4m'))).toMatch(/stated range differs: full/);
  });

  test('a conversion that clips cannot hide a difference', async () => {
    const planes = [
      ['y', 250],
      ['cb', 128],
      ['cr', 128],
    ].map(([name, code]) => ({ channels: [name], data: Uint8Array.of(code) }));
    const white = createImage({ width: 1, height: 1, channels: 3, data: Uint8Array.of(255, 255, 255) });
    expect(await reasons(createImage({ width: 1, height: 1, planes }), white)).toMatch(/colour layout differs/);
  });

  test('alpha alone, and colour under transparent pixels, fail', async () => {
    const faded = page(nudge(3, 4, -1, 3));
    expect(await reasons(faded, page())).toMatch(/^A: 1 of/);
    expect(await reasons(faded, page(), { ignoreAlpha: true })).toBe('');
    const hidden = (red: number) => page((pixel) => pixel.set([red, 0, 0, 0]));
    expect(await reasons(hidden(1), hidden(2))).toMatch(/^R:/);
  });
});

describe('tolerances', () => {
  const [actual, reference] = [row(Uint8Array, 13, 20, 36, 0), row(Uint8Array, 10, 20, 40, 0)];
  const psnr = 10 * Math.log10(255 ** 2 / (25 / 4));

  test.each([
    ['relInf', 0.1, 0.099],
    ['relL1', 0.1, 0.099],
    ['relL2', 5 / Math.sqrt(2100), 0.109],
    ['maxAbs', 4, 3.9],
    ['maxPixels', 2, 1],
    ['maxShare', 0.5, 0.49],
    ['minPsnr', psnr, psnr + 0.01],
  ])('%s holds at its figure, and no further', async (name, enough, short) => {
    for (const tolerance of [(limit) => ({ [name]: limit }), (limit) => ({ planes: { Y: { [name]: limit } } })]) {
      expect(await reasons(actual, reference, { tolerance: tolerance(enough) })).toBe('');
      expect(await reasons(actual, reference, { tolerance: tolerance(short) })).toMatch(/the limit of/);
    }
  });

  test('every limit must hold', async () => {
    expect(await reasons(actual, reference, { tolerance: { maxAbs: 9, maxPixels: 1 } })).toMatch(/2 pixels/);
    expect(await reasons(actual, reference, { tolerance: { maxAbs: 1, planes: { y: { maxPixels: 9 } } } })).toMatch(
      /largest/,
    );
  });

  test('an undefined figure satisfies none', async () => {
    const zero = row(Uint8Array, 0, 0, 0, 0);
    expect(await reasons(actual, zero, { tolerance: { relL2: 1e9 } })).toMatch(
      /undefined, because the reference is zero/,
    );
    expect(await reasons(actual, reference, { tolerance: { minSsim: 0.001 } })).toMatch(/SSIM is undefined/);
  });

  test('a tolerance on one plane leaves the others exact', async () => {
    const tolerance = { planes: { r: { maxAbs: 5 } } };
    expect(await reasons(page(nudge(1, 1)), page(), { tolerance })).toBe('');
    expect(await reasons(page(nudge(1, 1, -1, 2)), page(), { tolerance })).toMatch(/^B:/);
  });

  test.each([
    [{ tolerance: { planes: { red: { maxAbs: 1 } } } }, /no channel red/],
    [{ tolerance: { planes: { a: { maxAbs: 1 } } }, ignoreAlpha: true }, /left out/],
    [{ tolerance: { planes: { r: { maxAbs: 1 }, R: { maxAbs: 9 } } } }, /twice/],
    [{ tolerance: { maxabs: 1 } }, /maxabs/],
    [{ tolerance: { maxShare: 5 } }, /maxShare/],
    [{ tolerance: { maxAbs: NaN } }, /maxAbs/],
    [{ roi: { x: 60, y: 0, width: 9, height: 1 } }, /outside/],
  ])('%j is refused, even for equal images', (options, message) =>
    expect(compare(page(), page(), options)).rejects.toThrow(message),
  );

  test('a perceptual threshold sees white turn transparent', async () => {
    const white = (alpha: number) => page((pixel) => pixel.set([255, 255, 255, alpha]));
    expect(await reasons(white(0), white(255), { tolerance: { perceptual: 0.5 } })).toMatch(/100%/);
  });

  test('a perceptual threshold excuses a softer edge, unless told to count it', async () => {
    const edge = (grey: number) => page((pixel, x) => pixel.fill(x < 20 ? 0 : x === 20 ? grey : 255, 0, 3));
    const excused = await compare(edge(60), edge(190), { tolerance: { perceptual: 0.1 } });
    expect(excused).toMatchObject({ pass: true, pixels: { antialiased: HEIGHT } });
    expect(await reasons(edge(60), edge(190), { tolerance: { perceptual: 0.1, countAntialiasing: true } })).toMatch(
      /48 pixels/,
    );
  });

  test.skipIf(!hasCorpus)("perceptual counts are pixelmatch's", async () => {
    const rows = readFileSync(corpus('pixelmatch/expected.tsv'), 'utf8').trim().split('\n').slice(1);
    expect(rows.length).toBeGreaterThan(9);
    for (const [a, b, threshold, , , yiq, later] of rows.map((line) => line.split('\t'))) {
      const tolerance = { perceptual: Number(threshold) };
      const { pixels } = await compare(corpus('pixelmatch', a), corpus('pixelmatch', b), { tolerance });
      // docs/checks.md explains the translucent pair.
      expect(pixels.changed, a).toBe(Number(a === '5a.png' ? later : yiq));
    }
  });
});

describe('where pixels changed', () => {
  test('a mask that leaves nothing fails, even for equal images', async () => {
    const nothing = [
      { mask: imageOf(new Uint8Array(WIDTH * HEIGHT), WIDTH, HEIGHT) },
      { ignore: [{ x: 0, y: 0, width: 999, height: 999 }] },
    ];
    for (const options of nothing)
      expect(await reasons(page(), page(), { ...options, tolerance: LOOSE })).toMatch(/no pixel/);
  });

  test('counts and regions equal brute force', () =>
    forAll(
      60,
      { type: anyType, channels: between(1, 4), width: between(1, 300), height: between(1, 70), seed: anySeed },
      async ({ type, channels, width, height, seed }) => {
        const random = seeded(seed);
        const before = noise(type, width * height * channels, seed);
        const after = before.map((value) => (random() < 0.001 ? Number(value === 0) : value));
        const mask = Uint8Array.from({ length: width * height }, (_, i) => (i === 0 || random() < 0.8 ? 4 : 0));
        const changed = [...mask.keys()]
          .filter(
            (i) =>
              mask[i] &&
              after.subarray(i * channels, (i + 1) * channels).some((value, c) => value !== before[i * channels + c]),
          )
          .map((i) => [i % width, Math.floor(i / width)]);
        let groups = [];
        for (const point of changed) {
          const touches = (group) =>
            group.some((other) => other.every((at, axis) => Math.abs((at >> 3) - (point[axis] >> 3)) <= 1));
          groups = [...groups.filter((group) => !touches(group)), [point, ...groups.filter(touches).flat()]];
        }
        const boxes = groups.map((group) => {
          const [xs, ys] = [0, 1].map((axis) => group.map((point) => point[axis]));
          const [x, y] = [Math.min(...xs), Math.min(...ys)];
          return { x, y, width: Math.max(...xs) - x + 1, height: Math.max(...ys) - y + 1, pixels: group.length };
        });
        const [actual, reference] = [after, before].map((data, padding) =>
          imageOf(data, width, height, { channels, padding }),
        );
        const verdict = await compare(actual, reference, { mask: imageOf(mask, width, height) });
        expect(verdict.pass).toBe(changed.length === 0);
        expect(verdict.pixels).toMatchObject({ changed: changed.length, compared: mask.filter(Boolean).length });
        expect(verdict.regions).toEqual(boxes.sort((a, b) => b.pixels - a.pixels || a.y - b.y || a.x - b.x));
      },
    ));

  test('a chroma sample changes the pixels over it, at an odd edge too', async () => {
    const at = tree({ 'a_5x3.i420': Buffer.alloc(27), 'b_5x3.i420': Buffer.alloc(27).fill(1, 23, 24) });
    const { regions } = await compare(at('a_5x3.i420'), at('b_5x3.i420'));
    expect(regions).toEqual([{ x: 4, y: 0, width: 1, height: 2, pixels: 2 }]);
  });

  test('the diff image is red exactly where pixels changed', async () => {
    const at = tree({});
    const edited = page((pixel, x, y) => [nudge(63, 47), nudge(2, 2)].map((edit) => edit(pixel, x, y)));
    await compare(edited, page(), { diff: at('diff.png'), ignore: [{ x: 0, y: 0, width: 4, height: 4 }] });
    const { data } = PNG.sync.read(readFileSync(at('diff.png')));
    const red = [...Array(WIDTH * HEIGHT).keys()].filter((i) => data.readUInt32BE(4 * i) === 0xff0000ff);
    expect(red).toEqual([47 * WIDTH + 63]);
    await compare(edited, page(), { diff: at('diff.ppm'), ignore: [{ x: 0, y: 0, width: 4, height: 4 }] });
    expect(await reasons(at('diff.ppm'), at('diff.png'))).toBe('');
    await compare(edited, page(), { diff: at('diff.npy') });
    expect((await readSamples(await open(at('diff.npy')))).reduce((sum, value) => sum + value)).toBe(2);
  });
});

describe('sequences', () => {
  const clips = {
    'a.y4m': y4m('C420', 50, 51, 59, 50),
    'b.y4m': y4m('C420', 50, 50, 50, 50),
    'short.y4m': y4m('C420', 50),
  };

  test('every frame counts, and the first and the worst are named', () => {
    const cwd = tree(clips)();
    const { status, json } = planescope(['compare', 'a.y4m', 'b.y4m', '--json'], { cwd });
    expect([status, json.sequence.firstFailed, json.sequence.worst, json.channels[0].maxAbs]).toEqual([1, 1, 2, 9]);
    expect(json.sequence.frames.map(({ pass }) => pass)).toEqual([true, false, false, true]);
    expect(planescope(['compare', 'a.y4m', 'b.y4m', '--frame', '3'], { cwd }).status).toBe(0);
    expect(planescope(['compare', 'a.y4m', 'b.y4m', '--max-abs', 'y=9'], { cwd }).status).toBe(0);
  });

  test('what no whole frame holds cannot differ unseen', async () => {
    const [end, acTL] = [pagePng().length - 12, Buffer.from('000000086163544c0000000200000000f38d9370', 'hex')];
    const animated = (last: number) =>
      Buffer.concat([pagePng().subarray(0, end), acTL, pagePng().subarray(end), Buffer.of(7, 7, last)]);
    const at = tree({
      ...clips,
      'cut.y4m': clips['b.y4m'].subarray(0, -40),
      'a.bin': Buffer.of(1, 2, 3),
      'b.bin': Buffer.of(1, 2, 4),
      'a.png': animated(1),
      'b.png': animated(2),
    });
    const raw = (name: string) => ({ source: { path: at(name), raw: 'gray:2x1' } });
    expect(await reasons(at('cut.y4m'), at('short.y4m'))).toMatch(/cut.y4m has 14 bytes left over after/);
    expect(await reasons(raw('a.bin'), raw('b.bin'))).toMatch(/1 byte left over after/);
    expect(await reasons(at('a.png'), at('b.png'))).toMatch(/3 bytes left over after its picture/);
    expect([await reasons(raw('a.bin'), raw('a.bin')), await reasons(at('a.png'), at('a.png'))]).toEqual(['', '']);
  });

  test('another number of frames fails', async () => {
    const at = tree(clips);
    expect(await reasons(at('short.y4m'), at('b.y4m'), { tolerance: LOOSE })).toMatch(
      /frame count differs: 1 against the reference's 4/,
    );
  });
});

test('the command line, the library and the window give one verdict', async () => {
  const at = tree({ 'a.png': pagePng(nudge(9, 9, 7)), 'b.png': pagePng() });
  const options = {
    ignore: [{ x: 0, y: 0, width: 2, height: 3 }],
    tolerance: { maxShare: 0.005, planes: { r: { maxAbs: 6 } } },
  };
  const verdict = await compare(at('a.png'), at('b.png'), options);
  expect(verdict.reasons).toEqual(['R: the largest difference is 7, over the limit of 6.']);
  const [actual, reference] = ['a.png', 'b.png'].map((name) => ({ source: { path: at(name) } }));
  expect(
    await openWorkbench({ backend: 'cpu' }).ask('compare', querySchemas.compare.parse({ actual, reference, options })),
  ).toEqual(verdict);
  const flags = ['--ignore', '0,0,2,3', '--max-share', '0.5%', '--max-abs', 'r=6', '--json'];
  expect(planescope(['compare', at('a.png'), at('b.png'), ...flags])).toMatchObject({
    status: 1,
    json: JSON.parse(JSON.stringify(verdict)),
  });
});
