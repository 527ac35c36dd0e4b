import { readImage } from '../formats/index.ts';
import { UserError } from '../model/errors.ts';
import type { Recipe, Source, Step } from '../model/recipe.ts';
import type { Image } from '../runtime/addon.ts';
import { Compute } from '../runtime/compute.ts';
import { groundworkOf } from '../steps/threshold.ts';
import { stampOf } from '../system/files.ts';
import type { Entry, ImageCache } from './cache.ts';
import { applyStep } from './evaluate.ts';

/** An image, and the key that everything made of it builds on. */
export interface Evaluated {
  key: string;
  image: Image;
}

/** Per source, the cache keys of the last version of its file that could be read, and of a later one that could not. */
export type Versions = Map<string, { good: string; broken?: { key: string; fault: string } }>;

/** One request's use of the cache. What it evaluates stays alive until `close`. */
export class Session {
  private readonly pinned: Entry[] = [];
  /** By path, why a file that this request read gave only its last good picture. */
  readonly faults = new Map<string, string>();

  constructor(
    readonly compute: Compute,
    private readonly cache: ImageCache,
    private readonly versions: Versions,
    readonly signal?: AbortSignal,
  ) {}

  /** Other requests may wait for the same image, so once begun it is made whatever becomes of this one. */
  async cached(key: string, make: (compute: Compute) => Promise<Image>, family?: string): Promise<Evaluated> {
    this.signal?.throwIfAborted();
    const entry = this.cache.pin(
      key,
      () => new Compute(this.compute.status).use(async (compute) => compute.keep(await make(compute))),
      family,
    );
    this.pinned.push(entry);
    return { key, image: await entry.image };
  }

  /** The file as it is now; or, while it is half-written or gone, its last good picture, marked `stale`. */
  async read(source: Source): Promise<Evaluated & { stale?: boolean }> {
    const name = JSON.stringify([source.path, source.raw, source.frame ?? 0]);
    const key = `${name} ${await stampOf(source.path)}`;
    const load = (version: string): Promise<Evaluated> => this.cached(version, (compute) => readImage(compute, source));
    const known = this.versions.get(name);
    if (known?.broken?.key !== key || !this.cache.has(known.good)) {
      try {
        const fresh = await load(key);
        this.versions.set(name, { good: key });
        return fresh;
      } catch (error) {
        if (!(error instanceof UserError && known && this.cache.has(known.good))) throw error;
        known.broken = { key, fault: error.message };
      }
    }
    this.faults.set(source.path, known.broken.fault);
    return { ...(await load(known.good)), stale: true };
  }

  async resolve({ source, steps }: Recipe): Promise<Evaluated> {
    let current: Evaluated = await this.read(source);
    for (const step of steps) {
      const groundwork = groundworkOf(current.image, step);
      if (groundwork) current = await this.apply(current, groundwork);
      current = await this.apply(current, step);
    }
    return current;
  }

  private async apply({ key, image }: Evaluated, step: Step): Promise<Evaluated> {
    const reference = step.op === 'difference' ? await this.resolve(step.reference) : undefined;
    return this.cached(
      `${key} ${JSON.stringify(step)} (${reference?.key ?? ''})`,
      (compute) => applyStep(compute, image, step, async () => reference?.image as Image),
      `${key} ${step.op}`,
    );
  }

  async evaluate(recipe: Recipe): Promise<Image> {
    return (await this.resolve(recipe)).image;
  }

  close(): void {
    this.cache.unpin(this.pinned.splice(0));
    for (const [name, { good }] of this.versions) if (!this.cache.has(good)) this.versions.delete(name);
  }
}
