// Which of an array's axes are its frames (n), channels (c), rows (h) and columns (w).

import { MOST_COLOURS } from '../../model/channel-summary.ts';
import { type Triple, triple } from '../../model/colour.ts';
import { bytesPerWord } from '../../model/raw/fields.ts';
import { unsupported } from '../faults.ts';
import { roughEnd } from './smoothness.ts';
import { type Axis, countOf, type Tensor } from './tensor.ts';

const MOST_AXES = 4;
export const MOST_LAST_CHANNELS = 16;
/** Shorter axes show nothing of how smooth they are. */
const LEAST_SMOOTH_SIDE = 7;

export type Axes = Record<'n' | 'c' | 'h' | 'w', Axis>;

function axesOf({ shape, fortran, word }: Tensor): Axis[] {
  return shape.map((count, index) => {
    const faster = fortran ? shape.slice(0, index) : shape.slice(index + 1);
    return { count, stride: countOf(faster) * bytesPerWord(word) };
  });
}

/** The letters stand for the last axes. Those before them must be single, and a leading n or c may be absent. */
export function axesNamed(tensor: Tensor, letters: string): Axes | undefined {
  const axes = axesOf(tensor);
  const spare = axes.length - letters.length;
  const fits =
    spare >= 0 ? axes.slice(0, spare).every(({ count }) => count === 1) : /^n?c?$/.test(letters.slice(0, -spare));
  if (!fits || (axes.length > 1 && !/h.*w|w.*h/.test(letters))) return undefined;
  const single = { count: 1, stride: bytesPerWord(tensor.word) };
  const named = (letter: string): Axis => (letters.includes(letter) && axes[letters.indexOf(letter) + spare]) || single;
  return { n: named('n'), c: named('c'), h: named('h'), w: named('w') };
}

async function channelsComeFirst(tensor: Tensor, three: Triple<Axis>, isBatch: boolean): Promise<boolean> {
  const [first, middle, last] = three.map(({ count }) => count) as [number, number, number];
  // The small maps deep in a network, and its kernels, are no narrow colour pictures.
  if (last <= MOST_COLOURS) return isBatch && middle === last && first > MOST_LAST_CHANNELS;
  if (first <= MOST_COLOURS) return isBatch || last > MOST_LAST_CHANNELS || middle === last;
  if (!isBatch && Math.max(first, last) <= MOST_LAST_CHANNELS) return middle === last && first !== middle;
  const rough = Math.min(middle, last) >= LEAST_SMOOTH_SIDE ? await roughEnd(tensor, three) : undefined;
  if (rough) return rough === 'first';
  if (first === middle || middle === last) return first !== middle;
  return last > MOST_LAST_CHANNELS && 4 * first <= last;
}

/** From the shape where that is plain, and else from which axes are smooth. */
export async function guessAxes(tensor: Tensor): Promise<string> {
  const axes = axesOf(tensor);
  while (axes.length > MOST_AXES && axes[0]?.count === 1) axes.shift();
  if (axes.length > MOST_AXES)
    throw unsupported(`it has ${tensor.shape.length} dimensions, and an image has at most 4`);
  if (axes.length < 3) return 'hw'.slice(2 - axes.length);
  const isBatch = axes.length === MOST_AXES;
  return `${isBatch ? 'n' : ''}${
    (await channelsComeFirst(
      tensor,
      triple((index) => axes.at(index - 3) as Axis),
      isBatch,
    ))
      ? 'chw'
      : 'hwc'
  }`;
}
