// Padding is constant, a copy of the edge, or junk; a picture is none of these.
import type { ChannelView } from './picture.ts';
import { spread } from './pitch.ts';

const POINTS = 40;
/** Random bytes differ by 85 on average. */
const JUNK = 48;

/** A sample by its line, which is a row or a column, and its place along it. */
type Lines = (line: number, along: number) => number;

export interface Use {
  /** The lines up to the last that looks like part of a picture. */
  lines: number;
  /** The first line is as blank as the last, so they are more likely a border or a backdrop. */
  framed: boolean;
}

function useOf(sample: Lines, count: number, least: number, length: number): Use {
  const places = Array.from({ length: POINTS }, (_, point) => Math.floor((length - 1) * spread(point)));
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
  while (lines > least && isPadding?.(lines - 1)) lines--;
  // A few lines that carry on from the picture are part of it.
  const isReal = lines > least && (count - lines > 5 || step(lines, -1, 0) > 3);
  return { lines: isReal ? lines : count, framed: isBlank(0) };
}

export const columnsInUse = ({ at, plane }: ChannelView): Use =>
  useOf(at, plane.width, Math.max(plane.width / 8, 3), plane.height);

export const rowsInUse = ({ at, plane }: ChannelView, width: number): Use =>
  useOf((y, x) => at(x, y), plane.height, Math.max(plane.height / 2, 3), width);
