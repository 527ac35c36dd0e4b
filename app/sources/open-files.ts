// Keeps files open between frames, so that an index is built once and a decoder carries on where it was.

import { ImageFile } from '../formats/index.ts';
import type { Source } from '../model/source.ts';
import { stampOf } from '../system/files.ts';
import { holdPipe, isPipe, placeOf } from '../system/pipes.ts';

const MAX_IDLE_FILES = 16;
/** An open file keeps its disk from being ejected, and a deleted file's space from being freed. */
const IDLE_SECONDS = 3;

interface Entry {
  opening: Promise<ImageFile>;
  users: number;
  idleSeconds?: number | undefined;
  timer?: NodeJS.Timeout;
}

export class OpenFiles {
  /** The least recently used comes first. */
  private readonly entries = new Map<string, Entry>();

  /** What a pipe gave is kept until `close`, since it cannot be read again. */
  private readonly pipes = new Map<string, ReturnType<typeof holdPipe>>();

  constructor(private readonly readsPipes: boolean) {}

  /** The file is as it is on disk now, and stays open for as long as `work` lasts. */
  async use<T>(source: Source, work: (file: ImageFile) => Promise<T>): Promise<T> {
    const { path, raw, axes } = source;
    const key = JSON.stringify([path, raw, axes]);
    const known = this.entries.get(key);
    if (known) {
      const [file, version] = await Promise.all([known.opening.catch(() => undefined), stampOf(placeOf(path))]);
      if (file?.input.version !== version) await this.drop(key, known);
    }
    const entry = this.entries.get(key) ?? { opening: this.open(source), users: 0 };
    this.entries.delete(key);
    this.entries.set(key, entry);
    entry.users++;
    clearTimeout(entry.timer);
    try {
      const file = await entry.opening;
      entry.idleSeconds = file.idleSeconds;
      return await work(file);
    } finally {
      await this.leave(key, entry);
    }
  }

  /** A file that is in use is closed when that use ends. */
  async close(): Promise<void> {
    await Promise.all([...this.entries].map(([key, entry]) => this.drop(key, entry)));
    const held = [...this.pipes.values()];
    this.pipes.clear();
    await Promise.allSettled(held.map(async (holding) => (await holding)()));
  }

  private async open(source: Source): Promise<ImageFile> {
    const { path } = source;
    if (this.readsPipes && (await isPipe(path)) && !this.pipes.has(path)) this.pipes.set(path, holdPipe(path));
    await this.pipes.get(path);
    return ImageFile.open(source);
  }

  private async leave(key: string, entry: Entry): Promise<void> {
    if (--entry.users > 0) return;
    if (this.entries.get(key) !== entry) return closeFile(entry);
    entry.timer = setTimeout(() => void this.drop(key, entry), 1000 * (entry.idleSeconds ?? IDLE_SECONDS)).unref();
    const surplus = [...this.entries].filter(([, { users }]) => users === 0).slice(0, -MAX_IDLE_FILES);
    await Promise.all(surplus.map((each) => this.drop(...each)));
  }

  private async drop(key: string, entry: Entry): Promise<void> {
    if (this.entries.get(key) !== entry) return;
    this.entries.delete(key);
    clearTimeout(entry.timer);
    if (entry.users === 0) await closeFile(entry);
  }
}

/** Its user has already been told if it could not be opened, and closing what was only read loses nothing. */
const closeFile = ({ opening }: Entry): Promise<void> => opening.then((file) => file.close()).catch(() => undefined);
