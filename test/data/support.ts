import { resolve } from 'node:path';
import { imageOf } from '../support/images.ts';

export const fixture = (name: string) => resolve('test/fixtures/data', name);

/** An image whose samples are `valueAt(x, y)`, which gives a number or one for each channel. */
export function drawn(Samples, width: number, height: number, valueAt, options = {}) {
  const values = Array.from({ length: width * height }, (_, i) => valueAt(i % width, Math.floor(i / width))).flat();
  const data = Samples === Uint8Array ? new Uint8Array(Uint8ClampedArray.from(values)) : Samples.from(values);
  return imageOf(data, width, height, { channels: values.length / width / height, ...options });
}

/** The exact distance to a circle, positive inside. */
export const circle = (cx: number, cy: number, radius: number) => (x, y) => radius - Math.hypot(x - cx, y - cy);
