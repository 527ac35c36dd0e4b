// Plants each mistake, with random parameters, in an RGB picture.
import {
  between,
  clip,
  decode,
  EDGES,
  encode,
  FORMS,
  type Form,
  gaussian,
  inModel,
  KERNELS,
  layer,
  mapValues,
  moved,
  oneOf,
  type Picture,
  type Random,
  redraw,
  sampleAt,
  store,
  subsample,
  upsample,
  WEIGHTS,
  whole,
} from './pictures.ts';

interface Planted {
  form: Form;
  actual: Picture;
  reference: Picture;
  /** For a report. */
  variant: string;
  shift?: number[];
  /** For the actual image alone. */
  actualForm?: Form;
  round?: (value: number) => number;
  /** The mistake is no larger than noise, or survives none. */
  noiseless?: boolean;
}

const ALL = Object.keys(FORMS);
const COLOUR = ALL.filter((name) => name !== 'grey8');

function start(random: Random, rgb: Picture, names = ALL) {
  const name = oneOf(random, names);
  const form: Form = FORMS[name];
  return { form, name, reference: inModel(rgb, form), coded: form.model === 'ycbcr' };
}

const toLinear = (v: number) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
const fromLinear = (v: number) => (v <= 0.0031308 ? v * 12.92 : 1.055 * v ** (1 / 2.4) - 0.055);
const sign = (random: Random) => oneOf(random, [-1, 1]);

