// Padding is constant, a copy of the edge, or junk; a picture is none of these.
import type { ChannelView } from './picture.ts';
import { spread } from './pitch.ts';

const POINTS = 40;
const PLACES = Array.from({ length: POINTS }, (_, point) => spread(point));
/** Edges are copied to fill a codec's block at most; more is a pattern of stripes. */
const MOST_COPIES = 64;
const STRIDE = 16;
/** Random bytes differ by 85 on average. */
export const JUNK = 48;

/** A sample by its line, which is a row or a column, and its place along it. */
type Lines = (line: number, along: number) => number;

export interface Use {
  /** The lines up to the last that looks like part of a picture. */
  lines: number;
  /** The first lines that are as blank as the last. Bars and borders lie on both sides, and padding on one. */
  bar: number;
}

function useOf(sample: Lines, count: number, least: number, length: number): Use {
  const places = PLACES.map((place) => Math.floor((length - 1) * place));
  const fill = sample(count - 1, 0);
  const isBlank = (line: number): boolean => places.every((along) => sample(line, along) === fill);
  const step = (line: number, lines: number, onward: number): number =>
    places.reduce((sum, along) => sum + Math.abs(sample(line + lines, along + onward) - sample(line, along)), 0) /
    POINTS;
  const isCopy = (line: number): boolean => step(line, -1, 0) === 0;
  const isRough = (line: number): boolean => step(line, -1, 0) > JUNK || step(line, 0, 1) > JUNK;
  // One line of junk may look like a picture by chance; two do not.
  const isJunk = (line: number): boolean => isRough(line) || isRough(line - 1);
  const isPadding = [isBlank, isCopy, isJunk].find((isKind) => isKind(count - 1));
  let lines = count;
  // Wide padding is crossed in strides, stopping short of the last, which may have met a flat part of the picture.
  while (lines - STRIDE > least && isPadding?.(lines - STRIDE / 2) && isPadding(lines - STRIDE)) lines -= STRIDE;
  lines = Math.min(lines + STRIDE, count);
  while (lines > least && isPadding?.(lines - 1)) lines--;
  // A few lines that carry on from the picture are part of it.
  const isReal = lines > least && (count - lines > 5 || (lines < count && step(lines, -1, 0) > 3));
  if (!isReal || (isPadding === isCopy && count - lines >= MOST_COPIES)) return { lines: count, bar: 0 };
  let bar = 0;
  while (isPadding === isBlank && bar < lines && isBlank(bar)) bar++;
  return { lines, bar };
}

export const columnsInUse = ({ at, plane }: ChannelView): Use =>
  useOf(at, plane.width, Math.max(plane.width / 8, 3), plane.height);

export const rowsInUse = ({ at, plane }: ChannelView, width: number): Use =>
  useOf((y, x) => at(x, y), plane.height, Math.max(plane.height / 2, 3), width);

/** Whether a column is junk, or only repeats the one before it. */
export function isSpare({ at }: ChannelView, column: number, height: number): boolean {
  const stepTo = (x: number): number =>
    PLACES.map((place) => Math.floor(height * place)).reduce((sum, y) => sum + Math.abs(at(x, y) - at(x - 1, y)), 0);
  const [last, before] = [stepTo(column), stepTo(column - 1)];
  return before > 0 && (last === 0 || last > Math.max(4 * before, JUNK * POINTS));
}

/** Whether a row could be a line round the picture. Junk and grey cannot, nor can zero under luma of video levels. */
export function mayBeBorder({ name, at, plane }: ChannelView, row: number): boolean {
  const columns = PLACES.map((place) => Math.floor((plane.width / 3) * place));
  const fill = at(0, row);
  if (columns.some((x) => at(x, row) !== fill))
    return columns.reduce((sum, x) => sum + Math.abs(at(x, row) - at(x + 1, row)), 0) < JUNK * POINTS;
  if (fill > 24 && fill < 230) return false;
  return name !== 'y' || fill > 0 || columns.some((x, index) => at(x, Math.floor((row * index) / POINTS)) < 8);
}
