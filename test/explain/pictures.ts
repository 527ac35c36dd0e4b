// Pictures as plain arrays, and arithmetic on them that shares nothing with the product.
import { createImage } from '../../app/index.ts';

/** Unrounded codes on an 8-bit scale. */
export interface Layer {
  width: number;
  height: number;
  data: Float64Array;
}
/** R, G, B and perhaps alpha; Y, Cb and Cr; or grey. */
export type Picture = Layer[];
export type Random = () => number;

export const between = (random: Random, low: number, high: number) => low + random() * (high - low);
export const whole = (random: Random, low: number, high: number) => Math.floor(between(random, low, high + 1));
export const oneOf = <T>(random: Random, items: readonly T[]) => items[whole(random, 0, items.length - 1)];
export const gaussian = (random: Random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
export const clip = (value: number, low = 0, high = 255) => Math.min(Math.max(value, low), high);

export function layer(width: number, height: number, at: (x: number, y: number) => number): Layer {
  const data = new Float64Array(width * height);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) data[y * width + x] = at(x, y);
  return { width, height, data };
}

export const sampleAt = ({ width, height, data }: Layer, x: number, y: number) =>
  data[clip(y, 0, height - 1) * width + clip(x, 0, width - 1)];

export const redraw = (picture: Picture, at: (from: Layer, x: number, y: number, channel: number) => number) =>
  picture.map((from, channel) => layer(from.width, from.height, (x, y) => at(from, x, y, channel)));

export const mapValues = (picture: Picture, change: (value: number, channel: number) => number) =>
  redraw(picture, (from, x, y, channel) => change(from.data[y * from.width + x], channel));

const sinc = (x: number) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
const keys = (a: number) => (x: number) =>
  x < 1 ? (a + 2) * x ** 3 - (a + 3) * x * x + 1 : x < 2 ? a * (x ** 3 - 5 * x * x + 8 * x - 4) : 0;
export const KERNELS = {
  linear: (x: number) => Math.max(1 - x, 0),
  cubic: keys(-0.5),
  sharpCubic: keys(-0.75),
  lanczos3: (x: number) => (x < 3 ? sinc(x) * sinc(x / 3) : 0),
  lanczos4: (x: number) => (x < 4 ? sinc(x) * sinc(x / 4) : 0),
};
export const EDGES = {
  repeat: (i: number, size: number) => clip(i, 0, size - 1),
  wrap: (i: number, size: number) => ((i % size) + size) % size,
  mirror: (i: number, size: number) => clip(i < 0 ? -i : i >= size ? 2 * size - 2 - i : i, 0, size - 1),
  zero: (i: number, size: number) => (i < 0 || i >= size ? -1 : i),
};

function along(from: Layer, axis: number, shift: number, kernel, edge): Layer {
  const { width, height, data } = from;
  const taps = [-4, -3, -2, -1, 0, 1, 2, 3, 4]
    .map((tap) => ({ offset: tap - Math.round(shift), weight: kernel(Math.abs(tap - Math.round(shift) + shift)) }))
    .filter(({ weight }) => Math.abs(weight) > 1e-12);
  const total = taps.reduce((sum, { weight }) => sum + weight, 0);
  return layer(width, height, (x, y) => {
    let sum = 0;
    for (const { offset, weight } of taps) {
      const i = edge((axis ? y : x) + offset, axis ? height : width);
      if (i >= 0) sum += weight * data[axis ? i * width + x : y * width + i];
    }
    return sum / total;
  });
}

/** Moves right and down. */
export const moved = (from: Layer, dx: number, dy: number, kernel = KERNELS.linear, edge = EDGES.repeat) =>
  along(along(from, 0, dx, kernel, edge), 1, dy, kernel, edge);

export const WEIGHTS = { bt601: [0.299, 0.114], bt709: [0.2126, 0.0722], bt2020: [0.2627, 0.0593] };
const SWINGS = { limited: [16, 219, 224], full: [0, 255, 255] };

export function encode([r, g, b]: Picture, matrix = 'bt601', range = 'limited'): Picture {
  const [[kr, kb], [black, luma, chroma]] = [WEIGHTS[matrix], SWINGS[range]];
  const y = r.data.map((red, i) => kr * red + (1 - kr - kb) * g.data[i] + kb * b.data[i]);
  return [
    y.map((value) => black + (value * luma) / 255),
    y.map((value, i) => 128 + ((b.data[i] - value) * chroma) / (510 * (1 - kb))),
    y.map((value, i) => 128 + ((r.data[i] - value) * chroma) / (510 * (1 - kr))),
  ].map((data) => ({ ...r, data }));
}

