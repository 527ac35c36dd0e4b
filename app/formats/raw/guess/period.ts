// The frames of a clip resemble each other, so the brightness of its rows repeats.
import { spread, tellingColumns } from './pitch.ts';

const [COLUMNS, ROWS] = [128, 48];
const [LEAST_PERIOD, LEAST_OVERLAP] = [32, 24];

/** The rows of bytes that may lie between frames: one for a still scene, a few for one that drifts, or none. */
export function findPeriods(data: Buffer, pitch: number, offset: number, rows: number): number[] {
  const columns = tellingColumns(data, pitch, offset, rows, COLUMNS);
  const sums = Int32Array.from({ length: rows }, (_, row) => {
    let sum = 0;
    for (const column of columns) sum += data[offset + row * pitch + column] as number;
    return sum;
  });
  const places = Array.from({ length: ROWS }, (_, point) => spread(point));
  const distances = Float64Array.from({ length: Math.max(rows - LEAST_OVERLAP, 0) }, (_, lag) => {
    let sum = 0;
    for (const place of places) {
      const row = Math.floor((rows - lag) * place);
      sum += Math.abs((sums[row + lag] as number) - (sums[row] as number));
    }
    return sum;
  });
  const at = (lag: number): number => distances[lag] ?? Infinity;
  const usual = distances.toSorted()[distances.length >> 1] ?? 0;
  const dips: number[] = [];
  // The top and the bottom of one picture may be alike by chance, so a sixth of a frame must repeat.
  for (let lag = LEAST_PERIOD; lag < Math.min(distances.length, (6 * rows) / 7); lag++) {
    const sides = Math.min(at(lag - (lag >> 3)), at(lag + (lag >> 3)), usual);
    if (at(lag) < 0.45 * sides && [-2, -1, 1, 2].every((step) => at(lag) <= at(lag + step))) dips.push(lag);
  }
  const least = Math.min(...dips.map(at));
  const period = dips.find((lag) => at(lag) <= 2 * least);
  if (period === undefined) return [];
  return at(period) === 0 ? [period] : [period - 1, period, period + 1];
}
