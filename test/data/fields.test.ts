import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assume, check, examineField, open, readSamples, save, shadeField, signedDistance } from '../../app/index.ts';
import { withCompute } from '../../app/runtime/compute.ts';
import { readPlane } from '../../app/runtime/planes.ts';
import { planescope } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { imageOf, noise, worstError } from '../support/images.ts';
import { anySeed, between, forAll } from '../support/properties.ts';
import { circle, drawn, fixture } from './support.ts';

const scratch = scratchFolder();
const disc = circle(47.3, 40.6, 25);
const figuresOf = async (image, options?) => (await examineField(image, options)).field;

/** Marching squares, with the corners of a saddle joined as the bilinear value at its middle point says. */
function segmentsOf(values, width, height) {
  const segments = [];
  for (let y = 0; y + 1 < height; y++) {
    for (let x = 0; x + 1 < width; x++) {
      const corners = [
        [x, y],
        [x + 1, y],
        [x + 1, y + 1],
        [x, y + 1],
      ];
      const v = corners.map(([cx, cy]) => values[cy * width + cx]);
      const points = corners.flatMap((from, i) => {
        const [to, next] = [corners[(i + 1) % 4], v[(i + 1) % 4]];
        return v[i] >= 0 === next >= 0 ? [] : [from.map((at, axis) => at + ((to[axis] - at) * v[i]) / (v[i] - next))];
      });
      const saddle = (v[0] * v[2] - v[1] * v[3]) / (v[0] + v[2] - v[1] - v[3]);
      if (points.length === 4 && saddle >= 0 !== v[0] >= 0) points.push(points.shift());
      for (let i = 0; i < points.length; i += 2) segments.push([points[i], points[i + 1]]);
    }
  }
  return segments;
}