export function decode([y, cb, cr]: Picture, matrix = 'bt601', range = 'limited'): Picture {
  const [[kr, kb], [black, luma, chroma]] = [WEIGHTS[matrix], SWINGS[range]];
  const grey = y.data.map((code) => ((code - black) * 255) / luma);
  const r = grey.map((value, i) => value + ((cr.data[i] - 128) * 510 * (1 - kr)) / chroma);
  const b = grey.map((value, i) => value + ((cb.data[i] - 128) * 510 * (1 - kb)) / chroma);
  const g = grey.map((value, i) => (value - kr * r[i] - kb * b[i]) / (1 - kr - kb));
  return [r, g, b].map((data) => ({ ...y, data }));
}

/** To 4:2:0. Left-sited chroma is filtered 1 2 1 around the even columns. */
export function subsample([luma, ...chroma]: Picture, left = false): Picture {
  const across = left ? [0.25, 0.5, 0.25] : [0, 0.5, 0.5];
  const halve = (from: Layer) =>
    layer(Math.ceil(from.width / 2), Math.ceil(from.height / 2), (x, y) =>
      across.reduce(
        (sum, weight, i) =>
          sum + (weight * (sampleAt(from, 2 * x + i - 1, 2 * y) + sampleAt(from, 2 * x + i - 1, 2 * y + 1))) / 2,
        0,
      ),
    );
  return [luma, ...chroma.map(halve)];
}

/** From 4:2:0, bilinearly. */
export function upsample([luma, ...chroma]: Picture, left = false): Picture {
  const double = (from: Layer) =>
    layer(luma.width, luma.height, (x, y) => {
      const [u, v] = [left ? x / 2 : x / 2 - 0.25, y / 2 - 0.25];
      const [i, j] = [Math.floor(u), Math.floor(v)];
      const row = (at: number) => sampleAt(from, i, at) * (1 - u + i) + sampleAt(from, i + 1, at) * (u - i);
      return row(j) * (1 - v + j) + row(j + 1) * (v - j);
    });
  return [luma, ...chroma.map(double)];
}

/** `scale` takes the 8-bit scale to stored values. */
export const FORMS = {
  rgb8: { model: 'rgb', array: Uint8Array, scale: 1, top: 255 },
  rgb16: { model: 'rgb', array: Uint16Array, scale: 257, top: 65535 },
  rgbFloat: { model: 'rgb', array: Float32Array, scale: 1 / 255, top: 1 },
  grey8: { model: 'grey', array: Uint8Array, scale: 1, top: 255 },
  yuv8: { model: 'ycbcr', array: Uint8Array, scale: 1, top: 255 },
  nv12: { model: 'ycbcr', array: Uint8Array, scale: 1, top: 255, pairedChroma: true },
  yuv10: { model: 'ycbcr', array: Uint16Array, scale: 4, top: 1023, depth: 10 },
};
export type Form = (typeof FORMS)[keyof typeof FORMS];

/** An RGB picture in the channels of a form. */
export function inModel(rgb: Picture, { model }: Form): Picture {
  if (model === 'rgb') return rgb;
  return model === 'grey' ? [encode(rgb, 'bt601', 'full')[0]] : subsample(encode(rgb));
}

export function store(picture: Picture, form: Form, round = Math.round) {
  const { model, array, scale, top, depth, pairedChroma } = form as Form & { depth?: number; pairedChroma?: boolean };
  function interleaved(layers: Layer[]) {
    const data = new array(layers[0].data.length * layers.length);
    for (let i = 0; i < data.length; i++) {
      const value = clip(layers[i % layers.length].data[Math.floor(i / layers.length)] * scale, 0, top);
      data[i] = array === Float32Array ? value : round(value);
    }
    return data;
  }
  const { width, height } = picture[0];
  if (model !== 'ycbcr')
    return createImage({ width, height, depth, channels: picture.length, data: interleaved(picture) });
  const named = { y: picture[0], cb: picture[1], cr: picture[2] };
  const groups = pairedChroma ? [['y'], ['cb', 'cr']] : [['y'], ['cb'], ['cr']];
  const planes = groups.map((channels) => ({ channels, data: interleaved(channels.map((name) => named[name])) }));
  return createImage({ width, height, depth, planes, subsampling: '420' });
}

/** Soft colour and hard-edged discs, for tests that run without the corpus. */
export function scene(random: Random, width: number, height: number): Picture {
  const discs = Array.from({ length: 60 }, () => ({
    x: random() * width,
    y: random() * height,
    radius: between(random, 2, width / 8),
    colour: [0, 1, 2].map(() => between(random, 10, 245)),
  }));
  const phase = random() * 6;
  return [0, 1, 2].map((channel) =>
    layer(width, height, (x, y) =>
      discs.reduce(
        (under, disc) => {
          const cover = clip((disc.radius - Math.sqrt((x - disc.x) ** 2 + (y - disc.y) ** 2)) / 2, 0, 1);
          return under + 0.85 * cover * (disc.colour[channel] - under);
        },
        128 + 100 * Math.sin(phase + x / (17 + 9 * channel)) * Math.cos(y / (29 - 7 * channel)),
      ),
    ),
  );
}
