/** The least milliseconds that `work` takes, over at least `runs` runs and `budgetMs`. `after` is not timed. */
export async function fastest<T>(
  work: () => T | Promise<T>,
  { runs = 3, budgetMs = 200, after }: { runs?: number; budgetMs?: number; after?: (result: T) => void } = {},
): Promise<number> {
  let least = Infinity;
  for (let run = 0, end = performance.now() + budgetMs; run < runs || performance.now() < end; run++) {
    const start = performance.now();
    const result = await work();
    least = Math.min(least, performance.now() - start);
    after?.(result);
  }
  return least;
}

/** The value that this share of the values does not exceed: 0.5 gives the median. */
export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(Math.ceil(share * values.length) - 1, 0)] as number;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
