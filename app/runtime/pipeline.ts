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
