// Plain float64 definitions, written apart from the product's code and as slowly as is clearest.

const sinc = (x) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
const lanczos = (lobes) => ({ radius: lobes, at: (x) => sinc(x) * sinc(x / lobes) });
const mitchell = (B, C) => ({
  radius: 2,
  at: (x) =>
    x < 1
      ? ((12 - 9 * B - 6 * C) * x ** 3 + (-18 + 12 * B + 6 * C) * x ** 2 + (6 - 2 * B)) / 6
      : ((-B - 6 * C) * x ** 3 + (6 * B + 30 * C) * x ** 2 + (-12 * B - 48 * C) * x + (8 * B + 24 * C)) / 6,
});
// The polynomial through four neighbouring nodes that is 1 at node 0.
const lagrange = (x) => (x < 1 ? [-1, 1, 2] : [1, 2, 3]).reduce((product, node) => (product * (x - node)) / -node, 1);

const KERNELS = {
  linear: { radius: 1, at: (x) => 1 - x },
  cubic: { radius: 2, at: lagrange },
  bspline: mitchell(1, 0),
  'catmull-rom': mitchell(0, 0.5),
  b05c03: mitchell(0.5, 0.3),
  lanczos: lanczos(3),
  'lanczos-advanced': lanczos(3),
  sinc: lanczos(16),
};

/** The weight of every source sample in result sample d, or undefined if d is not written. */
function weightsOf(d, size, factor, shift, { filter, antialias }, [from, to] = [0, size]) {
  const centre = (d + 0.5 - shift) / factor;
  if (centre < from - 1e-9 || centre > to + 1e-9) return undefined;
  const weights = new Float64Array(size);
  const clamped = (i) => Math.min(Math.max(i, 0), size - 1);
  const width = factor < 1 && (antialias || filter === 'lanczos-advanced') ? 1 / factor : 1;
  if (filter === 'super' || (filter === 'nearest' && width > 1)) {
    for (let i = 0; i < size; i++) {
      weights[i] = Math.max(Math.min(i + 1, centre + 0.5 / factor) - Math.max(i, centre - 0.5 / factor), 0);
    }
  } else if (filter === 'nearest') {
    weights[clamped(Math.floor(centre + 1e-9))] = 1;
  } else {
    const { radius, at } = KERNELS[filter];
    for (let i = Math.floor(centre - radius * width) - 1; i <= centre + radius * width; i++) {
      const distance = Math.abs(i + 0.5 - centre) / width;
      if (distance < radius && (filter !== 'lanczos-advanced' || i === clamped(i))) weights[clamped(i)] += at(distance);
    }
  }
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

/** Unrounded and unclipped. */
export function referenceResize(data, width, height, channels, options) {
  const { factor, shift = [0, 0], size, fill = 0, srcRoi: s, dstRoi: d } = options;
  const axis = (length, source, index, span) =>
    Array.from({ length }, (_, i) => weightsOf(i, source, factor[index], shift[index], options, span));
  const across = axis(size.width, width, 0, s && [s.x, s.x + s.width]);
  const down = axis(size.height, height, 1, s && [s.y, s.y + s.height]);
  const result = new Float64Array(size.width * size.height * channels).fill(fill);
  for (const [y, rowWeights] of down.entries()) {
    if (!rowWeights || (d && (y < d.y || y >= d.y + d.height))) continue;
    const line = new Float64Array(width * channels);
    for (let j = 0; j < height; j++)
      for (let i = 0; i < line.length; i++) line[i] += rowWeights[j] * data[j * line.length + i];
    for (const [x, weights] of across.entries()) {
      if (!weights || (d && (x < d.x || x >= d.x + d.width))) continue;
      for (let c = 0; c < channels; c++) {
        result[(y * size.width + x) * channels + c] = weights.reduce(
          (sum, weight, i) => sum + weight * line[i * channels + c],
          0,
        );
      }
    }
  }
  return result;
}

const KR_KB = { bt601: [0.299, 0.114], bt709: [0.2126, 0.0722], bt2020: [0.2627, 0.0593] };

/** ITU-R's equations, from R'G'B' in 0..1 to unrounded codes. */
export function referenceYcbcr([r, g, b], matrix, range, depth) {
  const [kr, kb] = KR_KB[matrix];
  const y = kr * r + (1 - kr - kb) * g + kb * b;
  const [cb, cr] = [(b - y) / (2 - 2 * kb), (r - y) / (2 - 2 * kr)];
  if (range === 'limited') return [219 * y + 16, 224 * cb + 128, 224 * cr + 128].map((code) => code * 2 ** (depth - 8));
  return [y, cb, cr].map((value, c) => value * (2 ** depth - 1) + (c ? 2 ** (depth - 1) : 0));
}

/** For each pixel, the distance to the nearest pixel of the other side less 0.5, positive inside. */
export function bruteForceDistance(inside, width, height) {
  return Float64Array.from(inside, (own, i) => {
    let least = Infinity;
    for (let j = 0; j < width * height; j++) {
      if (inside[j] === own) continue;
      least = Math.min(least, ((j % width) - (i % width)) ** 2 + (Math.floor(j / width) - Math.floor(i / width)) ** 2);
    }
    return (own ? 1 : -1) * (Math.sqrt(least) - 0.5);
  });
}

/** Of one channel, over the pixels for which `counts(index)` holds. */
export function referenceNorms(actual, reference, channels, channel, counts = (_pixel) => true) {
  const pixels = Array.from({ length: actual.length / channels }, (_, i) => i).filter(counts);
  const errors = pixels.map((i) => Math.abs(actual[i * channels + channel] - reference[i * channels + channel]));
  const normsOf = (values) => ({
    inf: values.reduce((most, value) => Math.max(most, value), 0),
    l1: values.reduce((sum, value) => sum + value, 0),
    l2: Math.sqrt(values.reduce((sum, value) => sum + value * value, 0)),
  });
  const error = normsOf(errors);
  return {
    error,
    reference: normsOf(pixels.map((i) => Math.abs(reference[i * channels + channel]))),
    counted: pixels.length,
    differing: errors.filter(Boolean).length,
    worst: pixels[errors.indexOf(error.inf)],
  };
}
