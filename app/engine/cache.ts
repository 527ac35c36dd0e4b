// Images by key. It is more than a list of recent values: requests share work in flight, and images share memory.

import { addon, type Image, type Memory, type Place } from '../runtime/addon.ts';
import { Compute, type Context } from '../runtime/compute.ts';
import { releaseImage, retainImage, usersOf } from '../runtime/ownership.ts';
import { raisePriority } from '../runtime/scheduler.ts';

const MOST_ENTRIES = 256;
const SPARE_BYTES = 384 * 2 ** 20;
/** Room for the source and the results that a few panes show of it. */
const WORKING_IMAGES = 5;
/** A request that replaces a cancelled one often wants the same image, so its making goes on for this long. */
const GRACE_MS = 30;

type Make = (compute: Compute) => Promise<Image>;

interface Entry {
  making: Promise<Image>;
  /** Absent until it is made. */
  image?: Image;
  context: Context;
  controller: AbortController;
  /** Requests that have yet to take the image, and those among them that have not been cancelled. */
  takers: number;
  waiters: number;
  /** Shared by the results of one step on one image with different settings. */
  family: string | undefined;
}

const bytesOf = ({ planes }: Image): number => planes.reduce((sum, { pitch, height }) => sum + pitch * height, 0);

export class ImageCache {
  /** The least recently used first. */
  private readonly entries = new Map<string, Entry>();
  private readonly held = new Map<Memory, { bytes: number; users: number }>();
  /** Keys that were dropped as superseded. One that is asked for again was another pane's, and then stays. */
  private readonly superseded = new Set<string>();
  bytes = 0;

  constructor(private readonly budget: () => number) {}

  /** Whether the image is kept, or being made. */
  has(key: string): boolean {
    return this.entries.has(key);
  }

  /** The image for `key`, made if need be, and held by `compute`. Its making stops once nobody waits for it. */
  async get(compute: Compute, key: string, make: Make, family?: string): Promise<Image> {
    const { signal } = compute.context;
    signal?.throwIfAborted();
    const entry = this.entries.get(key) ?? this.begin(compute.context, key, make, family);
    this.entries.delete(key);
    this.entries.set(key, entry);
    if (entry.image) return compute.hold(entry.image);

    raisePriority(entry.context, compute.context.priority ?? 'normal');
    const leave = (): void => {
      entry.waiters--;
      setTimeout(() => entry.waiters === 0 && !entry.image && this.abandon(key, entry), GRACE_MS);
    };
    signal?.addEventListener('abort', leave, { once: true });
    entry.takers++;
    entry.waiters++;
    try {
      // Even a cancelled request waits, since the making may use images that it holds.
      const image = compute.hold(await entry.making);
      this.trim();
      signal?.throwIfAborted();
      return image;
    } finally {
      signal?.removeEventListener('abort', leave);
      entry.takers--;
    }
  }

  /** Drops every image. Requests keep those that they hold. */
  clear(): void {
    for (const [key, entry] of this.entries) if (entry.takers === 0) this.drop(key, entry);
  }

  /** For `onMemoryShort`. Drops the oldest images that take room in that place, and that no request is using. */
  giveBack(place: Place, bytes: number): boolean {
    const [goal, count] = [this.bytes - Math.max(bytes, 1), this.entries.size];
    const isSpare = (memory: Memory): boolean =>
      usersOf(memory) === this.held.get(memory)?.users && addon.isOn(memory, place);
    for (const [key, entry] of this.entries) {
      if (this.bytes <= goal) break;
      if (entry.takers === 0 && entry.image?.planes.some(({ memory }) => isSpare(memory))) this.drop(key, entry);
    }
    return this.entries.size < count;
  }

  private abandon(key: string, entry: Entry): void {
    if (this.entries.get(key) === entry) this.entries.delete(key);
    entry.controller.abort();
  }

  /** A drag then reuses the memory of its earlier results, where fresh pages would cost more than the step itself. */
  private dropSuperseded(family: string): void {
    if (this.superseded.size > MOST_ENTRIES) this.superseded.clear();
    const relatives = [...this.entries].filter(([, entry]) => entry.family === family && entry.takers === 0);
    for (const [key, entry] of relatives.slice(0, -1)) {
      this.drop(key, entry);
      this.superseded.add(key);
    }
  }

  private begin(outer: Context, key: string, make: Make, given: string | undefined): Entry {
    const family = this.superseded.has(key) ? undefined : given;
    if (family) this.dropSuperseded(family);
    const controller = new AbortController();
    const context = { ...outer, signal: controller.signal };
    const making = new Compute(context).use(async (compute) => {
      try {
        const image = await make(compute);
        controller.signal.throwIfAborted();
        entry.image = this.keep(image);
        return image;
      } catch (error) {
        this.abandon(key, entry);
        throw error;
      }
    });
    const entry: Entry = { making, context, controller, takers: 0, waiters: 0, family };
    return entry;
  }

  private keep(image: Image): Image {
    for (const { memory, offset, pitch, height } of image.planes) {
      const use = this.held.get(memory) ?? { bytes: 0, users: 0 };
      const bytes = Math.max(use.bytes, offset + pitch * height);
      this.held.set(memory, { bytes, users: use.users + 1 });
      this.bytes += bytes - use.bytes;
    }
    return retainImage(image);
  }

  private trim(): void {
    const largest = Math.max(0, ...[...this.entries.values()].map(({ image }) => (image ? bytesOf(image) : 0)));
    const limit = Math.min(this.budget(), SPARE_BYTES + WORKING_IMAGES * largest);
    for (const [key, entry] of this.entries) {
      if (this.bytes <= limit && this.entries.size <= MOST_ENTRIES) return;
      if (entry.takers === 0) this.drop(key, entry);
    }
  }

  private drop(key: string, { image }: Entry): void {
    this.entries.delete(key);
    if (!image) return;
    for (const { memory } of image.planes) {
      const use = this.held.get(memory);
      if (!use || --use.users > 0) continue;
      this.held.delete(memory);
      this.bytes -= use.bytes;
    }
    releaseImage(image);
  }
}
