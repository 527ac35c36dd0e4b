import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createImage, readSamples, toRgb, toYcbcr } from '../../app/index.ts';
import { SUBSAMPLING_FACTORS, SUBSAMPLINGS } from '../../app/model/colour.ts';
import { onEachBackend } from '../support/backends.ts';
import { imageOf, noise, worstError } from '../support/images.ts';
import { anySeed, between, forAll } from '../support/properties.ts';
import { referenceYcbcr } from './references.ts';

const anyCoding = { matrix: fc.constantFrom('bt601', 'bt709', 'bt2020'), range: fc.constantFrom('limited', 'full') };
const planesOf = (image) => Promise.all(['y', 'cb', 'cr'].map((name) => readSamples(image, name)));

/** The pixels that a chroma sample averages along one axis, each as often as it weighs. */
function footprint(index, factor, cosited, size) {
  const box = (first) => Array.from({ length: factor }, (_, i) => first + i);
  const pixels =
    cosited && factor > 1
      ? [...box(index * factor - factor / 2), ...box(index * factor - factor / 2 + 1)]
      : box(index * factor);
  return pixels.map((pixel) => Math.min(Math.max(pixel, 0), size - 1));
}

function referencePlanes(codesAt, width, height, subsampling, siting) {
  return [0, 1, 2].map((c) => {
    const [across, down] = c ? SUBSAMPLING_FACTORS[subsampling] : [1, 1];
    const columns = Math.ceil(width / across);
    return Float64Array.from({ length: columns * Math.ceil(height / down) }, (_, i) => {
      const codes = footprint(Math.floor(i / columns), down, siting === 'top-left', height).flatMap((y) =>
        footprint(i % columns, across, siting !== 'centre', width).map((x) => codesAt(x, y)[c]),
      );
      return codes.reduce((sum, code) => sum + code) / codes.length;
    });
  });
}

