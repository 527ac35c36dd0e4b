// While a file is half-written or gone, a pane goes on showing its last good picture.
import { LRUCache } from 'lru-cache';
import { type Problem, problemOf, UserError } from '../model/errors.ts';

interface Versions {
  /** The cache key of the last version that could be read. */
  good: string;
  /** A later version that could not, so that it is not decoded for every frame drawn. */
  broken?: { key: string; problem: Problem };
}

export class LastGoodVersions {
  private readonly known = new LRUCache<string, Versions>({ max: 1024 });

  /** Loads the version `key` of a source, or else its last good one, as long as that is kept. */
  async load<Value>(
    source: string,
    key: string,
    isKept: (key: string) => boolean,
    load: (key: string) => Promise<Value>,
  ): Promise<{ value: Value; problem?: Problem }> {
    const known = this.known.get(source);
    if (known?.broken?.key !== key || !isKept(known.good)) {
      try {
        const value = await load(key);
        this.known.set(source, { good: key });
        return { value };
      } catch (error) {
        if (!(error instanceof UserError && known && isKept(known.good))) throw error;
        known.broken = { key, problem: problemOf(error) };
      }
    }
    return { value: await load(known.good), problem: known.broken.problem };
  }
}
