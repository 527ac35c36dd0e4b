// Planes and frames begin where a row of bytes is quite unlike the one above.
import type { Plan } from '../../../model/raw/layout.ts';
import { spread } from './pitch.ts';

/** All the seams of a file earn no more than this together, since a picture's own horizons are among them. */
const MOST_REWARD = 10;

/** For each row of bytes, how much more it differs from the row above than its neighbours do, in doublings. */
function seamsIn(data: Buffer, pitch: number, offset: number, most: number): Float32Array {
  const rows = Math.min(Math.floor((data.length - offset) / pitch), most);
  const columns = Array.from({ length: 96 }, (_, point) => Math.floor(pitch * spread(point)));
  const steps = Float32Array.from({ length: rows }, (_, row) => {
    const [start, above] = [offset + row * pitch, offset + Math.max(row - 1, 0) * pitch];
    // Nearly every column changes at a seam, but only some at an edge in the picture, so the mean is of logarithms.
    let sum = 0;
    for (const column of columns)
      sum += Math.log2(1 + Math.abs((data[start + column] as number) - (data[above + column] as number)));
    return sum / columns.length;
  });
  const near = (row: number, way: number): number => ((steps[row + way] ?? 0) + (steps[row + 2 * way] ?? 0)) / 2;
  return steps.map((step, row) => (row < 3 || row + 3 > rows ? 0 : step - Math.max(near(row, -1), near(row, 1))));
}

const rewardFor = (strength: number): number => 4 * Math.max(Math.min(strength, 1.8) - 0.7, 0);

/** Gives what a layout gains by ending its planes at seams, or loses by ending them elsewhere. */
export function seamJudge(data: Buffer, pitch: number, offset: number, rows: number): (plan: Plan) => number {
  const seams = seamsIn(data, pitch, offset, rows);
  const share =
    MOST_REWARD /
    Math.max(
      seams.reduce((sum, strength) => sum + rewardFor(strength), 0),
      MOST_REWARD,
    );
  const strengthAt = (byte: number): number =>
    Math.max(seams[Math.floor(byte / pitch)] ?? 0, seams[Math.ceil(byte / pitch)] ?? 0);
  return ({ planes, frameBytes }) => {
    const starts = [...new Set([...planes.map((plane) => plane.offset), frameBytes])].slice(1);
    const ends = planes.map((plane) => plane.offset + plane.pitch * plane.height);
    const edges = [...new Set([...starts, ...ends])];
    const isSeen = (byte: number): boolean => byte / pitch + 3 < seams.length;
    let reward = 0;
    for (let frame = 0; isSeen(frame); frame += frameBytes) {
      for (const edge of edges) reward += rewardFor(strengthAt(frame + edge));
    }
    // Cb and Cr can be too alike to leave a seam, and padding is judged on its own.
    const needed = [...new Set([starts[0] as number, frameBytes])].filter(
      (byte) => ends.includes(byte) && isSeen(byte),
    );
    return needed.reduce((sum, byte) => sum + 4 * Math.max(0.8 - strengthAt(byte), 0), 0) - share * reward;
  };
}
