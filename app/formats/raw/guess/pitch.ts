// A picture resembles itself one row on, so the pitch is the distance at which a file's bytes differ least.
import { setImmediate } from 'node:timers/promises';

const POINTS = 1200;
const [LEAST_PITCH, MOST_PITCH] = [32, 1 << 16];
/** Further than the largest pixel, so that one dip gives one pitch. */
const DIP_RADIUS = 24;
const DIPS = 3;

export interface Pitch {
  bytes: number;
  /** How much more the rows differ than at the best pitch, as a fraction. */
  excess: number;
  /** The same for rows two apart, which are the ones that match in a mosaic. */
  mosaicExcess: number;
}

/** Numbers from 0 up to 1 that spread evenly, and meet no period. */
export const spread = (index: number, step = 0.618033988749895): number => (0.5 + index * step) % 1;

/** Small differences count most, as edges say little. */
const COST = Uint16Array.from({ length: 511 }, (_, index) => 16 * Math.log2(1 + Math.abs(index - 255) / 2));

/** Moves a place off the low bytes of words and floats, whose noise would drown the picture in the byte above. */
type Telling = (at: number) => number;

function tellingBytes(data: Uint8Array): Telling {
  const phases = [0, 1, 2, 3].map((byte) => {
    let [sum, moving, smooth] = [0, 0, 0];
    for (let point = 0; point < POINTS; point++) {
      const at = 4 * Math.floor(0.15 * data.length * spread(point)) + byte;
      const step = Math.abs((data[at] ?? 0) - (data[at + 24] ?? 0));
      sum += step;
      moving += Number(step > 0);
      smooth += Number(step > 0 && (data[at] as number) >= 16 && (data[at + 24] as number) >= 16 && step < 16);
    }
    return { step: sum / (moving || 1), isPicture: smooth > moving / 3 && smooth > POINTS / 20 };
  });
  const onward = phases.map(({ step }, byte) =>
    step > 60 ? ([1, 2, 3].find((ahead) => phases[(byte + ahead) % 4]?.isPicture) ?? 0) : 0,
  );
  return (at) => at + (onward[at % 4] as number);
}

async function differencesByLag(data: Uint8Array, lags: number, telling: Telling): Promise<Float64Array> {
  const sums = new Float64Array(lags + 1);
  // The first plane takes at least the first third of a frame, and mostly two.
  const reach = Math.min(0.6 * data.length, data.length - lags - 4);
  for (let point = 0; point < POINTS; point++) {
    // Flat areas match at every lag, so each point is the busiest of a few.
    const tries = [0, 1, 2].map((attempt) => telling(Math.floor(reach * spread(3 * point + attempt))));
    const contrast = (at: number): number => Math.abs((data[at] as number) - (data[at + 12] ?? 0)) % 64;
    const at = tries.reduce((best, other) => (contrast(other) > contrast(best) ? other : best));
    const base = 255 - (data[at] as number);
    for (let lag = 1; lag <= lags; lag++) (sums[lag] as number) += COST[base + (data[at + lag] as number)] as number;
    if (point % 256 === 255) await setImmediate();
  }
  return sums;
}

/** At far more points, to tell neighbouring lags apart. */
function differenceAt(data: Uint8Array, lag: number, telling: Telling): number {
  const reach = 0.6 * data.length;
  let sum = 0;
  for (let point = 0; point < POINTS; point++) {
    const start = Math.floor(reach * spread(point));
    for (let at = start; at < start + 12; at++) {
      if (telling(at) === at) sum += COST[255 + (data[at + lag] ?? 0) - (data[at] ?? 0)] as number;
    }
  }
  return sum;
}

