// Random jobs for each kernel, on views that start anywhere within junk.

import { bytesPerSample, isFloat, nominalRange, SAMPLE_ARRAYS, SAMPLE_TYPES } from '../../app/model/samples.ts';
import { addon } from '../../app/runtime/addon.ts';
import { noise, seeded } from '../support/images.ts';

const AWKWARD = [Number.NaN, Infinity, -Infinity, 0, -0, 0.5, -0.5];

export class Dice {
  readonly random: () => number;
  /** The whole memory of each target, with the junk around the view, which must survive. */
  readonly written = [];

  constructor(seed: number) {
    this.random = seeded(seed);
    this.random();
  }

  whole = (low: number, high: number) => low + Math.floor(this.random() * (high - low + 1));
  one = (...choices) => choices[this.whole(0, choices.length - 1)];
  flag = () => this.random() < 0.5;
  type = () => this.one('u8', 'u8', ...SAMPLE_TYPES);
  list = (length: number, item) => Array.from({ length }, (_, index) => item(index));
  indices = (numbers: number[]) => addon.table(Int32Array.from(numbers));
  limits = (type) => (type === 'u16' && this.flag() ? [0, 1023] : nominalRange(type));

  size() {
    const wide = { width: this.one(768, 769, 1536, this.whole(700, 1700)), height: this.whole(1, 9) };
    const large = { width: this.whole(200, 400), height: this.whole(100, 200) };
    return this.one(wide, large, ...this.list(3, () => ({ width: this.whole(1, 150), height: this.whole(1, 70) })));
  }

  plane({ width, height }, type, channels = this.whole(1, 4), { padding = this.whole(0, 5), change = undefined } = {}) {
    const [pitch, start] = [width * channels + padding, padding];
    const data = noise(type, start + pitch * height, this.whole(1, 1e9));
    if (isFloat(type) && this.random() < 0.3)
      for (let i = 0; i < 8; i++) data[this.whole(0, data.length - 1)] = this.one(...AWKWARD);
    change?.(data, start, pitch);
    const [memory, bytes] = [addon.upload(data), bytesPerSample(type)];
    const all = { memory, type, channels: ['all'], offset: 0, width: pitch, height, pitch: pitch * bytes };
    const names = this.list(channels, String);
    return { ...all, all: { ...all, offset: start * bytes }, data, width, channels: names, offset: start * bytes };
  }

  target(...shape: Parameters<Dice['plane']>) {
    const plane = this.plane(...shape);
    this.written.push(plane.all);
    return plane;
  }

  channel = (plane) => ({ ...plane, index: this.whole(0, plane.channels.length - 1) });
  figures = (width: number, height = 1) => this.target({ width, height }, 'f64', 1, { padding: 0 });
}

function axis(dice: Dice, sourceSize: number, size: number, type) {
  const taps = Math.min(sourceSize, dice.one(1, 2, 2, 3, 4, 6, 9, 100));
  const first = dice.list(size, () => dice.whole(0, sourceSize - taps)).sort((a, b) => a - b);
  const weight = () => (taps === 1 ? 1 : dice.random() < 0.1 ? 0 : (dice.random() * 3 - 0.5) / taps);
  const weights = SAMPLE_ARRAYS[type === 'f64' ? 'f64' : 'f32'].from(dice.list(size * taps, weight));
  return { taps, first: dice.indices(first), weights: addon.table(weights) };
}

