// Overlaps the work on a clip's frames, in batches.
import type { ImageInfo } from '../model/image.ts';
import { threadCount } from './addon.ts';
import { memoryBudget } from './memory.ts';

const BATCH = { bytes: 32 * 2 ** 20, frames: 64 };
const MOST_AHEAD = 8;

export interface Span {
  from: number;
  count: number;
}

const bytesOf = ({ planes }: ImageInfo): number => planes.reduce((sum, { pitch, height }) => sum + pitch * height, 0);

/** How many frames like these make a batch, and how many batches to work on at once. */
export function paceFor(images: readonly ImageInfo[], batchBytes = BATCH.bytes): { size: number; ahead: number } {
  const bytes = Math.max(...images.map(bytesOf));
  const size = Math.max(Math.min(Math.floor(batchBytes / bytes), BATCH.frames), 1);
  const fitting = Math.floor(memoryBudget() / (16 * size * bytes));
  return { size, ahead: Math.max(Math.min(threadCount + 1, MOST_AHEAD, fitting), 1) };
}

export function* spansOf(from: number, end: number, size: number): Generator<Span> {
  for (let at = from; at < end; at += size) yield { from: at, count: Math.min(size, end - at) };
}

/**
 * Works on up to `ahead` items at once, and hands their results to `take` in order. Nothing is still running when it
 * throws, and the error is that of the earliest item.
 */
export async function inOrder<Item, Result>(
  items: Iterable<Item>,
  ahead: number,
  work: (item: Item) => Promise<Result>,
  take: (result: Result, item: Item) => void,
): Promise<void> {
  const running: [Promise<Result>, Item][] = [];
  const takeNext = async (): Promise<void> => {
    const [result, item] = running.shift() as [Promise<Result>, Item];
    take(await result, item);
  };
  try {
    for (const item of items) {
      const result = work(item);
      // It is awaited in its turn, and until then its failure must not count as unhandled.
      result.catch(() => {});
      if (running.push([result, item]) >= ahead) await takeNext();
    }
    while (running.length > 0) await takeNext();
  } finally {
    await Promise.allSettled(running.map(([result]) => result));
  }
}

/** Gives a function that runs what it is given one at a time, in the order of the calls. */
export function oneAtATime(): <T>(work: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
