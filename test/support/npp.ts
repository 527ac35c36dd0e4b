// Recorded calls of NPP; test/fixtures/npp/README.md describes the files.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { createImage, readSamples } from '../../app/index.ts';

const FOLDER = join(import.meta.dirname, '../fixtures/npp');
const ARRAYS = {
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** The calls of some groups, with each array as `{ shape, data }`. */
export function recordedCalls(...groups: string[]) {
  return groups.flatMap((group) => {
    let bytes: ArrayBuffer;
    const withArrays = (_, value) => {
      if (!value?.dtype) return value;
      bytes ??= new Uint8Array(gunzipSync(readFileSync(join(FOLDER, `${group}.bin.gz`)))).buffer;
      const length = value.shape.reduce((product, side) => product * side);
      return { shape: value.shape, data: new ARRAYS[value.dtype](bytes, value.offset, length) };
    };
    return JSON.parse(readFileSync(join(FOLDER, `${group}.json`), 'utf8'), withArrays).cases;
  });
}

export const rectFrom = ([x, y, width, height]: number[]) => ({ x, y, width, height });

export function sizeOf({ shape }, planar = false) {
  const [height, width] = planar ? shape.slice(1) : shape;
  return { width, height };
}

/** An image of a recorded (height, width[, channels]) array, or if planar (planes, height, width). */
export function imageFrom(array, planar = false, order = 'rgb') {
  const size = sizeOf(array, planar);
  const count = planar ? array.shape[0] : (array.shape[2] ?? 1);
  const names = count === 1 ? ['y'] : [...order, 'a'].slice(0, count);
  if (!planar) return createImage({ ...size, data: array.data, channels: names });
  const area = size.width * size.height;
  const planes = names.map((name, i) => ({ channels: [name], data: array.data.subarray(i * area, (i + 1) * area) }));
  return createImage({ ...size, planes });
}

/** All samples, plane after plane, in the order of a recorded array. */
export async function samplesOf(image) {
  const planes = await Promise.all(image.planes.map((plane) => readSamples({ ...image, planes: [plane] })));
  return planes.flatMap((samples) => [...samples]);
}
