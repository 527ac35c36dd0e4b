import { copyFileSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { open, readSamples, resize, save, toYcbcr } from '../../app/index.ts';
import { hasCuda, onEachBackend } from '../support/backends.ts';
import { planescope } from '../support/cli.ts';
import { corpus, hasCorpus, scratchFolder } from '../support/files.ts';
import { imageOf, noise } from '../support/images.ts';

const scratch = scratchFolder();
const run = (line: string) => planescope(line.split(' '), { cwd: scratch() });
const samplesIn = async (name: string) => readSamples(await open(scratch(name)));

const picture = imageOf(noise('u8', 21 * 13 * 3), 21, 13, { channels: 3 });
await save(picture, scratch('picture.png'));
await save(imageOf(Float32Array.of(0, 0, 0.9, 0.9), 4, 1), scratch('faint.npy'));
await save(imageOf(Uint8Array.of(16, 16, 17, 16), 2, 2), scratch('texels.png'));

onEachBackend('the command line', (backend) => {
  const verb = (line: string) => run(`${line} --backend ${backend} --json`);

  test('info gives the size, planes, backend and timings', () => {
    const number = expect.any(Number);
    expect(verb('info picture.png').json).toMatchObject({
      width: 21,
      height: 13,
      frames: 1,
      planes: [{ type: 'u8', channels: 3, width: 21, height: 13 }],
      backend,
      timings: { readMs: number, computeMs: number, writeMs: number },
    });
  });

  test('convert keeps every sample, or takes a plane, or runs steps', async () => {
    const samples = await readSamples(picture);
    verb('convert picture.png -o copy.npy');
    verb('convert copy.npy -o green.png --plane g');
    verb('convert copy.npy -o corner.npy --steps [{"op":"crop","rect":{"x":0,"y":0,"width":2,"height":1}}]');
    expect(await samplesIn('copy.npy')).toEqual(samples);
    expect(await samplesIn('green.png')).toEqual(await readSamples(picture, 'g'));
    expect(await samplesIn('corner.npy')).toEqual(samples.subarray(0, 6));
  });

  test("planes writes the library's y, cb and cr", async () => {
    verb(`planes picture.png -o new/${backend} --as npy --matrix bt709 --range full --subsampling 4:2:2`);
    const expected = await toYcbcr(picture, { matrix: 'bt709', range: 'full', subsampling: '422' });
    expect(readdirSync(scratch('new', backend)).sort()).toEqual(['cb.npy', 'cr.npy', 'y.npy']);
    for (const name of ['y', 'cb', 'cr'])
      expect(await samplesIn(`new/${backend}/${name}.npy`)).toEqual(await readSamples(expected, name));
  });

  test('convert passes --match on to the colour conversion that it makes', async () => {
    verb('convert picture.png -o matched.npy --plane y --match npp');
    const [matched, exact] = await Promise.all(
      ['npp', undefined].map(async (match) => readSamples(await toYcbcr(picture, { match }), 'y')),
    );
    expect(await samplesIn('matched.npy')).toEqual(matched);
    expect(matched).not.toEqual(exact);
  });

  test('convert takes the matrix of the video that it writes', async () => {
    verb('convert picture.png -o video.yuv --to nv12,pitch=32 --matrix bt709');
    const video = await open(scratch('video.yuv'), { raw: 'nv12:21x13,pitch=32' });
    expect(await readSamples(video, 'cr')).toEqual(
      await readSamples(await toYcbcr(picture, { matrix: 'bt709' }), 'cr'),
    );
  });

  test('compare takes a BGR array against an RGB picture', () => {
    verb('convert picture.png -o bgr.npy --assume-order bgr --to rgb24');
    expect(['', ' --assume-order bgr'].map((flag) => verb(`compare bgr.npy picture.png${flag}`).status)).toEqual([
      1, 0,
    ]);
  });

  test("resize gives the library's bytes", async () => {
    const { json } = verb('resize picture.png -o resized.png --factor 1.5,0.7 --shift -0.25,1 --filter cubic --fill 7');
    const expected = await resize(picture, {
      factor: [1.5, 0.7],
      shift: [-0.25, 1],
      filter: 'cubic',
      fill: 7,
      backend,
    });
    expect(json).toMatchObject({ width: 32, height: 9 });
    expect(await samplesIn('resized.png')).toEqual(await readSamples(expected));
  });

  test('texture turns a 16 into 16.25, unless it adds the half texel', async () => {
    verb('texture texels.png -o blurred.npy');
    verb('texture texels.png -o centred.npy --centre');
    expect([(await samplesIn('blurred.npy'))[3], (await samplesIn('centred.npy'))[3]]).toEqual([16.25, 16]);
  });

  test('sdf reports its threshold, and writes the nearest sites', async () => {
    expect(verb('sdf faint.npy -o field.npy --voronoi sites.npy').json.threshold).toBeCloseTo(0.45, 6);
    expect([...(await samplesIn('field.npy'))]).toEqual([-1.5, -0.5, 0.5, 1.5]);
    expect([...(await samplesIn('sites.npy'))]).toEqual([2, 0, 2, 0, 1, 0, 1, 0]);
  });

  test('rank-filters puts the uncentred texture last at zero shift', () => {
    expect(verb('rank-filters picture.png --shift 0').json.filters.at(-1).name).toBe('tex2D');
  });
});

test.skipIf(!hasCorpus)('a JPEG resizes to a PNG, and at factor 1 is its own conversion', async () => {
  copyFileSync(corpus('jpeg/testorig.jpg'), scratch('photo.jpg'));
  expect([run('resize photo.jpg -o same.png').status, run('convert photo.jpg -o photo.png').status]).toEqual([0, 0]);
  expect(await samplesIn('same.png')).toEqual(await samplesIn('photo.png'));
});

describe('bad input', () => {
  test.each([
    ['info missing.png', /missing\.png/],
    ['resize picture.png', /--output/],
    ['resize picture.png -o out.png --factor 0', /--factor 0/],
    ['resize picture.png -o out.png --factor -2', /--factor -2/],
    ['resize picture.png -o out.png --factor NaN', /--factor NaN/],
    ['resize picture.png -o out.png --factor 1,2,3', /--factor 1,2,3/],
    ['resize picture.png -o out.png --factor 9000', /past the limit/],
    ['resize picture.png -o out.png --shift 1e30', /--shift 1e30/],
    ['resize picture.png -o out.png --size 0x4', /--size 0x4/],
    ['resize picture.png -o out.png --filter bicubic', /--filter bicubic.*catmull-rom/],
    ['resize picture.png -o out.png --src-roi 20,0,5,5', /source ROI/],
    ['resize picture.png -o out.png --factr 2', /--factr/],
    ['resize picture.png -o out.png --frame 3', /frame/],
    ['resize picture.png -o absent/out.png', /absent/],
    ['convert picture.png -o out.png --plane q', /no channel q/],
    ['convert picture.png -o out.png --steps {', /--steps/],
    ['convert picture.png -o out.png --matrix bt709', /--matrix needs/],
    ['convert faint.npy -o out.png', /out\.png.*--to/],
    ['sdf faint.npy -o out.png --spread 4 --threshold 1', /Try --threshold 0\.45$/m],
    ['sdf faint.npy -o out.png --threshold high', /--threshold high/],
  ])('%s exits 2 with one sentence', (line, message) => {
    const { status, stderr } = run(line);
    expect([status, stderr.trimEnd().split('\n').length, existsSync(scratch('out.png'))]).toEqual([2, 1, false]);
    expect(stderr).toMatch(message);
  });

  test.skipIf(hasCuda)('--backend cuda without a GPU is an error', () => {
    expect(run('info picture.png --backend cuda')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/CUDA is not available/),
    });
  });

  test('an output never replaces its input unasked, under any name', () => {
    copyFileSync(scratch('picture.png'), scratch('own.png'));
    symlinkSync('own.png', scratch('link.png'));
    expect(['./own.png', 'link.png'].map((name) => run(`resize own.png -o ${name} --factor 2`).status)).toEqual([2, 2]);
    expect(readFileSync(scratch('own.png'))).toEqual(readFileSync(scratch('picture.png')));
    expect(run('resize own.png -o own.png --factor 2 --overwrite-input --json').json.width).toBe(42);
  });
});
