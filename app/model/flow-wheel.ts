// The colours of directions, as in the Middlebury benchmark and the papers that follow it: right is red, down yellow.
import { type Triple, triple } from './colour.ts';

/** Each corner of the wheel, and the steps from it to the next. */
const CORNERS: [Triple, number][] = [
  [[255, 0, 0], 15],
  [[255, 255, 0], 6],
  [[0, 255, 0], 4],
  [[0, 255, 255], 11],
  [[0, 0, 255], 13],
  [[255, 0, 255], 6],
];
/** The wheel stops one step short of red. */
const STEPS = 54;

/** `turn` runs from 0 to 1, from +x towards +y. */
export function colourOfDirection(turn: number): Triple {
  let [place, corner] = [turn * STEPS, 0];
  const at = (index: number): [Triple, number] => CORNERS[index % CORNERS.length] as [Triple, number];
  while (place > at(corner)[1]) place -= at(corner++)[1];
  const [[from, steps], [to]] = [at(corner), at(corner + 1)];
  return triple((c) => Math.round(from[c] + ((to[c] - from[c]) * place) / steps));
}
