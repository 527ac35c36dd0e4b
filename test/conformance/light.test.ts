import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { evaluate, readSamples, save, toSrgb } from '../../app/index.ts';
import { nitsOf, TONES } from '../../app/model/light.ts';
import { openWorkbench, recipesOf } from '../service/support.ts';
import { onEachBackend } from '../support/backends.ts';
import { scratchFolder } from '../support/files.ts';
import { imageOf, noise, seeded, worstError } from '../support/images.ts';

const scratch = scratchFolder();
let files = 0;
const saved = (data, width, channels = 3, extension = 'npy') =>
  recipesOf(imageOf(data, width, data.length / channels / width, { channels }), scratch(`${files++}.${extension}`));
const fixture = (name: string, ...steps) => ({ source: { path: `test/fixtures/colour/${name}` }, steps });
const load = (path: string) => evaluate({ source: { path } });
const TRUTH = Object.entries(JSON.parse(readFileSync('test/fixtures/colour/truth.json', 'utf8'))).map(
  ([name, text]) => [name, text.split(' ').map(Number)],
);

const clamp = (value) => Math.min(Math.max(value, 0), 1);
const srgb = (light) => (light <= 0.0031308 ? 12.92 * light : 1.055 * clamp(light) ** (1 / 2.4) - 0.055);
const product = (rows, colour) => rows.map((row) => row.reduce((sum, gain, c) => sum + gain * colour[c], 0));
const inThrees = (values) => Array.from({ length: values.length / 3 }, (_, i) => [...values.slice(3 * i, 3 * i + 3)]);

function shoulder(colour) {
  const peak = Math.max(...colour);
  if (peak <= 0.76) return colour;
  const bent = 1 - 0.24 ** 2 / (peak + 1 - 2 * 0.76);
  const kept = 1 / (0.15 * (peak - bent) + 1);
  return colour.map((value) => ((value * bent) / peak) * kept + bent * (1 - kept));
}
const CURVES = {
  clip: (colour) => colour,
  shoulder,
  reinhard: (colour) => colour.map((value) => value / (1 + value)),
  neutral(colour) {
    const least = Math.min(...colour);
    return shoulder(colour.map((value) => value - (least <= 0.08 ? least - least ** 2 / 0.16 : 0.04)));
  },
  aces(colour) {
    const into = inThrees([0.59719, 0.35458, 0.04823, 0.076, 0.90834, 0.01566, 0.0284, 0.13383, 0.83777]);
    const back = inThrees([1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602]);
    const fit = (x) => (x * x + 0.0245786 * x - 0.000090537) / (0.983729 * x * x + 0.432951 * x + 0.238081);
    return product(back, product(into, colour).map(fit));
  },
};

const random = seeded(3);
const LIGHT = Float32Array.from({ length: 3 * 800 * 2 }, () => 2 ** (16 * random() - 12));

/** Linear light of sRGB's primaries, with 1 at 203 nits, by ffmpeg's zscale. */
function byZscale(path: string, format: string, input: string) {
  const filter = `zscale=${input}:pin=bt2020:t=linear:p=bt709:m=gbr:r=full:npl=203:agamma=0,format=gbrpf32le`;
  const source = ['-f', 'rawvideo', '-pix_fmt', format, '-s', '64x4', '-i', path];
  const bytes = execFileSync('ffmpeg', ['-v', 'error', ...source, '-vf', filter, '-f', 'rawvideo', '-']);
  const planes = new Float32Array(new Uint8Array(bytes).buffer);
  return Array.from({ length: 3 * 256 }, (_, i) => planes[[2, 0, 1][i % 3] * 256 + Math.floor(i / 3)]);
}