function colour(dice: Dice, toRgb: boolean) {
  const size = dice.size();
  const [x, y] = dice.list(2, () => ({ factor: dice.one(1, 2, 2, 2, 3, 4), cosited: dice.flag() }));
  const chroma = { width: Math.ceil(size.width / x.factor), height: Math.ceil(size.height / y.factor) };
  const types = dice.flag() ? ['u8', 'u8'] : dice.list(2, () => dice.one('u8', 'u16', 'f32', 'f64'));
  const [makeRgb, makeYcbcr] = (toRgb ? ['target', 'plane'] : ['plane', 'target']).map((name) => dice[name].bind(dice));
  const packed = makeRgb(size, types[0], dice.one(3, 3, 4));
  const planar = () => dice.list(3, () => ({ ...makeRgb(size, types[0], 1), index: 0 }));
  const order = dice.one([0, 1, 2], [2, 1, 0], [1, 2, 0], undefined);
  const gain = dice.one(0.3, 1);
  return {
    rgb: order?.map((index) => ({ ...packed, index })) ?? planar(),
    ycbcr: [size, chroma, chroma].map((each) => dice.channel(makeYcbcr(each, types[1], dice.one(1, 1, 2)))),
    matrix: dice.list(3, () => [...dice.list(3, () => gain * (dice.random() - 0.3)), dice.one(16, 128)]),
    x,
    y,
    limits: dice.limits(types[toRgb ? 0 : 1]),
    nppRecipe: String(types) === 'u8,u8' && dice.random() < 0.3 ? 2 * dice.whole(0, 7) + 1 : 0,
    bilinear: dice.flag(),
  };
}

/** From noise to a few dots, or none. */
function thresholded(dice: Dice, size) {
  const type = dice.type();
  const [low, high] = isFloat(type) ? [-1, 1] : nominalRange(type);
  const threshold = low + (high - low) * dice.one(0.5, 0.9, 0.998, 2);
  const kept = dice.one(1, 1, 0.05);
  const change = (data) => data.set(data.map((sample) => (dice.random() < kept ? sample : low)));
  const source = dice.channel(dice.plane(size, type, undefined, { change }));
  return { thresholded: { source, threshold, invert: dice.flag() }, low, high };
}

function layer(dice: Dice, screen) {
  const source = dice.channel(dice.plane(dice.size(), dice.type()));
  const [columns, rows] = ['width', 'height'].map((extent) =>
    dice.indices(dice.list(screen[extent], (i) => Math.floor((i * source[extent]) / screen[extent]))),
  );
  return { source, columns, rows, legal: dice.one([-Infinity, Infinity], [-0.9, 235]) };
}

