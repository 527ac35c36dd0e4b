import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { withEvaluator } from '../../app/engine/evaluator.ts';
import { assume, compare, labels, open, readSamples, save, statistics, takePlane } from '../../app/index.ts';
import { Sources } from '../../app/sources/index.ts';
import { ffmpeg, hasFfmpeg } from '../formats/support.ts';
import { corpus, hasCorpus, scratchFolder } from '../support/files.ts';
import { circle, drawn, fixture } from './support.ts';

const scratch = scratchFolder();
const guessOf = ({ meaning }) => [meaning.kind, meaning.origins.kind, meaning.invalid];
const isPicture = ({ meaning }) => meaning.kind === 'colour';

async function savedAs(name, image) {
  mkdirSync(dirname(scratch(name)), { recursive: true });
  await save(image, scratch(name));
  return open(scratch(name));
}

test.each([
  ['range-camera.png', 'scalar', 'guess', 0],
  ['ids.png', 'labels', 'guess', 255],
  ['voc.png', 'labels', 'guess', undefined],
  ['swirl.flo', 'vectors', 'file', 1e10],
  ['notch.png', 'distance', 'guess', undefined],
  ['notch-msdf.png', 'distance', 'name', undefined],
  ['opencv-exact.npy', 'distance', 'guess', undefined],
])('%s is recognised', async (name, ...guess) => {
  expect(guessOf(await open(fixture(name)))).toEqual(guess);
});

const disc = circle(40, 30, 20);
const wavy = (x, y) => 0.5 + 0.3 * Math.sin(x / 7 + y / 11) * Math.cos((x * y) / 300);
const picture = (Samples, white) => drawn(Samples, 80, 60, (x, y) => white * wavy(x, y));
const patches = (Samples, inside) => drawn(Samples, 80, 60, (x, y) => (disc(x, y) > 0 ? inside : 0));

test.each([
  ['depth/000012.png', () => picture(Uint16Array, 65535), 'scalar', 'name'],
  ['disp0.pfm', () => picture(Float32Array, 1), 'scalar', 'name'],
  ['twelve.png', () => picture(Uint16Array, 4095), 'scalar', 'guess'],
  ['metres.npy', () => picture(Float32Array, 80), 'scalar', 'guess'],
  ['aachen_gtFine_instanceIds.png', () => patches(Uint16Array, 26001), 'labels', 'name'],
  ['argmax.npy', () => patches(Float64Array, 12), 'labels', 'guess'],
  ['ones.png', () => patches(Uint8Array, 1), 'mask', 'guess'],
  ['cat_mask.png', () => patches(Uint8Array, 255), 'mask', 'name'],
  ['flow.tif', () => drawn(Float32Array, 20, 20, (x, y) => [x, -y]), 'vectors', 'name'],
])('%s is recognised, and its header does not say otherwise', async (name, make, kind, origin) => {
  const { meaning } = await savedAs(name, make());
  expect([meaning.kind, meaning.origins.kind]).toEqual([kind, origin]);
  const sources = new Sources();
  const described = (await sources.describe({ path: scratch(name) })).meaning;
  await sources.close();
  const unguessed = await withEvaluator(
    { backend: 'cpu', guessesKinds: false },
    async (evaluator) => (await evaluator.evaluate({ source: { path: scratch(name) }, steps: [] })).meaning,
  );
  expect(unguessed.kind).toBe('colour');
  expect(described.kind).toBe(origin === 'name' && kind !== 'labels' && kind !== 'mask' ? kind : 'colour');
});

test.each([
  ['label.png', () => picture(Uint8Array, 255)],
  ['depth-of-field.png', () => picture(Uint16Array, 65535)],
  ['bit_depth_16.png', () => picture(Uint16Array, 65535)],
  ['depth/photo.png', () => picture(Uint16Array, 65535)],
  ['dark.png', () => picture(Uint8Array, 20)],
  ['floats.npy', () => picture(Float32Array, 1)],
  ['shape.png', () => patches(Uint8Array, 255)],
  ['sdf-input.png', () => patches(Uint8Array, 255)],
  ['antialiased.png', () => drawn(Uint8Array, 80, 60, (x, y) => 127.5 + 255 * disc(x, y))],
  ['soft-mask.png', () => drawn(Uint8Array, 80, 60, (x, y) => 255 / (1 + Math.exp(-disc(x, y) / 3)))],
  ['ramp.png', () => drawn(Uint8Array, 80, 60, (x, y) => 2 * x + y)],
  ['steps.png', () => drawn(Uint8Array, 400, 60, (x) => Math.floor(x / 10))],
  ['black.png', () => patches(Uint16Array, 0)],
  ['dot.png', () => drawn(Uint8Array, 1, 1, () => 3)],
])('%s stays a picture', async (name, make) => {
  expect((await savedAs(name, make())).meaning.kind).toBe('colour');
});