export const MISTAKES: Record<string, (random: Random, rgb: Picture) => Planted> = {
  shift(random, rgb) {
    const { form, name, reference } = start(random, rgb);
    const { width, height } = rgb[0];
    const shift = oneOf(random, [
      () =>
        oneOf(random, [
          [0.5, 0.5],
          [-0.5, -0.5],
          [0.5, 0],
          [0, -0.5],
          [0.25, 0.25],
        ]),
      () => [sign(random) * between(random, 0.15, 1), between(random, -1, 1)],
      () => [sign(random) * between(random, 1, 8), between(random, -8, 8)],
      () =>
        oneOf(random, [
          [1, 0],
          [0, -1],
          [1, 1],
          [-2, 3],
        ]),
      () => [sign(random) * whole(random, 4, width / 3), whole(random, -height / 4, height / 4)],
    ])();
    const [kernel, edge] = [oneOf(random, Object.keys(KERNELS)), oneOf(random, Object.keys(EDGES))];
    const actual = inModel(
      rgb.map((from) => moved(from, shift[0], shift[1], KERNELS[kernel], EDGES[edge])),
      form,
    );
    const variant = `${name} ${shift.map((each) => each.toFixed(2))} ${kernel} ${edge}`;
    if (random() < 0.75) return { form, actual, reference, shift, variant };
    return {
      form,
      actual: reference,
      reference: actual,
      shift: shift.map((each) => -each),
      variant: `${variant} reversed`,
    };
  },

  flip(random, rgb) {
    const { form, name, reference } = start(random, rgb);
    const [across, down] = oneOf(random, [
      [0, 1],
      [1, 0],
      [1, 1],
    ]);
    const flipped = redraw(rgb, (from, x, y) =>
      sampleAt(from, across ? from.width - 1 - x : x, down ? from.height - 1 - y : y),
    );
    return { form, reference, actual: inModel(flipped, form), variant: `${name} ${across},${down}` };
  },

  'channel-order'(random, rgb) {
    const { form, name, reference, coded } = start(random, rgb, COLOUR);
    if (random() < 0.5) return { form, reference, actual: inModel(rgb.toReversed(), form), variant: `${name} R and B` };
    const matrix = oneOf(random, ['bt601', 'bt709']);
    const [y, cb, cr] = coded ? reference : encode(rgb, matrix);
    return { form, reference, actual: coded ? [y, cr, cb] : decode([y, cr, cb], matrix), variant: `${name} Cb and Cr` };
  },

  range(random, rgb) {
    const { form, name, reference, coded } = start(random, rgb);
    const [first, second] = oneOf(random, [
      ['limited', 'full'],
      ['full', 'limited'],
    ]);
    const variant = `${name} ${first} to ${second}`;
    if (coded) {
      const [expected, actual] = [first, second].map((range) => subsample(encode(rgb, 'bt601', range)));
      return { form, reference: expected, actual, variant };
    }
    const matrix = oneOf(random, ['bt601', 'bt709']);
    if (form.model === 'rgb' && random() < 0.5) {
      return {
        form,
        reference,
        actual: decode(encode(rgb, matrix, first), matrix, second),
        variant: `${variant} in Y'CbCr`,
      };
    }
    const level = (v: number) => (first === 'limited' ? 16 + (v * 219) / 255 : ((v - 16) * 255) / 219);
    return { form, reference, actual: mapValues(reference, level), variant };
  },

  matrix(random, rgb) {
    const { form, name, coded } = start(random, rgb, COLOUR);
    const first = oneOf(random, Object.keys(WEIGHTS));
    const second = oneOf(
      random,
      Object.keys(WEIGHTS).filter((other) => other !== first),
    );
    const variant = `${name} ${first} to ${second}`;
    if (!coded) return { form, reference: rgb, actual: decode(encode(rgb, first), second), variant };
    return { form, reference: subsample(encode(rgb, first)), actual: subsample(encode(rgb, second)), variant };
  },

  transfer(random, rgb) {
    const { form, name, reference } = start(random, rgb);
    const gamma = oneOf(random, [2.2, 2.4, between(random, 1.15, 2)]) ** sign(random);
    const [label, curve] = oneOf(random, [
      ['to linear', toLinear],
      ['from linear', fromLinear],
      [`power ${gamma.toFixed(2)}`, (v: number) => v ** gamma],
      [`power ${gamma.toFixed(2)}`, (v: number) => v ** gamma],
    ] as const);
    const bend = (picture: Picture) => mapValues(picture, (v) => 255 * curve(clip(v) / 255));
    const actual = form.model === 'grey' ? bend(reference) : inModel(bend(rgb), form);
    return { form, reference, actual, variant: `${name} ${label}` };
  },

  'bit-alignment'(random, rgb) {
    const { form: base, name, reference } = start(random, rgb, ['rgb16', 'grey8', 'yuv10']);
    const [low, high] = oneOf(random, [
      [10, 16],
      [12, 16],
      [8, 16],
      [8, 10],
    ]);
    const tagged = random() < 0.5;
    const formOf = (bits: number) =>
      ({
        ...base,
        array: tagged && bits === 8 ? Uint8Array : Uint16Array,
        scale: 2 ** (bits - 8),
        top: 2 ** bits - 1,
        depth: tagged ? bits : 16,
      }) as Form;
    const codes = mapValues(reference, (v) => Math.floor(clip(v) * 2 ** (low - 8)) / 2 ** (low - 8));
    const [actualBits, bits] = random() < 0.5 ? [low, high] : [high, low];
    const variant = `${name} ${bits} to ${actualBits}${tagged ? ' tagged' : ''}`;
    return {
      form: formOf(bits),
      actualForm: formOf(actualBits),
      reference: codes,
      actual: codes,
      variant,
      noiseless: true,
    };
  },

  rounding(random, rgb) {
    const { form, name, reference } = start(random, rgb, ['rgb8', 'grey8', 'yuv8', 'nv12', 'yuv10']);
    const filtered = reference.map((from) => moved(from, 0.37, 0.21));
    const planted = { form, reference: filtered, actual: filtered, round: Math.floor, variant: name, noiseless: true };
    if (name !== 'rgb8' || random() < 0.5) return planted;
    return { ...planted, form: FORMS.rgbFloat, actualForm: form, variant: 'rgb8 against floats' };
  },

  siting(random, rgb) {
    const { form, name, coded } = start(random, rgb, COLOUR);
    const left = random() < 0.5;
    const full = encode(rgb);
    if (random() < 0.4) {
      const [dx, dy] = oneOf(random, [
        [0.25, 0],
        [-0.5, 0],
        [0.25, 0.25],
        [0.5, 0.5],
        [0, -0.25],
        [1, 0],
      ]);
      const [luma, ...chroma] = subsample(full);
      const [reference, actual] = [chroma, chroma.map((from) => moved(from, dx, dy))].map((planes) =>
        coded ? [luma, ...planes] : decode(upsample([luma, ...planes])),
      );
      return { form, reference, actual, variant: `${name} chroma moved ${dx},${dy}`, noiseless: true };
    }
    const pictureOf = (cosited: boolean) =>
      coded ? subsample(full, cosited) : decode(upsample(subsample(full), cosited));
    return {
      form,
      reference: pictureOf(!left),
      actual: pictureOf(left),
      variant: `${name} ${left ? 'left' : 'centre'}`,
      noiseless: true,
    };
  },

  pitch(random, rgb) {
    const { form, name, reference } = start(random, rgb);
    if (random() < 0.2) {
      const slope = sign(random) * whole(random, 1, 12);
      const actual = redraw(reference, (from, x, y) => sampleAt(from, EDGES.wrap(x - y * slope, from.width), y));
      return { form, reference, actual, variant: `${name} rolled ${slope}` };
    }
    const padded = random() < 0.6;
    const junk = random() < 0.5;
    const count = form.model === 'rgb' ? 3 : 1;
    const padding = oneOf(random, [count, 2, 4 * count, whole(random, 1, 96), 64 - ((rgb[0].width * count) % 64)]);
    const actual = redraw(reference, (from, x, y, channel) => {
      const row = from.width * count;
      const extra = from === reference[0] || count === 3 ? padding : Math.ceil(padding / 2);
      const [written, read] = padded ? [row + extra, row] : [row, row + extra];
      const place = y * read + x * count + (count === 3 ? channel : 0);
      const [line, sample] = [Math.floor(place / written), place % written];
      if (sample >= row || line >= from.height) return junk ? random() * 255 : 0;
      return sampleAt(count === 3 ? reference[sample % 3] : from, Math.floor(sample / count), line);
    });
    return { form, reference, actual, variant: `${name} ${padded ? 'ignored' : 'invented'} ${padding}` };
  },

  'premultiplied-alpha'(random, rgb) {
    const { form, name, reference } = start(random, rgb, ['rgb8', 'rgb16', 'rgbFloat', 'grey8']);
    const { width, height } = rgb[0];
    const softness = oneOf(random, [2, 10, width / 2]);
    const alpha = layer(width, height, (x, y) =>
      Math.round(
        clip(128 + (255 * (Math.min(width, height) * 0.4 - Math.hypot(x - width / 2, y - height / 2))) / softness),
      ),
    );
    const straight = [...reference, alpha];
    const multiplied = [
      ...redraw(reference, (from, x, y) => (sampleAt(from, x, y) * sampleAt(alpha, x, y)) / 255),
      alpha,
    ];
    if (random() < 0.5) return { form, reference: straight, actual: multiplied, variant: `${name} multiplied` };
    return { form, reference: multiplied, actual: straight, variant: `${name} straight` };
  },

  'unwritten-edge'(random, rgb) {
    const { form, name, reference } = start(random, rgb);
    const [left, right, top, bottom] = oneOf(random, [
      [0, 1, 0, 0],
      [0, 0, 0, 1],
      [0, 1, 0, 1],
      [1, 0, 1, 0],
      [1, 1, 1, 1],
    ]).map((used) => used * oneOf(random, [1, 1, 2, whole(random, 3, 15)]));
    const fill = oneOf(random, [0, 0, 0, 205, 255, 'junk']);
    const { width, height } = rgb[0];
    const actual = redraw(reference, (from, x, y) => {
      const factor = from.width === width ? 1 : 2;
      const [u, v] = [x * factor, y * factor];
      const outside = u < left || v < top || u >= width - right || v >= height - bottom;
      return outside ? (fill === 'junk' ? random() * 255 : fill) : sampleAt(from, x, y);
    });
    return { form, reference, actual, variant: `${name} ${[left, right, top, bottom]} ${fill}`, noiseless: true };
  },

  'gain-offset'(random, rgb) {
    const { form, name, reference } = start(random, rgb);
    const kind = oneOf(random, ['gain', 'offset', 'both', 'each']);
    const lineOf = () => [
      kind === 'offset' ? 1 : 1 + sign(random) * between(random, 0.04, 0.35),
      kind === 'gain' ? 0 : sign(random) * between(random, 3, 30),
    ];
    const common = lineOf();
    const lines = reference.map(() => (kind === 'each' ? lineOf() : common));
    const actual = mapValues(reference, (v, channel) => v * lines[channel][0] + lines[channel][1]);
    return { form, reference, actual, variant: `${name} ${kind} ${lines[0].map((each) => each.toFixed(2))}` };
  },
};

/** `noise` is a standard deviation in 8-bit codes, added to the actual image. */
export function plant(cause: string, random: Random, rgb: Picture, noise = 0) {
  const { form, actual, reference, actualForm = form, round, noiseless, ...rest } = MISTAKES[cause](random, rgb);
  const noisy = noise > 0 && !noiseless;
  const seen = noisy
    ? mapValues(actual, (v, channel) =>
        channel === (form.model === 'grey' ? 1 : 3) ? v : v + noise * gaussian(random),
      )
    : actual;
  return { ...rest, noisy, actual: store(seen, actualForm, round), reference: store(reference, form) };
}
