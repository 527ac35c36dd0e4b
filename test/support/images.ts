import { createImage } from '../../app/index.ts';
import { isFloat, nominalRange, SAMPLE_ARRAYS } from '../../app/model/samples.ts';

/** Numbers from 0 up to 1, the same for the same seed. */
export function seeded(seed: number) {
  let state = (Math.imul(seed, 2654435761) >>> 0) % 2147483646 || 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return (state - 1) / 2147483646;
  };
}

/** Packed samples over the whole range of an integer type, or from -1 to 1. */
export function noise(type, count: number, seed = 1) {
  const random = seeded(seed);
  const [low, high] = nominalRange(type);
  const data = new SAMPLE_ARRAYS[type](count);
  for (let i = 0; i < count; i++)
    data[i] = isFloat(type) ? 2 * random() - 1 : Math.floor(low + random() * (high - low + 1));
  return data;
}

/** An image of packed samples, stored with `padding` junk samples after each row. */
export function imageOf(data, width: number, height: number, { channels = 1, padding = 0, ...rest } = {}) {
  const row = data.length / height;
  const padded = new data.constructor((row + padding) * height).fill(99);
  for (let y = 0; y < height; y++) padded.set(data.subarray(y * row, (y + 1) * row), y * (row + padding));
  return createImage({
    width,
    height,
    channels,
    data: padded,
    pitch: (row + padding) * data.BYTES_PER_ELEMENT,
    ...rest,
  });
}

/** The greatest difference between two arrays of one length; NaN if only one of a pair is NaN. */
export function worstError(actual, expected) {
  if (actual.length !== expected.length) throw new Error(`${actual.length} samples, but expected ${expected.length}`);
  let worst = 0;
  for (let i = 0; i < actual.length; i++) {
    if (!Object.is(actual[i], expected[i])) worst = Math.max(worst, Math.abs(actual[i] - expected[i]));
  }
  return worst;
}