export async function findPitches(
  data: Uint8Array,
  fileBytes: number,
  isMosaic: (pitch: number) => boolean,
): Promise<Pitch[]> {
  const lags = Math.floor(Math.min(MOST_PITCH + DIP_RADIUS, 8 * Math.sqrt(fileBytes), data.length / 4));
  const telling = tellingBytes(data);
  const sums = await differencesByLag(data, lags, telling);
  const sumAt = (lag: number): number => (lag < 1 ? Infinity : (sums[lag] ?? Infinity));
  const around = (lag: number): number[] =>
    Array.from({ length: 2 * DIP_RADIUS + 1 }, (_, index) => lag - DIP_RADIUS + index);
  const byDepth = (a: number, b: number): number => sumAt(a) - sumAt(b);
  const dips: number[] = [];
  for (let lag = LEAST_PITCH; lag < lags; lag++) {
    let radius = 1;
    while (radius <= DIP_RADIUS && sumAt(lag - radius) > sumAt(lag) && sumAt(lag + radius) >= sumAt(lag)) radius++;
    if (radius > DIP_RADIUS) dips.push(lag);
  }
  const deepest = dips.sort(byDepth).slice(0, DIPS);
  // Slanted texture moves a dip by a pixel or so.
  const beside = deepest
    .slice(0, 1)
    .flatMap(around)
    .filter((lag) => lag >= LEAST_PITCH && lag < lags)
    .sort(byDepth);
  const closer = new Map(beside.slice(0, 16).map((lag) => [lag, differenceAt(data, lag, telling)]));
  const closest = [...closer.keys()].sort((a, b) => (closer.get(a) as number) - (closer.get(b) as number));
  const pitches = new Set([
    ...deepest,
    ...beside.slice(0, 4),
    ...closest.slice(0, 2),
    ...beside.filter((lag) => lag % 32 === 0),
    ...beside.filter((lag) => (2 * fileBytes) % lag === 0).slice(0, 2),
  ]);
  const excessOf = (bytes: number): number =>
    closer.has(bytes)
      ? (closer.get(bytes) as number) / (closer.get(closest[0] as number) || 1) - 1
      : sumAt(bytes) / (sumAt(deepest[0] as number) || 1) - 1;
  // Two rows side by side look like a picture too, and dither can even make them the better match.
  const half = (deepest[0] ?? 0) / 2;
  if (dips.includes(half) && excessOf(half) < 0.2) pitches.add(half);
  const isMultiple = (bytes: number): boolean =>
    [2, 3].some((rows) => pitches.has(bytes / rows) && excessOf(bytes / rows) < 0.2);
  const halves = [...pitches].filter((bytes) => excessOf(bytes) < 0.35).map((bytes) => bytes / 2);
  for (const bytes of halves) if (Number.isInteger(bytes) && isMosaic(bytes)) pitches.add(bytes);
  return [...pitches].map((bytes) => ({
    bytes,
    mosaicExcess: excessOf(2 * bytes),
    excess:
      excessOf(bytes) +
      (isMultiple(bytes) ? 0.3 : dips.includes(bytes) || bytes === closest[0] || bytes % 32 === 0 ? 0 : 0.03),
  }));
}

/** Places along a row, leaving out the low bytes of words and floats, which are noise. */
export function tellingColumns(data: Uint8Array, pitch: number, offset: number, rows: number, count: number): number[] {
  const isNoise = [0, 1, 2, 3].map((byte) => {
    let [sum, moving] = [0, 0];
    for (let point = 0; point < 128; point++) {
      const column = 4 * Math.floor((pitch / 8) * spread(point, 0.7548776662466927)) + byte;
      const at = offset + pitch * Math.floor((rows - 1) * spread(point)) + column;
      const step = Math.abs((data[at] ?? 0) - (data[at + pitch] ?? 0));
      sum += step;
      moving += Number(step > 0);
    }
    return sum > 50 * moving;
  });
  return Array.from({ length: count }, (_, point) => {
    const column = Math.floor(pitch * spread(point));
    const onward = [0, 1, 2, 3].find((step) => !isNoise[(column + step) % 4]) ?? 0;
    return Math.min(column + onward, pitch - 1);
  });
}
