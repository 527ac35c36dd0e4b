import { addon, type Image, type Memory } from './addon.ts';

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
}

/** Images by key, least recently used first. Images share memory, which is freed when the last of them goes. */
export class ImageCache {
  private readonly entries = new Map<string, Entry>();
  private readonly held = new Map<Memory, { bytes: number; users: number }>();
  bytes = 0;

  constructor(private readonly budget: () => number) {}

  has(key: string): boolean {
    return this.entries.has(key);
  }

  /** The entry for `key`, made if need be. It stays until it is unpinned. The cache owns what `make` returns. */
  pin(key: string, make: () => Promise<Image>): Entry {
    const entry = this.entries.get(key) ?? this.begin(key, make);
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

  private begin(key: string, make: () => Promise<Image>): Entry {
    const made = async (): Promise<Image> => {
      try {
        return this.hold(entry, await make());
      } catch (error) {
        this.entries.delete(key);
        throw error;
      }
    };
    const entry: Entry = { image: Promise.resolve().then(made), pins: 0, memories: [], bytes: 0 };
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
