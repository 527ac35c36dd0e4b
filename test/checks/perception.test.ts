import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { compare, save } from '../../app/index.ts';
import { planescope } from '../support/cli.ts';
import { corpus, hasCorpus } from '../support/files.ts';
import { imageOf, seeded } from '../support/images.ts';
import { anySeed, between, forAll } from '../support/properties.ts';
import { HEIGHT, page, trees, WIDTH } from './support.ts';

const tree = trees();
const seen = (actual, reference, limits = {}, options = {}) =>
  compare(actual, reference, { tolerance: { perceptual: 0.1, ...limits }, ...options });
const isIn = (rect, x: number, y: number) =>
  x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
const moved = (by: number[], rect = { x: 0, y: 0, width: WIDTH, height: HEIGHT }) =>
  page((pixel, x, y) => isIn(rect, x, y) && pixel.set(by.map((step, c) => pixel[c] + step)));
const PANEL = { x: 13, y: 19, width: 30, height: 25 };

describe('an area that shifts one way', () => {
  test("fails, says where and how much, and leaves pixelmatch's count alone", async () => {
    expect(await seen(moved([-20, -20, -20]), page())).toMatchObject({
      reasons: ['3072 pixels (100%) shifted visibly in one direction: an area of 64x48 at 0,0 is 20 levels darker.'],
      pixels: { changed: 0, shifted: 3072, imperceptible: 0 },
    });
    const tinted = await seen(moved([0, -14, -14], PANEL), page());
    expect(tinted.reasons).toEqual([expect.stringMatching(/30x25 at 13,19 moved by R 0, G -14, B -14 levels/)]);
    expect(tinted.regions).toEqual([{ ...PANEL, pixels: 750 }]);
    expect((await seen(moved([0, 0, 0, -15]), page())).reasons.join()).toMatch(/alpha -15/);
  });

  test('is magenta in the diff image', async () => {
    const diff = tree({})('diff.png');
    await seen(moved([-9, -9, -9], PANEL), page(), {}, { diff });
    const { data } = PNG.sync.read(readFileSync(diff));
    const all = [...Array(WIDTH * HEIGHT).keys()];
    expect(all.filter((i) => data.readUInt32BE(4 * i) === 0xdc00dcff)).toEqual(
      all.filter((i) => isIn(PANEL, i % WIDTH, Math.floor(i / WIDTH))),
    );
  });

  test('counts against the limits on pixels, and not where it is ignored', async () => {
    const darker = moved([-20, -20, -20], PANEL);
    expect((await seen(darker, page(), { maxPixels: 750 })).pass).toBe(true);
    expect((await seen(darker, page(), { maxPixels: 749 })).reasons.join()).toMatch(/over the limit of 749/);
    expect((await seen(darker, page(), { maxShare: 0.2 })).reasons.join()).toMatch(/over the limit of 20%/);
    expect((await seen(darker, page(), {}, { ignore: [{ ...PANEL, width: 28 }] })).pass).toBe(true);
    expect((await seen(darker, page(), {}, { roi: { x: 17, y: 21, width: 13, height: 13 } })).pass).toBe(false);
  });

  test('passes if it is faint or small', async () => {
    expect((await seen(moved([-4, -4, -4]), page())).pass).toBe(true);
    expect((await seen(moved([-20, -20, -20], { ...PANEL, width: 12, height: 12 }), page())).pass).toBe(true);
  });

  test('is found exactly, wherever it lies and in any sample type', () =>
    forAll(
      40,
      { x: between(0, 70), y: between(0, 20), width: between(24, 60), height: between(24, 30), kind: between(0, 7) },
      async ({ kind, ...rect }) => {
        const [Samples, unit] = kind % 2 ? [Uint16Array, 257] : [Uint8Array, 1];
        const channels = 1 + (kind >> 1);
        const picture = (step: number) => {
          const data = Samples.from({ length: 131 * 51 * channels }, (_, i) => {
            const pixel = Math.floor(i / channels);
            if (channels % 2 === 0 && i % channels === channels - 1) return 255 * unit;
            return unit * (60 + (pixel % 97) + (isIn(rect, pixel % 131, Math.floor(pixel / 131)) ? step : 0));
          });
          return imageOf(data, 131, 51, { channels, padding: 3 });
        };
        const { shifts } = await seen(picture(11), picture(0));
        const levels = { g: expect.closeTo(11, 2) };
        expect(shifts).toMatchObject([{ ...rect, pixels: rect.width * rect.height, levels }]);
      },
    ));
});