onEachBackend('light in a pane', (backend) => {
  const { ask } = openWorkbench({ backend });
  const viewport = { width: 800, height: 16, left: 0, top: 0, scaleX: 1, scaleY: 1 };
  const frameOf = (recipe, display = {}, view = {}) =>
    ask('render', { recipe, display, viewport: { ...viewport, ...view } });
  const draw = async (...args) => [...(await frameOf(...args)).pixels].filter((_, i) => i % 4 < 3);

  test.each(TONES)('and in the tone step follows the curve %s', async (tone) => {
    const recipe = await saved(LIGHT, 800, 3, 'exr');
    const exposed = inThrees(LIGHT).map((colour) => colour.map((value) => value * 2 ** 0.5));
    const expected = exposed.flatMap(CURVES[tone]).map((value) => srgb(clamp(value)));
    expect(
      worstError(
        await draw(recipe(), { tone, exposure: 0.5 }),
        expected.map((value) => 255 * value),
      ),
    ).toBeLessThan(0.54);
    const written = await readSamples(await evaluate(recipe({ op: 'tone', tone, exposure: 0.5 }), { backend }));
    expect(
      worstError(
        written,
        expected.map((value) => 65535 * value),
      ),
    ).toBeLessThan(0.7);
  });

  test('shows stored values for one channel, for a plane and when unmanaged, and averages stored values', async () => {
    const recipe = await saved(Float32Array.of(0.2, 0.2, 0.2, 0.6, 0.6, 0.6), 2, 3, 'exr');
    const stored = [51, 51, 51, 153, 153, 153];
    expect(await draw(recipe())).toEqual([124, 124, 124, 203, 203, 203]);
    expect(await draw(recipe(), { channel: 'g' })).toEqual(stored);
    expect(await draw(recipe(), { managed: false })).toEqual(stored);
    expect(await draw(recipe({ op: 'plane', name: 'g' }))).toEqual(stored);
    expect(await draw(recipe(), {}, { scaleX: 0.5 })).toEqual([170, 170, 170]);
  });

  test('adds premultiplied light to the checkerboard, and still flags NaN', async () => {
    const pixels = Float32Array.of(0.25, 0, 0, 0.5, 0, 0.3, 0, 0, 0, 0, 0, 0, NaN, 0, 0, 1);
    const grey = ((0x78 / 255 + 0.055) / 1.055) ** 2.4;
    const light = [0.25 + grey / 2, grey / 2, grey / 2, grey, 0.3 + grey, grey, grey, grey, grey];
    const expected = [...light.map((value) => Math.round(255 * srgb(value))), 255, 0, 255];
    expect(await draw((await saved(pixels, 4, 4, 'exr'))())).toEqual(expected);
  });

  test('leaves sRGB and BT.709 codes exact', async () => {
    const data = noise('u8', 3 * 256);
    const recipe = await saved(data, 256);
    for (const transfer of ['srgb', 'bt709']) {
      expect(await draw(recipe({ op: 'assume', transfer, primaries: 'srgb' }))).toEqual([...data]);
    }
    expect([...(await readSamples(await evaluate(recipe({ op: 'tone' }))))]).toEqual([...data]);
  });

  test.each(TRUTH)('and in the tone step agrees with Little CMS on %s', async (name, expected) => {
    // A JPEG's RGB is rounded before the reference sees it, and that shows where a colour leaves the gamut.
    const steps = name === 'adobe-rgb.jpg' ? [{ op: 'rgb' }] : [];
    const shown = await draw(fixture(name, ...steps));
    expect(worstError(shown, expected)).toBeLessThan(2);
    const toned = await readSamples(await evaluate(fixture(name, ...steps, { op: 'tone' }), { backend }));
    expect(worstError(toned, toned.length === 64 ? shown.filter((_, i) => i % 3 === 0) : shown)).toBeLessThanOrEqual(1);
  });

  test('shows inks that have no profile by what each takes away', async () => {
    const inks = await readSamples(await load('test/fixtures/colour/no-profile.tif'));
    const expected = [...inks].flatMap((ink, i) => (i % 4 < 3 ? ((255 - ink) * (255 - inks[i | 3])) / 255 : []));
    expect(worstError(await draw(fixture('no-profile.tif')), expected)).toBeLessThan(0.6);
  });

  test('says so if a profile cannot be used, and shows the picture all the same', async () => {
    const bytes = readFileSync('test/fixtures/colour/press.jpg');
    writeFileSync(scratch('broken.jpg'), bytes.toString('latin1').replaceAll('mft2', 'junk'), 'latin1');
    const { image, pixels } = await frameOf({ source: { path: scratch('broken.jpg') } });
    expect([image.notes.at(-1).text, pixels[0]]).toEqual([expect.stringMatching(/Test press cannot be applied/), 255]);
  });

  test("shows PQ Y'CbCr as zscale converts it, with the matrix and primaries that PQ implies", async () => {
    const codes = Uint16Array.from({ length: 3 * 256 }, (_, i) =>
      i < 256 ? 200 + 400 * random() : 480 + 64 * random(),
    );
    const path = scratch('pq.yuv');
    writeFileSync(path, codes);
    const light = byZscale(path, 'yuv444p10le', 'tin=smpte2084:min=bt2020nc:rin=limited');
    const recipe = { source: { path, raw: 'yuv444p10le:64x4' }, steps: [{ op: 'assume', transfer: 'pq' }] };
    expect(
      worstError(
        await draw(recipe, { tone: 'clip' }),
        light.map((value) => 255 * srgb(clamp(value))),
      ),
    ).toBeLessThan(0.7);
  });

  test("shows HLG as BT.2100's display of 1000 nits does", async () => {
    const signal = Float32Array.from({ length: 300 }, () => random());
    const scene = (x) => (x <= 0.5 ? (x * x) / 3 : (Math.exp((x - 0.55991073) / 0.17883277) + 0.28466892) / 12);
    // From BT.2087.
    const toBt709 = inThrees([1.6605, -0.5876, -0.0728, -0.1246, 1.1329, -0.0083, -0.0182, -0.1006, 1.1187]);
    const expected = inThrees(signal.map(scene)).flatMap((colour) => {
      const gain = (1000 / 203) * product([[0.2627, 0.678, 0.0593]], colour)[0] ** 0.2;
      return shoulder(product(toBt709, colour).map((value) => Math.max(gain * value, 0)));
    });
    const shown = await draw((await saved(signal, 100))({ op: 'assume', transfer: 'hlg' }));
    expect(
      worstError(
        shown,
        expected.map((value) => 255 * srgb(value)),
      ),
    ).toBeLessThan(0.8);
  });
});

