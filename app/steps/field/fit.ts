// The scale and offset that bring a field nearest to the exact distances.
import { medianOf } from '../../runtime/sampling.ts';

/** The exact distance in pixels, and how far the value is from the edge value. Neither has a sign. */
export type Pairing = readonly [distance: number, value: number];

const ROUNDS = 4;
/** In medians of the residuals. Wedges behind corners, and a field's real faults, must not tilt the line. */
const MOST_RESIDUAL = 3;

function lineThrough(pairs: readonly Pairing[]): { slope: number; start: number } {
  let [x, y, xx, xy] = [0, 0, 0, 0];
  for (const [distance, value] of pairs) {
    x += distance;
    y += value;
    xx += distance * distance;
    xy += distance * value;
  }
  const count = pairs.length;
  const variance = xx - (x * x) / count;
  const slope = variance > 1e-6 * count ? (xy - (x * y) / count) / variance : y / x;
  return { slope, start: (y - slope * x) / count };
}

/** Undefined if the values do not grow with the distance. */
export function fitScale(pairs: readonly Pairing[]): number | undefined {
  let line = lineThrough(pairs);
  for (let round = 0; round < ROUNDS; round++) {
    const { slope, start } = line;
    const residuals = pairs.map(([distance, value]) => Math.abs(value - start - slope * distance));
    const most = MOST_RESIDUAL * medianOf(residuals);
    line = lineThrough(pairs.filter((_, index) => (residuals[index] as number) <= most));
  }
  return line.slope > 0 && Number.isFinite(line.slope) ? line.slope : undefined;
}

export const fitOffset = (pairs: readonly Pairing[], scale: number): number =>
  medianOf(pairs.map(([distance, value]) => value / scale - distance)) || 0;
