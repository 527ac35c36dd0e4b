import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compare, open, readSamples } from '../../app/index.ts';
import { channelNames } from '../../app/model/image.ts';
import { planescope } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { writeNpy } from '../support/tensors.ts';

const at = (name: string) => resolve('test/fixtures/layers', name);
const scratch = scratchFolder();
const samples = async (image, channel?) => [...(await readSamples(image, channel))];
const sizeOf = (image) => [image.width, image.height, channelNames(image).length, image.file.frames];

describe('archives', () => {
  test('safetensors has the values that PyTorch gives, and keeps its types', async () => {
    const dtypes = { bf16: 'bf16', f16: 'f2', f32: 'f4', i64: 'i8', mask: 'b1' };
    for (const [layer, dtype] of Object.entries(dtypes)) {
      const image = await open(at('types.safetensors'), { layer });
      expect([image.file.dtype, await samples(image)]).toEqual([
        dtype,
        await samples(await open(at('types.npz'), { layer })),
      ]);
    }
    expect((await compare(at('bf16.safetensors'), at('bf16-as-f32.safetensors'))).reasons).toEqual([
      "The sample type differs: dtype bf16 against the reference's f4.",
    ]);
  });

  test.each(['stored.npz', 'deflated.npz', 'zip64.npz'])('%s opens on its picture, with frames', async (name) => {
    const image = await open(at(name), { frame: 1 });
    expect([image.file.layer, ...sizeOf(image)]).toEqual(['batch', 20, 5, 3, 2]);
    expect(await samples(image, 2)).toEqual(Array.from({ length: 100 }, (_, index) => 500 + index));
    expect((await compare(at(name), at('stored.npz'))).pass).toBe(true);
    expect(await compare(at(name), at('other-step.npz'))).toMatchObject({ pass: false, layer: 'step' });
  });

  test('arrays of other names are other layers', async () => {
    writeFileSync(
      scratch('y.safetensors'),
      readFileSync(at('bf16.safetensors'), 'latin1').replace('"x"', '"y"'),
      'latin1',
    );
    expect((await compare(scratch('y.safetensors'), at('bf16.safetensors'))).reasons.join()).toMatch(
      /actual file has the layer y/,
    );
  });

  test('an array that is no image is named, and still counts', async () => {
    expect((await open(at('objects.npz'))).notes.map(({ text }) => text).join()).toMatch(/also holds notes.*pickled/);
    const bytes = readFileSync(at('f8.safetensors'));
    bytes[bytes.length - 1] ^= 1;
    writeFileSync(scratch('f8.safetensors'), bytes);
    expect((await compare(scratch('f8.safetensors'), at('f8.safetensors'))).reasons.join()).toMatch(
      /in the array small/,
    );
  });

  test.each([
    ['tensor.pt', /PyTorch file.*safetensors/],
    ['legacy.pth', /PyTorch file.*safetensors/],
    ['protocol2.pkl', /pickle.*numpy\.save/],
    ['protocol4.pkl', /pickle.*numpy\.save/],
    ['objects.npy', /pickled.*numpy\.savez/],
  ])('%s is named and refused', (name, words) => expect(open(at(name))).rejects.toThrow(words));

  test.each(['deflated.npz', 'zip64.npz', 'types.safetensors'])('a damaged %s gets a clear error', async (name) => {
    const whole = readFileSync(at(name));
    const place = fc.nat(whole.length - 1);
    await fc.assert(
      fc.asyncProperty(place, fc.option(fc.integer({ min: 1, max: 255 })), async (position, flip) => {
        const bytes = Buffer.from(flip ? whole : whole.subarray(0, position));
        if (flip) bytes[position] ^= flip;
        writeFileSync(scratch(name), bytes);
        const error = await open(scratch(name)).then(
          () => undefined,
          (fault) => fault,
        );
        if (error || !flip) expect(error.name).toBe('UserError');
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe('axes', () => {
  test('come from the shape and from which are smooth, with a note', async () => {
    const features = await open(resolve('test/fixtures/cases/meaning/features.npy'));
    expect(sizeOf(features)).toEqual([28, 28, 32, 1]);
    expect(features.notes[0]).toMatchObject({
      text: expect.stringMatching(/32 channels of 28x28/),
      remedies: { 0: { kind: 'read' } },
    });
    const cubes = [['cube-nchw.npy'], ['cube-nhwc.npy'], ['cubes.npz', 'first'], ['cubes.npz', 'last']];
    const images = await Promise.all(cubes.map(([name, layer]) => open(at(name), { layer })));
    expect(images.map(({ file }) => file.axes)).toEqual(['nchw', 'nhwc', 'nchw', 'nhwc']);
    for (const image of images) expect(await samples(image, 9)).toEqual(await samples(images[0], 9));
  });

  test('are any order that is given', async () => {
    const path = writeNpy(scratch('order.npy'), [2, 5, 6, 7], (index) => index);
    const strides = [210, 42, 7, 1];
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray([...'nchw'], { minLength: 4 }), async (letters) => {
        const image = await open(path, { axes: letters.join(''), frame: 1 });
        const [n, c, h, w] = [...'nchw'].map((letter) => strides[letters.indexOf(letter)]);
        const { width, height } = image;
        const expected = Array.from(
          { length: width * height },
          (_, i) => n + c + h * Math.floor(i / width) + w * (i % width),
        );
        expect(await samples(image, 1)).toEqual(expected);
      }),
      { seed: 1, numRuns: 24 },
    );
    await expect(open(path, { axes: 'hwc' })).rejects.toMatchObject({ code: 'invalid', facts: { setting: 'axes' } });
  });

  test('are the same for two arrays of one shape, so that a guess hides no transposition', async () => {
    const [first, last] = [at('cube-nchw.npy'), at('cube-nhwc.npy')];
    expect([(await compare(first, last)).pass, (await compare(last, first)).pass]).toEqual([false, false]);
    expect(planescope(['compare', first, last, '--axes', 'nchw', '--reference-axes', 'nhwc']).status).toBe(0);
    const features = resolve('test/fixtures/cases/meaning/features.npy');
    const { stderr } = planescope(['convert', features, '-o', scratch('last.npy')]);
    expect(stderr).toContain('nchw were written as hwc, so the shape is (28, 28, 32)');
    expect((await compare(scratch('last.npy'), features)).reasons).toEqual([
      expect.stringMatching(/The shape differs/),
    ]);
  });
});

test('thousands of channels are summarised', () => {
  const sound = (index) => Math.sin(index);
  const faulty = (index) => (Math.floor(index / 49) === 37 ? 0 : index === 10 * 49 + 3 ? NaN : sound(index) + 0.001);
  const [actual, reference] = [faulty, sound].map((value, side) =>
    writeNpy(scratch(`deep${side}.npy`), [1, 2048, 7, 7], value),
  );
  const summary = 'channel 37 is all zero; one NaN in channel 10';
  const info = planescope(['info', actual]).stdout;
  expect([info, info.split('\n').length < 15]).toEqual([expect.stringContaining(summary), true]);
  const { channels } = planescope(['info', reference, '--json']).json;
  const last = Array.from({ length: 49 }, (_, index) => Math.fround(sound(2047 * 49 + index)));
  const mean = last.reduce((sum, value) => sum + value) / 49;
  expect(channels[2047]).toMatchObject({
    min: Math.min(...last),
    max: Math.max(...last),
    mean: expect.closeTo(mean, 12),
    deviation: expect.closeTo(Math.sqrt(last.reduce((sum, value) => sum + (value - mean) ** 2, 0) / 49), 12),
  });
  const { reasons, notes } = planescope(['compare', actual, reference, '--json']).json;
  expect(reasons.map((reason) => reason.slice(0, 12))).toEqual([
    '2048 of 2048',
    'c10: NaN or ',
    'c37: 49 of 4',
    expect.any(String),
  ]);
  expect(notes.join()).toContain(summary);
});

test.each([
  ['large', [6, 64, 64]],
  ['small', [200, 8, 8]],
])(
  '%s channels are read in either order, and a flip of them all is explained',
  async (name, [count, height, width]) => {
    const value = (c, y, x) => Math.fround(c + Math.sin(x / 3 + c) + (y * y) / 9);
    const firstOf = (flips) => (i) => {
      const y = Math.floor(i / width) % height;
      return value(Math.floor(i / (width * height)), flips ? height - 1 - y : y, i % width);
    };
    const [first, flipped] = [0, 1].map((flips) =>
      writeNpy(scratch(`${name}${flips}.npy`), [count, height, width], firstOf(flips)),
    );
    const last = writeNpy(scratch(`${name}.npy`), [height, width, count], (i) =>
      value(i % count, Math.floor(i / (count * width)), Math.floor(i / count) % width),
    );
    const read = (path, axes) => ({ source: { path, axes } });
    expect((await compare(read(last, 'hwc'), read(first, 'chw'))).reasons).toEqual([]);
    expect((await samples(await open(last, { axes: 'hwc' }), 5))[width + 2]).toBe(value(5, 1, 2));
    const { explanations } = await compare(read(flipped, 'chw'), read(first, 'chw'), { explain: true });
    expect(explanations[0]).toMatchObject({ cause: 'flip', removed: 1 });
  },
);