describe('what nobody would see', () => {
  test('small steps of integers are judged as the same floats are', () =>
    forAll(
      30,
      { seed: anySeed, channels: between(1, 4), reach: between(20, 32) },
      async ({ seed, channels, reach }) => {
        const random = seeded(seed);
        const isAlpha = (i: number) => channels % 2 === 0 && i % channels === channels - 1;
        const before = Uint8Array.from({ length: 130 * 4 * channels }, (_, i) =>
          isAlpha(i) ? 255 : 40 + 170 * random(),
        );
        const after = before.map((code, i) =>
          isAlpha(i) ? code - 9 * Number(random() < 0.01) : code + (random() < 0.5 ? reach : -reach),
        );
        const counts = async (Samples) => {
          const images = [after, before].map((codes) => imageOf(Samples.from(codes), 130, 4, { channels, depth: 8 }));
          return (await seen(...images)).pixels;
        };
        expect(await counts(Uint8Array)).toEqual(await counts(Float32Array));
      },
    ));

  test('noise passes, and hides no shift', () =>
    forAll(20, { seed: anySeed }, async ({ seed }) => {
      const random = seeded(seed);
      const noisy = (mean: number) =>
        page((pixel) => {
          const step = mean + Math.round(24 * random() - 12);
          for (const c of [0, 1, 2]) pixel[c] += step;
        });
      expect((await seen(noisy(0), page())).reasons).toEqual([]);
      expect((await seen(noisy(-12), page())).pixels.shifted).toBeGreaterThan(2000);
    }));

  test.each(['bolder', 'subpixel', 'hinted'])('text that is %s shifts no area', async (kind) => {
    const [actual, reference] = [`text-${kind}`, 'text'].map((name) => `test/fixtures/checks/perceptual/${name}.png`);
    const { pixels } = await seen(actual, reference);
    expect([pixels.shifted, pixels.imperceptible > 500]).toEqual([0, true]);
  });

  test.skipIf(!hasCorpus)("a photograph's JPEG noise and dithering shift no area", async () => {
    const at = tree({});
    const ffmpeg = (from: string, ...args: string[]) => execFileSync('ffmpeg', ['-v', 'error', '-i', from, ...args]);
    ffmpeg(corpus('jpeg/flower_small.q85_444_non_interleaved.jpg'), at('photo.ppm'));
    ffmpeg(at('photo.ppm'), '-q:v', '8', '-pix_fmt', 'yuvj420p', at('lossy.jpg'));
    ffmpeg(at('photo.ppm'), '-vf', 'format=rgb565le,format=rgb24', '-sws_dither', 'bayer', at('dithered.ppm'));
    for (const name of ['lossy.jpg', 'dithered.ppm']) {
      const { pixels } = await seen(at(name), at('photo.ppm'));
      expect([name, pixels.shifted, pixels.imperceptible > 100_000]).toEqual([name, 0, true]);
    }
  });
});

describe('linear light', () => {
  const light = (around: number, spot: number) =>
    imageOf(
      Float32Array.from({ length: 32 * 32 }, (_, i) => (i === 500 ? spot : around)),
      32,
      32,
    );
  async function files(extension: string, around: number, spot: number) {
    const paths = ['a', 'b'].map((name) => tree({})(`${name}.${extension}`));
    await save(light(around, spot), paths[0]);
    await save(light(around, around), paths[1]);
    return paths;
  }

  test('a hole in a dim render fails', async () => {
    const [actual, reference] = ['dim-with-hole', 'dim'].map((name) => `test/fixtures/cases/meaning/${name}.exr`);
    expect((await seen(actual, reference)).pass).toBe(false);
  });

  // On the sRGB curve, 0.05 is 0.25, 0.8 is 0.91, 0.95 is 0.98, 2 is 1.35 and 4 is 1.82.
  test.each([
    ['pfm', 0.05, 0, false],
    ['pfm', 0.8, 0.95, true],
    ['pfm', 2, 4, false],
    ['npy', 0.05, 0, false],
    ['npy', 0.8, 0.95, false],
    ['npy', 0.8, 0.85, true],
  ])('in a .%s file, %f against one pixel of %f passes: %s', async (extension, around, spot, pass) => {
    expect((await seen(...(await files(extension, around, spot)))).pass).toBe(pass);
  });

  test('an array that fails under one reading says so, with an option that settles it', async () => {
    for (const [around, spot] of [
      [0.05, 0],
      [0.8, 0.95],
    ]) {
      const args = ['compare', ...(await files('npy', around, spot)), '--perceptual', '0.1', '--json'];
      const { status, json } = planescope(args);
      const advice = /--assume-transfer \w+$/.exec(json.notes.join())[0].split(' ');
      expect([status, planescope([...args, ...advice]).status]).toEqual([1, 0]);
    }
  });
});