export const JOBS = {
  combine(dice: Dice) {
    const [size, type] = [dice.size(), dice.type()];
    const combination = dice.one('sum', 'sum', 'threshold', 'difference', 'absoluteDifference');
    const count = /ifference/.test(combination) ? 2 : dice.one(0, 1, 1, 1, 2, 3);
    const [alike, plain] = [dice.flag(), dice.flag()];
    return {
      combination,
      sources: dice.list(count, () => dice.channel(dice.plane(size, alike ? type : dice.type()))),
      gains: dice.list(count, () => (plain ? 1 : dice.one(-1, 3, 257, 0.5, dice.random()))),
      offset: plain ? 0 : dice.one(0, -100, 0.25),
      target: dice.channel(dice.target(size, type)),
      limits: dice.limits(type),
    };
  },
  resample(dice: Dice) {
    const source = dice.plane(dice.size(), dice.type());
    const { type, channels } = source;
    const thumbnail = { width: Math.ceil(source.width / 20), height: Math.ceil(source.height / 5) };
    const target = dice.target(dice.one(dice.size(), dice.size(), thumbnail), type, channels.length);
    const [x, y] = ['width', 'height'].map((extent) => axis(dice, source[extent], target[extent], type));
    return { source, target, x, y, limits: dice.limits(type) };
  },
  texture(dice: Dice) {
    const source = dice.plane(dice.size(), 'f32');
    const [columns, rows] = [source.width, source.height].map((extent) => {
      const shift = dice.one(0, 128, dice.whole(-900, 900));
      return dice.indices(dice.list(extent, (i) => 256 * i + shift + Number(i > 40)));
    });
    return { source, target: dice.target(source, 'f32', source.channels.length), columns, rows };
  },
  toYcbcr: (dice: Dice) => colour(dice, false),
  toRgb: (dice: Dice) => colour(dice, true),
  distance(dice: Dice) {
    const size = dice.random() < 0.05 ? { width: 30000, height: 3 } : dice.size();
    const nearest = dice.flag() ? dice.target(size, 'u16', 2) : undefined;
    const target = dice.target(size, dice.one('f32', 'f64'), 1);
    return { ...thresholded(dice, size), insideSign: 1, outsideSign: dice.one(1, -1), target, nearest };
  },
  edges(dice: Dice) {
    const size = dice.size();
    return { ...thresholded(dice, size), target: dice.target(size, 'i16', 3) };
  },
  refine(dice: Dice) {
    const size = { width: dice.whole(1, 90), height: dice.whole(1, 40) };
    const sparse = (data) => data.set(data.map((sample) => (dice.random() < 0.15 ? sample / 2 : 0)));
    const run = dice.one(1, 5, 40);
    const sites = (data, start) => data.set(data.map((_, i) => ((i - start) % 2 ? 3 : Math.floor(i / run / 2) % 50)));
    return {
      edges: dice.plane(size, 'i16', 3, { change: sparse }),
      nearest: dice.plane(size, 'u16', 2, { change: sites, padding: 2 }),
      target: dice.target(size, dice.one('f32', 'f64'), 1),
    };
  },
  norms(dice: Dice) {
    const padding = dice.whole(0, 5);
    const actual = dice.plane(dice.size(), dice.type(), undefined, { padding });
    const alike = dice.one(0, 0.99);
    const change = (data) => data.set(data.map((sample, i) => (dice.random() < alike ? actual.data[i] : sample)));
    const reference = dice.plane(actual, actual.type, actual.channels.length, { padding, change });
    const holes = (data) => data.set(data.map((sample) => sample & 6));
    const mask = dice.flag() ? dice.plane(actual, 'u8', 1, { change: holes }) : undefined;
    return { actual, reference, mask, totals: dice.figures(10, actual.channels.length) };
  },
  range: (dice: Dice) => ({ source: dice.channel(dice.plane(dice.size(), dice.type())), totals: dice.figures(2) }),
  statistics: (dice: Dice) => ({
    source: dice.channel(dice.plane(dice.size(), dice.type())),
    origin: dice.one(0, -0.9),
    binsPerUnit: dice.one(0.01, 1, 400),
    legal: [-0.5, 235],
    histogram: dice.figures(dice.one(1, 256, 1024)),
    totals: dice.figures(6),
  }),
  peak(dice: Dice) {
    const source = dice.channel(dice.plane(dice.size(), dice.type()));
    const target = dice.channel(dice.target({ width: dice.whole(1, 90), height: dice.whole(1, 20) }, source.type));
    const spans = (extent, round, end) =>
      dice.indices(dice.list(target[extent], (i) => round(((i + end) * source[extent]) / target[extent])));
    const [left, top] = ['width', 'height'].map((extent) => spans(extent, Math.floor, 0));
    const [right, bottom] = ['width', 'height'].map((extent) => spans(extent, Math.ceil, 1));
    return { source, target, left, right, top, bottom };
  },
  render(dice: Dice) {
    const target = dice.target(dice.size(), 'u8', 4, { padding: 4 });
    return {
      layers: dice.list(dice.one(1, 3), () => layer(dice, target)),
      alpha: dice.one(undefined, undefined, layer(dice, target)),
      opaque: dice.one(1, 255),
      premultiplied: dice.one(true, false),
      matrix: dice.list(3, () => [...dice.list(3, () => dice.one(0, 1, 1 / 255, -0.003)), dice.one(0, 0.5)]),
      palette: addon.table(noise('u8', 4096, 5)),
      paletteSize: 1024,
      flagNonFinite: dice.flag(),
      contour: dice.random() < 0.3,
      isoSpacing: dice.one(0, 0, 0.7, 100),
      written: dice.one([0, 0, 9999, 9999], [3, 2, 100, 40], [0, 2, 9999, 5]),
      target,
    };
  },
};