test.skipIf(!hasFfmpeg)('grey video stays a picture', async () => {
  for (const [source, format] of [
    ['testsrc2', 'gray'],
    ['smptebars', 'gray16le'],
    ['mandelbrot', 'gray10le'],
  ]) {
    ffmpeg([
      '-f',
      'lavfi',
      '-i',
      `${source}=s=320x240`,
      '-frames:v',
      '1',
      '-pix_fmt',
      format,
      '-strict',
      '-1',
      scratch('clip.y4m'),
    ]);
    expect(isPicture(await open(scratch('clip.y4m')))).toBe(true);
  }
});

test.skipIf(!hasCorpus)(
  'no picture of the corpus is taken for data, in colour or as grey',
  async () => {
    const taken = [];
    let count = 0;
    for (const name of readdirSync(corpus(), { recursive: true })) {
      const image = await open(join(corpus(), name)).catch(() => undefined);
      if (!image || image.meaning.model === 'data' || image.width * image.height > 5e5) continue;
      count++;
      const grey =
        image.planes[0].type === 'u8' && (await savedAs('grey.pgm', await takePlane(image, { name: 'luma' })));
      taken.push(
        ...[image, grey].flatMap((each, i) => (each && !isPicture(each) ? `${name} ${i} ${each.meaning.kind}` : [])),
      );
    }
    expect(count).toBeGreaterThan(200);
    // Floats up to 255, and 16 bits of which few are used: as pictures they are all white or all black.
    expect(taken.filter((each) => !/(hopper.*pfm|int16.tif|seq-1c-16b.*) 0 scalar$/.test(each))).toEqual([]);
  },
  60_000,
);

test('a guess changes no file that is written, and no verdict', async () => {
  const outcome = (work) => work.catch(({ code }) => code);
  const results = async (image, other) => {
    const all = [];
    for (const extension of ['png', 'tif', 'exr', 'pfm', 'pgm', 'npy']) {
      const path = scratch(`out.${extension}`);
      all.push(await outcome(save(image, path).then((notes) => [notes, readFileSync(path)])));
    }
    const { passed, reasons, pixels } = await compare(image, other, { tolerance: { perceptual: 0.1 } });
    return [all, passed, reasons, pixels, await statistics(image)];
  };
  for (const [extension, Samples, white] of [
    ['pfm', Float32Array, 1],
    ['npy', Float32Array, 1],
    ['png', Uint16Array, 65535],
  ]) {
    const other = picture(Samples, 0.9 * white);
    const plain = await savedAs(`plain.${extension}`, picture(Samples, white));
    for (const name of ['depth', 'sdf']) {
      copyFileSync(scratch(`plain.${extension}`), scratch(`${name}.${extension}`));
      const named = await open(scratch(`${name}.${extension}`));
      expect([isPicture(plain), isPicture(named)]).toEqual([true, false]);
      expect(await results(named, other)).toEqual(await results(plain, other));
      const [ours, theirs] = await Promise.all([named, plain].map((image) => takePlane(image, { name: '0' })));
      expect(await results(ours, other)).toEqual(await results(theirs, other));
    }
  }
});

test('the user has the last word on the kind and the invalid value', async () => {
  const depth = await open(fixture('range-camera.png'));
  expect(guessOf(await assume(depth, { kind: 'colour' }))).toEqual(['colour', 'user', undefined]);
  expect((await assume(depth, { invalid: 'none' })).meaning.invalid).toBeUndefined();
  await expect(assume(depth, { kind: 'vectors' })).rejects.toMatchObject({ code: 'unsuitable-image' });
  const valid = (await readSamples(depth)).filter((value) => value !== 40000);
  expect(await statistics(await assume(depth, { invalid: 40000 }), { validOnly: true })).toMatchObject([
    {
      invalid: 1,
      nan: 0,
      max: Math.max(...valid),
      mean: expect.closeTo(valid.reduce((a, b) => a + b) / valid.length, 6),
    },
  ]);
});

test("a palette's labels have their ids", async () => {
  const [ids, coloured] = [await labels(await open(fixture('ids.png'))), await labels(await open(fixture('voc.png')))];
  expect(ids.map(({ id }) => id)).toEqual([0, 3, 15, 255]);
  expect(ids[2].pixels).toBe(15 * 28);
  expect(coloured).toMatchObject(ids);
  expect(coloured[2].colour).toEqual([192, 128, 128]);
});

test('a .flo is read and written as OpenCV has it', async () => {
  const flow = await open(fixture('swirl.flo'));
  expect([flow.width, flow.height, ...(await readSamples(flow)).slice(-2)]).toEqual([16, 12, -5, 7]);
  await save(await savedAs('swirl.npy', flow), scratch('again.flo'));
  const bytes = readFileSync(fixture('swirl.flo'));
  expect(readFileSync(scratch('again.flo'))).toEqual(bytes);
  writeFileSync(scratch('cut.flo'), bytes.subarray(0, -1));
  await expect(open(scratch('cut.flo'))).rejects.toMatchObject({ code: 'damaged-file' });
  await expect(save(picture(Float32Array, 1), scratch('one.flo'))).rejects.toMatchObject({ code: 'unfit-format' });
});