onEachBackend('colour', (backend) => {
  test('gives the nearest code to float64, for every coding, order, depth, size and pitch', () =>
    forAll(
      300,
      {
        ...anyCoding,
        subsampling: fc.constantFrom(...SUBSAMPLINGS),
        siting: fc.constantFrom('centre', 'centre', 'left', 'top-left'),
        depth: fc.constantFrom(8, 8, 8, 10, 16),
        type: fc.constantFrom('u8', 'u8', 'u16', 'f32'),
        order: fc.constantFrom('rgb', 'bgr', 'rgba', 'bgra', 'argb'),
        width: between(1, 150),
        height: between(1, 9),
        padding: between(0, 7),
        seed: anySeed,
      },
      async ({ type, order, width, height, padding, seed, ...options }) => {
        const data = noise(type, width * height * order.length, seed).map(Math.abs);
        const white = { u8: 255, u16: 65535, f32: 1 }[type];
        const rgbAt = (x, y) =>
          [...'rgb'].map((name) => data[(y * width + x) * order.length + order.indexOf(name)] / white);
        const codesAt = (x, y) => referenceYcbcr(rgbAt(x, y), options.matrix, options.range, options.depth);
        const expected = referencePlanes(codesAt, width, height, options.subsampling, options.siting);
        const actual = await planesOf(
          await toYcbcr(imageOf(data, width, height, { channels: [...order], padding }), { ...options, backend }),
        );
        for (const c of [0, 1, 2]) expect(worstError(actual[c], expected[c])).toBeLessThanOrEqual(0.5001);
      },
    ));

  test('defaults to BT.601, limited, 4:2:0', async () => {
    const red = imageOf(
      Uint8Array.from({ length: 27 }, (_, i) => (i % 3 ? 0 : 255)),
      3,
      3,
      { channels: 3 },
    );
    const planes = await planesOf(await toYcbcr(red, { backend }));
    expect(planes.map((plane) => [plane.length, ...new Set(plane)])).toEqual([
      [9, 81],
      [4, 90],
      [4, 240],
    ]);
  });

  test('16-bit and float 4:4:4 give 8-bit RGB and its alpha back exactly', () =>
    forAll(
      40,
      { ...anyCoding, depth: fc.constantFrom(16, 'float'), width: between(1, 99), seed: anySeed },
      async ({ width, seed, ...options }) => {
        const data = noise('u8', width * 3 * 4, seed);
        const planes = await toYcbcr(imageOf(data, width, 3, { channels: 4 }), {
          ...options,
          subsampling: '444',
          backend,
        });
        expect(await readSamples(await toRgb(planes, { depth: 8, backend }))).toEqual(data);
      },
    ));

  test('decodes 8 bits to the nearest code, with either upsampling and any siting', () =>
    forAll(
      150,
      {
        subsampling: fc.constantFrom(...SUBSAMPLINGS),
        siting: fc.constantFrom('centre', 'left', 'top-left'),
        upsampling: fc.constantFrom('nearest', 'bilinear'),
        width: between(1, 150),
        height: between(1, 7),
        interleaved: fc.boolean(),
        seed: anySeed,
      },
      async ({ subsampling, siting, upsampling, width, height, interleaved, seed }) => {
        const factors = SUBSAMPLING_FACTORS[subsampling];
        const [columns, rows] = [Math.ceil(width / factors[0]), Math.ceil(height / factors[1])];
        const [luma, chroma] = [noise('u8', width * height, seed), noise('u8', 2 * columns * rows, seed + 1)];
        const split = ['cb', 'cr'].map((name, c) => ({ data: chroma.filter((_, i) => i % 2 === c), channels: [name] }));
        const planes = [
          { data: luma, channels: ['y'] },
          ...(interleaved ? [{ data: chroma, channels: ['cb', 'cr'] }] : split),
        ];
        const image = createImage({ width, height, planes, subsampling, siting, range: 'full' });
        const neighbours = (pixel, factor, cosited, size) => {
          const at =
            upsampling === 'nearest'
              ? Math.floor(pixel / factor)
              : cosited
                ? pixel / factor
                : (pixel + 0.5) / factor - 0.5;
          return [0, 1].map((i) => [
            Math.min(Math.max(Math.floor(at) + i, 0), size - 1),
            1 - Math.abs(Math.floor(at) + i - at),
          ]);
        };
        const expected = [...luma].flatMap((y, i) => {
          const taps = neighbours(Math.floor(i / width), factors[1], siting === 'top-left', rows).flatMap(
            ([row, down]) =>
              neighbours(i % width, factors[0], siting !== 'centre', columns).map(([column, across]) => [
                row * columns + column,
                down * across,
              ]),
          );
          const [cb, cr] = [0, 1].map((c) =>
            taps.reduce((sum, [index, weight]) => sum + weight * chroma[2 * index + c], -128),
          );
          return [y + 1.402 * cr, y - 0.344136286 * cb - 0.714136286 * cr, y + 1.772 * cb].map((v) =>
            Math.min(Math.max(v, 0), 255),
          );
        });
        expect(
          worstError(await readSamples(await toRgb(image, { upsampling, backend })), expected),
        ).toBeLessThanOrEqual(0.5001);
      },
    ));

  test("changing only the subsampling of Y'CbCr leaves luma as stored", async () => {
    const stored = await toYcbcr(imageOf(noise('u8', 31 * 9 * 3), 31, 9, { channels: 3 }), {
      matrix: 'bt709',
      backend,
    });
    const changed = await toYcbcr(stored, { subsampling: '444', backend });
    expect(changed.meaning.matrix).toBe('bt709');
    expect(await readSamples(changed, 'y')).toEqual(await readSamples(stored, 'y'));
  });

  test('gives each plane its own pitch, and names one that is too small', async () => {
    const image = imageOf(noise('u8', 13 * 7 * 3), 13, 7, { channels: 3 });
    const pitched = await toYcbcr(image, { pitches: [13, 7, 100], backend });
    expect(pitched.planes.map((plane) => plane.pitch)).toEqual([13, 7, 100]);
    expect(await planesOf(pitched)).toEqual(await planesOf(await toYcbcr(image, { backend })));
    await expect(toYcbcr(image, { pitches: [13, 6, 7], backend })).rejects.toThrow(/plane cb is 6.*at least 7/);
  });
});
