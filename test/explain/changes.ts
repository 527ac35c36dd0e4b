// Ordinary changes of content, which must get no explanation.
import {
  between,
  EDGES,
  FORMS,
  gaussian,
  inModel,
  layer,
  mapValues,
  moved,
  oneOf,
  type Picture,
  type Random,
  redraw,
  sampleAt,
  store,
  whole,
} from './pictures.ts';

function box(random: Random, [{ width, height }]: Picture, least: number, most: number) {
  const [across, down] = [width, height].map((size) => Math.ceil(size * between(random, least, most)));
  // One in four touches the border, where a change looks most like an unwritten edge.
  const [left, top] = [random() < 0.25 ? 0 : whole(random, 0, width - across), whole(random, 0, height - down)];
  const has = (x: number, y: number) => x >= left && x < left + across && y >= top && y < top + down;
  return { left, top, has };
}

const colourOf = (random: Random) => [0, 1, 2].map(() => random() * 255);

/** Rows of made-up letters, three strokes by five. */
function written(picture: Picture, area: ReturnType<typeof box>, ink: number, random: Random) {
  const strokes = layer(picture[0].width, picture[0].height, () => Number(random() < 0.5));
  return redraw(picture, (from, x, y) => {
    const [u, v] = [x >> 1, y >> 1];
    return area.has(x, y) && u % 4 < 3 && v % 8 < 5 && sampleAt(strokes, u, v) ? ink : sampleAt(from, x, y);
  });
}

/** Each gives the actual picture and the reference. `other` is another picture, of any size. */
export const CHANGES: Record<string, (random: Random, rgb: Picture, other: Picture) => Picture[]> = {
  'pasted patch'(random, rgb, other) {
    const { left, top, has } = box(random, rgb, 0.03, 0.6);
    return [
      redraw(rgb, (from, x, y, c) => (has(x, y) ? sampleAt(other[c], x - left, y - top) : sampleAt(from, x, y))),
      rgb,
    ];
  },
  'painted box'(random, rgb) {
    const [{ has }, colour] = [box(random, rgb, 0.03, 0.6), colourOf(random)];
    return [redraw(rgb, (from, x, y, c) => (has(x, y) ? colour[c] : sampleAt(from, x, y))), rgb];
  },
  'tinted region'(random, rgb) {
    const [{ has }, tint] = [box(random, rgb, 0.05, 0.6), oneOf(random, [1, -1, -20, 30])];
    return [redraw(rgb, (from, x, y) => sampleAt(from, x, y) + (has(x, y) ? tint : 0)), rgb];
  },
  'text change'(random, rgb) {
    const [area, ink] = [box(random, rgb, 0.1, 0.5), oneOf(random, [0, 255])];
    return [written(rgb, area, ink, random), written(rgb, area, ink, random)];
  },
  'moved object'(random, rgb) {
    const { has } = box(random, rgb, 0.1, 0.5);
    const [dx, dy] = [oneOf(random, [1, -2, 7, -25]), whole(random, -10, 10)];
    return [
      redraw(rgb, (from, x, y) => (has(x - dx, y - dy) ? sampleAt(from, x - dx, y - dy) : sampleAt(from, x, y))),
      rgb,
    ];
  },
  noise(random, rgb) {
    const deviation = oneOf(random, [0.4, 1, 3, 8, 25]);
    return [mapValues(rgb, (value) => value + deviation * gaussian(random)), rgb];
  },
  blur(random, rgb) {
    const deviation = between(random, 0.5, 3);
    const bell = (x: number) => Math.exp(-(x * x) / (2 * deviation ** 2));
    const pair = [rgb.map((from) => moved(from, 0, 0, bell, EDGES.mirror)), rgb];
    return random() < 0.5 ? pair : pair.reverse();
  },
  'another picture'(_, rgb, other) {
    const { width, height } = other[0];
    return [
      redraw(rgb, (from, x, y, c) =>
        sampleAt(other[c], Math.floor((x * width) / from.width), Math.floor((y * height) / from.height)),
      ),
      rgb,
    ];
  },
};

export function change(make: (typeof CHANGES)[string], random: Random, rgb: Picture, other: Picture) {
  const variant = oneOf(random, Object.keys(FORMS));
  const [actual, reference] = make(random, rgb, other).map((picture) =>
    store(inModel(picture, FORMS[variant]), FORMS[variant]),
  );
  return { actual, reference, variant };
}