describe('PQ and HLG', () => {
  // BT.2408's table of signal levels.
  test.each([
    ['pq', 0.5807, 203],
    ['pq', 0.7518, 1000],
    ['pq', 1, 10000],
    ['hlg', 0.75, 203],
    ['hlg', 1, 1000],
  ])('%s at %d is %i nits', async (transfer, signal, nits) => {
    const recipe = await saved(new Float32Array(3).fill(signal), 1);
    const coded = [
      { op: 'assume', transfer },
      { op: 'ycbcr', matrix: 'bt2020', subsampling: '444', depth: 16 },
    ];
    for (const steps of [coded.slice(0, 1), coded]) {
      const image = await evaluate(recipe(...steps));
      const { channels } = await openWorkbench({ backend: 'cpu' }).ask('probe', {
        recipe: recipe(...steps),
        at: { x: 0, y: 0 },
      });
      expect(nitsOf(image, channels) / nits).toBeCloseTo(1, 2);
    }
  });

  test.each([
    ['pq', 0.5807, 10000 / 203],
    ['hlg', 0.75, (1000 / 203) ** (1 / 1.2)],
  ])('the transfer step takes %s codes to floats whose white is 1, and back', async (curve, white, peak) => {
    const codes = Uint16Array.of(0, 65535 * white, 65535, 999, 20000, 50000);
    const recipe = await saved(codes, 2);
    const decode = { op: 'transfer', curve };
    const light = await readSamples(await evaluate(recipe(decode)));
    expect(worstError(light.slice(0, 3), [0, 1, peak])).toBeLessThan(0.002);
    const back = await readSamples(await evaluate(recipe(decode, { ...decode, direction: 'encode' })));
    expect(
      worstError(
        back.map((value) => 65535 * value),
        codes,
      ),
    ).toBeLessThan(0.1);
  });
});

test.each([
  ['a render', (value) => (value > 0.9 ? 30 * value : value), 'linear'],
  ['a picture that overshoots', (value) => 1.2 * value - 0.1, 'srgb'],
  ['codes on black', (value) => (value > 0.7 ? 255 * value : 0), 'srgb'],
  ['a normalised input', (value) => 4.7 * value - 2.1, 'srgb'],
])('floats that look like %s are guessed to be what they are', async (_, sampleOf, transfer) => {
  const recipe = await saved(
    new Float32Array(3 * 64 * 50).map(() => sampleOf(random())),
    64,
  );
  expect((await evaluate(recipe())).meaning).toMatchObject({ transfer, origins: { transfer: 'guess' } });
});

test('inks and wide-gamut light are saved to PNG as a pane shows them', async () => {
  const expected = Object.fromEntries(TRUTH)['press.tif'];
  await save(await load('test/fixtures/colour/press.tif'), scratch('inks.png'));
  expect(worstError(await readSamples(await load(scratch('inks.png'))), expected)).toBeLessThan(2);

  const wide = (await saved(Float32Array.of(0.5, 0.3, 0.2), 1, 3, 'exr'))({ op: 'assume', primaries: 'bt2020' });
  await save(await evaluate(wide), scratch('wide.png'));
  const light = [0.6394, 0.2759, 0.1845];
  expect(
    worstError(
      await readSamples(await load(scratch('wide.png'))),
      light.map((value) => 65535 * srgb(value)),
    ),
  ).toBeLessThan(8);
});

test('PQ video stays PQ in PNG, with the primaries that it implies, and becomes sRGB where that cannot be said', async () => {
  const recipe = await saved(noise('u16', 3 * 16), 4);
  const video = await evaluate(recipe({ op: 'ycbcr', matrix: 'bt2020' }, { op: 'assume', transfer: 'pq' }));
  await save(video, scratch('pq.png'));
  expect((await load(scratch('pq.png'))).file.colourTags.CICP).toBe('9/16/0/1');
  await save(video, scratch('pq.ppm'));
  const [direct, later] = [await load(scratch('pq.ppm')), await toSrgb(video)];
  expect(await readSamples(direct)).toEqual(await readSamples(later));
});
