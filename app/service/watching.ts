import type { Events } from '../model/messages.ts';
import { type Source, sourceId } from '../model/source.ts';
import type { Sources } from '../sources/index.ts';

/** Tells one client when a source is no longer as that client knows it. */
export class SourceChanges {
  readonly #versions = new Map<string, Promise<string | undefined>>();
  readonly #stops = new Map<string, () => void>();

  constructor(
    private readonly sources: Sources,
    private readonly announce: (change: Events['sourceChanged']) => void,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** The version now, which is announced if it differs from that of the last look. */
  look(source: Source): Promise<string> {
    const id = sourceId(source);
    // In turn, so that an older version never comes after a newer one.
    const now = Promise.resolve(this.#versions.get(id)).then(async (before) => {
      const version = await this.sources.versionOf(source);
      if (before !== undefined && before !== version) this.announce({ id, version });
      return version;
    });
    this.#versions.set(
      id,
      now.catch(() => undefined),
    );
    return now;
  }

  /** Watches these sources and no others. One that has changed while it was not watched is announced now. */
  watch(sources: readonly Source[]): void {
    const wanted = new Map(sources.map((source) => [sourceId(source), source]));
    for (const [id, stop] of this.#stops) {
      if (wanted.delete(id)) continue;
      stop();
      this.#stops.delete(id);
    }
    for (const [id, source] of wanted) {
      const look = (): void => void this.look(source).catch(this.onFailure);
      this.#stops.set(id, this.sources.watch(source, look));
      look();
    }
  }
}
