// Planes and frames begin where a row of bytes is quite unlike the one above.
import type { Plan } from '../../../model/raw/layout.ts';
import { findPeriods } from './period.ts';
import { tellingColumns } from './pitch.ts';

/** All the seams of a file earn no more than this together, since a picture's own horizons are among them. */
const MOST_REWARD = 10;
const PERIOD_REWARD = 7;
const LEAST_ROWS = 32;
/** In doublings. Random bytes differ from anything by nearly 6. */
const JUNK_STEP = 5.3;
const DOUBLINGS = Float32Array.from({ length: 256 }, (_, step) => Math.log2(1 + step));

/** For each row of bytes, how much it differs from the row above, in doublings. */
function stepsIn(data: Buffer, pitch: number, offset: number, most: number): Float32Array {
  const rows = Math.min(Math.floor((data.length - offset) / pitch), most);
  const columns = tellingColumns(data, pitch, offset, rows, 96);
  return Float32Array.from({ length: rows }, (_, row) => {
    const [start, above] = [offset + row * pitch, offset + Math.max(row - 1, 0) * pitch];
    // Nearly every column changes at a seam, but only some at an edge in the picture, so the mean is of logarithms.
    let sum = 0;
    for (const column of columns)
      sum += DOUBLINGS[Math.abs((data[start + column] as number) - (data[above + column] as number))] as number;
    return sum / columns.length;
  });
}

/** How far each step stands above those on the side that `pick` chooses. */
function standingOut(steps: Float32Array, pick: (above: number, below: number) => number): Float32Array {
  const near = (row: number, way: number): number => ((steps[row + way] ?? 0) + (steps[row + 2 * way] ?? 0)) / 2;
  return steps.map((step, row) => (row < 3 || row + 3 > steps.length ? 0 : step - pick(near(row, -1), near(row, 1))));
}

/** The first few rows at which something new starts, and the plainest. Junk starts and ends with no seam. */
function breaksIn(steps: Float32Array): number[] {
  const rises = standingOut(steps, Math.min);
  const riseAt = (row: number): number => rises[row] ?? 0;
  const rows = [...rises.keys()].filter(
    (row) => row >= LEAST_ROWS && riseAt(row) > 0.5 && riseAt(row) >= Math.max(riseAt(row - 1), riseAt(row + 1)),
  );
  const plainest = rows.toSorted((a, b) => riseAt(b) - riseAt(a));
  const clear = rows.filter((row) => riseAt(row) > riseAt(plainest[0] as number) / 3);
  return [...new Set([...clear.slice(0, 5), ...plainest.slice(0, 3)])];
}

const rewardFor = (strength: number): number => 4 * Math.max(Math.min(strength, 1.8) - 0.7, 0);

/** Whether a row starts as the first does. The right of a row may be padding. */
function startsAsTop(data: Buffer, pitch: number, offset: number, row: number): boolean {
  const start = offset + row * pitch;
  return data.compare(data, offset, offset + (pitch >> 2), start, start + (pitch >> 2)) === 0;
}

function barIn(data: Buffer, pitch: number, offset: number, rows: number): number {
  let bar = 0;
  while (bar < rows / 2 && startsAsTop(data, pitch, offset, bar)) bar++;
  // Stripes that run downwards are no bar. 48 bytes are whole pixels in every format.
  const isBlank = data.subarray(offset, offset + (pitch >> 2)).every((byte, at, row) => byte === row[at % 48]);
  return isBlank && bar >= 3 && bar < rows / 2 ? bar : 0;
}

export interface Seams {
  /** The blank rows at the top. */
  bar: number;
  /** The rows at which a plane or a frame may end. */
  breaks: number[];
  /** What a layout gains by ending its planes at seams, or loses by ending them elsewhere. */
  cost(plan: Plan): number;
}

export function findSeams(data: Buffer, pitch: number, offset: number, rows: number): Seams {
  const steps = stepsIn(data, pitch, offset, rows);
  const seams = standingOut(steps, Math.max);
  const share =
    MOST_REWARD /
    Math.max(
      seams.reduce((sum, strength) => sum + rewardFor(strength), 0),
      MOST_REWARD,
    );
  const strengthAt = (byte: number): number =>
    Math.max(seams[Math.floor(byte / pitch)] ?? 0, seams[Math.ceil(byte / pitch)] ?? 0);
  // Junk starts with no seam, and the file's last rows have too few below them to show one.
  const endingAt = (byte: number): number => {
    const row = Math.floor(byte / pitch);
    const [before = 0, above = 0, step = 0] = steps.subarray(Math.max(row - 2, 0), row + 1);
    return step > JUNK_STEP || row + 3 >= steps.length ? step - Math.min(before, above) : strengthAt(byte);
  };
  const bar = barIn(data, pitch, offset, steps.length);
  const periods = findPeriods(data, pitch, offset + bar * pitch, steps.length - bar);
  // A scene that moves repeats a few rows early or late.
  const drift = (rows: number): number => (periods.length > 1 ? 1 + rows / 100 : 1);
  const repeatsAt = (bytes: number): boolean => periods.some((rows) => Math.abs(bytes / pitch - rows) < drift(rows));
  const cost = ({ planes, frameBytes }: Plan): number => {
    const starts = [...new Set([...planes.map((plane) => plane.offset), frameBytes])].slice(1);
    const ends = planes.map((plane) => plane.offset + plane.pitch * plane.height);
    // A seam under a lone plane, or one row before the next plane, is as likely a border.
    const padded = starts.length > 1 ? ends.filter((end) => !starts.includes(end + pitch)) : [];
    const edges = [...new Set([...starts, ...padded])];
    const isSeen = (byte: number): boolean => byte / pitch + 3 < seams.length;
    let reward = 0;
    for (let frame = 0; isSeen(frame); frame += frameBytes) {
      for (const edge of edges) reward += rewardFor(strengthAt(frame + edge));
    }
    // Cb and Cr can be too alike to leave a seam, and padding is judged on its own.
    const needed = [...new Set([starts[0] as number, frameBytes])].filter(
      (byte) => ends.includes(byte) && byte / pitch + 1 <= steps.length && !repeatsAt(byte),
    );
    // Planes of red, green and blue repeat too.
    const isRgb = planes.some(({ fields }) => fields[0]?.channel === 'g');
    const repeats = Number(repeatsAt(frameBytes) || (isRgb && repeatsAt(starts[0] as number)));
    return (
      -PERIOD_REWARD * repeats +
      needed.reduce((sum, byte) => sum + 4 * Math.max(0.8 - Math.max(strengthAt(byte), endingAt(byte)), 0), 0) -
      share * reward
    );
  };
  // A bar below the picture belongs to it, and is as high as the one above.
  const breaks = breaksIn(steps).flatMap((row) =>
    bar && startsAsTop(data, pitch, offset, row + 2) ? [row + bar, row + bar + 1] : [row],
  );
  return { bar, breaks: [...breaks, ...periods], cost };
}
