import { addon, type Image, type Memory } from '../runtime/addon.ts';

const MOST_ENTRIES = 256;
const SPARE_BYTES = 384 * 2 ** 20;
/** Room for the source and the results that a few panes show of it. */
const WORKING_IMAGES = 5;

export interface Entry {
  image: Promise<Image>;
  /** Requests that are using it. */
  pins: number;
  /** Empty until the image is made. */
  memories: Memory[];
  bytes: number;
  /** Shared by the results of one step on one image with different settings. */
  family?: string | undefined;
}

/** Images by key, least recently used first. Images share memory, which is freed when the last of them goes. */
export class ImageCache {
  private readonly entries = new Map<string, Entry>();
  private readonly held = new Map<Memory, { bytes: number; users: number }>();
  /** Keys that were dropped as superseded. One that is asked for again was another pane's, and then stays. */
  private readonly superseded = new Set<string>();
  bytes = 0;

  constructor(private readonly budget: () => number) {}

  has(key: string): boolean {
    return this.entries.has(key);
  }

  /** The entry for `key`, made if need be. It stays until it is unpinned. The cache owns what `make` returns. */
  pin(key: string, make: () => Promise<Image>, family?: string): Entry {
    const entry = this.entries.get(key) ?? this.begin(key, make, family);
    this.entries.delete(key);
    this.entries.set(key, entry);
    entry.pins++;
    return entry;
  }

  /** Trims first, so that what a request has just used survives even where it alone is over the budget. */
  unpin(entries: Entry[]): void {
    if (entries.length > 0) this.trim();
    for (const entry of entries) entry.pins--;
  }

  /** Drops what no request is using. */
  clear(): void {
    for (const [key, entry] of this.entries) if (entry.pins === 0) this.drop(key, entry);
  }

  /** A drag then reuses the memory of its earlier results, where fresh pages would cost more than the step itself. */
  private dropSuperseded(family: string): void {
    if (this.superseded.size > MOST_ENTRIES) this.superseded.clear();
    const relatives = [...this.entries].filter(([, entry]) => entry.family === family && entry.pins === 0);
    for (const [key, entry] of relatives.slice(0, -1)) {
      this.drop(key, entry);
      this.superseded.add(key);
    }
  }

  private begin(key: string, make: () => Promise<Image>, given: string | undefined): Entry {
    const family = this.superseded.has(key) ? undefined : given;
    if (family) this.dropSuperseded(family);
    const made = async (): Promise<Image> => {
      try {
        return this.hold(entry, await make());
      } catch (error) {
        this.entries.delete(key);
        throw error;
      }
    };
    const entry: Entry = { image: Promise.resolve().then(made), pins: 0, memories: [], bytes: 0, family };
    return entry;
  }

  private hold(entry: Entry, image: Image): Image {
    for (const { memory, offset, pitch, height } of image.planes) {
      const use = this.held.get(memory) ?? { bytes: 0, users: 0 };
      const bytes = Math.max(use.bytes, offset + pitch * height);
      this.held.set(memory, { bytes, users: use.users + 1 });
      this.bytes += bytes - use.bytes;
      entry.bytes += pitch * height;
      entry.memories.push(memory);
    }
    return image;
  }

  private trim(): void {
    const largest = Math.max(0, ...[...this.entries.values()].map((entry) => entry.bytes));
    const limit = Math.min(this.budget(), SPARE_BYTES + WORKING_IMAGES * largest);
    for (const [key, entry] of this.entries) {
      if (this.bytes <= limit && this.entries.size <= MOST_ENTRIES) return;
      if (entry.pins === 0) this.drop(key, entry);
    }
  }

  private drop(key: string, entry: Entry): void {
    this.entries.delete(key);
    for (const memory of entry.memories) {
      const use = this.held.get(memory);
      if (!use || --use.users > 0) continue;
      this.held.delete(memory);
      this.bytes -= use.bytes;
      addon.release(memory);
    }
  }
}