function toSegment(x, y, [[ax, ay], [bx, by]]) {
  const along = Math.min(
    Math.max(((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2) || 0, 0),
    1,
  );
  return Math.hypot(x - ax - along * (bx - ax), y - ay - along * (by - ay));
}

test('the distance to a contour is the least to any of its segments', () =>
  forAll(
    40,
    { width: between(2, 90), height: between(2, 60), seed: anySeed, sunk: fc.constantFrom(0, 0.9, 0.995) },
    async ({ width, height, seed, sunk }) => {
      if (sunk === 0) [width, height] = [Math.min(width, 20), Math.min(height, 20)];
      const values = noise('f32', width * height, seed).map((value) => value - sunk);
      const segments = segmentsOf(values, width, height);
      const expected = values.map(
        (value, i) =>
          (value >= 0 ? 1 : -1) *
          segments.reduce(
            (least, each) => Math.min(least, toSegment(i % width, Math.floor(i / width), each)),
            Infinity,
          ),
      );
      const [plane] = imageOf(values, width, height).planes;
      const actual = await withCompute('cpu', async (compute) => {
        const [target, beyond] = [compute.plane(plane), compute.plane({ ...plane, type: 'u8' })];
        await compute.run('contourDistance', {
          field: { channels: [{ ...plane, index: 0 }], edge: 0 },
          target,
          beyond,
        });
        return readPlane(compute, target);
      });
      expect(worstError(actual, expected)).toBeLessThan(1e-5);
    },
  ));

const held = (value, most) => Math.min(Math.max(value, -most), most);

test.each([
  ['pixels', Float32Array, (d) => d, { edge: 0, sign: 'inside', scale: 1, spread: null }, 0.03],
  ['pixels, negative inside', Float64Array, (d) => -d, { edge: 0, sign: 'outside', scale: 1, spread: null }, 0.03],
  ['shares of the width', Float32Array, (d) => d / 96, { edge: 0, sign: 'inside', scale: 1 / 96, spread: null }, 0.03],
  ['truncated', Float32Array, (d) => -held(d, 5), { edge: 0, sign: 'outside', scale: 1, spread: 5 }, 0.03],
  ['0 to 1', Float32Array, (d) => 0.5 + held(d, 6) / 12, { edge: 0.5, sign: 'inside', scale: 1 / 12, spread: 6 }, 0.03],
  [
    '8 bits',
    Uint8Array,
    (d) => 127.5 + (127.5 * d) / 8,
    { edge: 127.5, sign: 'inside', scale: 127.5 / 8, spread: 8 },
    0.09,
  ],
  [
    '8 bits, narrow',
    Uint8Array,
    (d) => 127.5 - (127.5 * d) / 1.5,
    { edge: 127.5, sign: 'outside', scale: 85, spread: 1.5 },
    0.03,
  ],
  [
    '16 bits',
    Uint16Array,
    (d) => Math.round(32767.5 + held(d, 16) * 2047.9),
    { edge: 32767.5, sign: 'inside', scale: 2048, spread: 16 },
    0.03,
  ],
])('the convention of a true field is found, and no error: %s', async (_, Samples, store, truth, most) => {
  const found = await figuresOf(drawn(Samples, 96, 80, (x, y) => store(disc(x, y))));
  expect(found).toMatchObject({ edge: truth.edge, sign: truth.sign });
  expect(found.scale / truth.scale).toBeCloseTo(1, 1.7);
  if (truth.spread === null) expect(found.spread).toBeNull();
  else expect(found.spread / truth.spread).toBeCloseTo(1, 1.7);
  expect(Math.abs(found.offset)).toBeLessThan(0.02);
  expect(found.maxError).toBeLessThan(most);
});

test('a fault is found where it is, and leaves the scale alone', async () => {
  const faulty = drawn(
    Float32Array,
    96,
    80,
    (x, y) => 3 * (disc(x, y) - (x === 90 && y === 7 ? 2 : 0) - (y > 72 ? 1 : 0)),
  );
  const errors = await examineField(faulty);
  expect(errors.field).toMatchObject({
    scale: expect.closeTo(3, 2),
    maxError: expect.closeTo(2, 1),
    worst: { x: 90, y: 7 },
  });
  expect((await readSamples(errors))[78 * 96]).toBeCloseTo(-1, 1);
  const exact = await readSamples(await examineField(faulty, { show: 'exact' }));
  expect(
    worstError(
      exact,
      exact.map((_, i) => 3 * disc(i % 96, Math.floor(i / 96))),
    ),
  ).toBeLessThan(0.1);
  expect((await readSamples(await examineField(faulty, { show: 'gradient' })))[10 * 96 + 10]).toBeCloseTo(1, 2);
});

test('a field whose nearest edge lies outside the picture is not blamed for it', async () => {
  const found = await figuresOf(drawn(Float32Array, 60, 40, (x, y) => 0.6 * (x - 30.2) + 0.8 * (y - 20)));
  expect(found.maxError).toBeLessThan(1e-4);
  expect(found.judgedPixels).toBeLessThan(60 * 40);
});

test('an edge value and a scale can be given, and a field with no edge says so', async () => {
  const image = drawn(Uint8Array, 96, 80, (x, y) => 191 + 16 * disc(x, y));
  const found = await figuresOf(await assume(image, { edge: 191 }), { scale: 16 });
  expect(found).toMatchObject({ edge: 191, scale: 16, spread: 4 });
  expect(found.maxError).toBeLessThan(0.09);
  await expect(examineField(drawn(Uint8Array, 9, 9, (x) => x + 1))).rejects.toMatchObject({
    code: 'empty-side',
    remedies: [{ settings: { edge: 5 } }],
  });
  const inAlpha = drawn(Uint8Array, 96, 80, (x, y) => [255, 255, 255, 127.5 + 16 * disc(x, y)]);
  await expect(examineField(inAlpha)).rejects.toMatchObject({ remedies: [{ settings: { plane: 'a' } }] });
  expect((await figuresOf(inAlpha, { plane: 'a' })).maxError).toBeLessThan(0.09);
});

test('a field that is 0 on one side is measured on the other', async () => {
  const mask = drawn(Uint8Array, 96, 80, (x, y) => Number(disc(x, y) > 0));
  const signed = await readSamples(await signedDistance(mask));
  const found = await figuresOf(
    imageOf(
      signed.map((d) => (d > 0 ? d + 0.5 : 0)),
      96,
      80,
    ),
  );
  expect(found).toMatchObject({ edge: 0.5, sign: 'inside', scale: 1, spread: null });
  expect(found.maxError).toBeLessThan(0.4);
});

test("OpenCV's and msdfgen's fields have the conventions that they were made with", async () => {
  const of = async (name) => figuresOf(await open(fixture(name)));
  expect(await of('opencv-exact.npy')).toMatchObject({
    sign: 'outside',
    scale: 1,
    offset: expect.closeTo(0.5, 1),
    meanError: expect.closeTo(0.5, 1),
  });
  expect((await of('opencv-city-block.npy')).maxError).toBeGreaterThan(5);
  for (const name of ['notch.png', 'notch-msdf.png'])
    expect(await of(name)).toMatchObject({
      edge: 127.5,
      sign: 'inside',
      spread: expect.closeTo(4, 1),
      offset: expect.closeTo(0, 1),
    });
});

test('a shader draws the shape, its outline and its glow where they belong', async () => {
  const field = drawn(Uint8Array, 96, 80, (x, y) => 127.5 - 10 * disc(x, y));
  const pixels = await readSamples(await shadeField(field, { factor: 4, outline: 2, glow: 5 }));
  const bands = [
    [0.2, Infinity, '255,255,255'],
    [-1.8, -0.2, '255,140,30'],
    [-Infinity, -7.1, '0,0,0'],
  ];
  const seen = bands.map(() => new Set());
  for (let i = 0; i < pixels.length / 3; i++) {
    const distance = disc(((i % 384) + 0.5) / 4 - 0.5, (Math.floor(i / 384) + 0.5) / 4 - 0.5);
    seen[bands.findIndex(([low, high]) => distance > low && distance < high)]?.add(
      String(pixels.subarray(3 * i, 3 * i + 3)),
    );
  }
  expect(seen.map((colours) => [...colours])).toEqual(bands.map(([, , colour]) => [colour]));
  expect(Math.abs(pixels[3 * (164 * 384 + 309) + 2] - 128)).toBeLessThan(12);
  const plain = await readSamples(await shadeField(field, { factor: 1, filter: 'nearest' }), 'r');
  expect(plain).toEqual((await readSamples(field)).map((code) => (code < 128 ? 255 : 0)));
});

test("the median keeps corners sharp, as msdfgen's own rendering does", async () => {
  const reference = await readSamples(await open(fixture('notch-rendered.png')));
  const wrongIn = async (name) =>
    (await readSamples(await shadeField(await open(fixture(name))), 'r')).filter(
      (code, i) => Math.abs(code - reference[i]) > 64,
    ).length;
  expect(await wrongIn('notch-msdf.png')).toBe(0);
  expect(await wrongIn('notch.png')).toBeGreaterThan(30);
});

test('a small texture has distances in its own pixels', async () => {
  const large = circle(400, 300, 200);
  const mask = drawn(Uint8Array, 800, 640, (x, y) => Number(large(x, y) >= 0));
  const size = { width: 50, height: 40 };
  const small = await readSamples(await signedDistance(mask, { size, shift: [1, 0] }));
  const truth = small.map((_, i) => large(((i % 50) - 1) * 16 + 7.5, Math.floor(i / 50) * 16 + 7.5) / 16);
  const inPicture = (_, i) => i % 50 > 0;
  expect(worstError(small.filter(inPicture), truth.filter(inPicture))).toBeLessThan(0.04);
  expect((await figuresOf(await signedDistance(mask, { size, spread: 4 }))).spread).toBeCloseTo(4, 1);
  await expect(signedDistance(mask, { size: { width: 50, height: 50 } })).rejects.toMatchObject({
    remedies: [{ settings: { size } }],
  });
});

test('the command line and a suite judge a field', async () => {
  const { status, json } = planescope([
    'examine',
    fixture('opencv-city-block.npy'),
    '--max-error',
    '1',
    '-o',
    scratch('error.exr'),
    '--json',
  ]);
  expect([status, json.sign]).toEqual([1, 'outside']);
  expect(Math.max(...(await readSamples(await open(scratch('error.exr')))).map(Math.abs))).toBeCloseTo(
    json.maxError,
    4,
  );
  expect(planescope(['examine', fixture('opencv-exact.npy'), '--max-error', '1']).status).toBe(0);
  expect(
    planescope(['shade', fixture('notch.png'), '--factor', '2', '-o', scratch('big.png'), '--json']).json.width,
  ).toBe(64);

  const checks = [];
  for (const name of ['opencv-exact.npy', 'opencv-city-block.npy']) {
    await save(await open(fixture(name)), scratch(name));
    checks.push({
      name,
      actual: name,
      baseline: { source: { path: name }, steps: [{ op: 'examine', show: 'exact' }] },
      tolerance: { maxAbs: 1 },
    });
  }
  writeFileSync(scratch('suite.json'), JSON.stringify({ version: 1, checks }));
  expect(await check(scratch('suite.json'))).toMatchObject({
    passed: ['opencv-exact.npy'],
    failed: ['opencv-city-block.npy'],
  });
});
