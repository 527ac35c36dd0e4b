import { LastGoodVersions } from '../engine/last-good.ts';
import { problemOf } from '../model/errors.ts';
import type { Events, HostMessage, MenuCommand, Opened } from '../model/messages.ts';
import { filesOfSource, type Source } from '../model/source.ts';
import type { Workspace } from '../model/workspace.ts';
import { Sources } from '../sources/index.ts';
import { Access } from './access.ts';
import type { Host, Transport } from './host.ts';
import type { Profile } from './profile.ts';
import type { Review } from './review/review.ts';
import { SourceChanges } from './watching.ts';
import type { Workbench } from './workbench.ts';

/** What all clients have in common. */
export interface Shared {
  readonly workbench: Workbench;
  readonly profile: Profile;
  /** The samples lie in an archive that may move, so copies in the profile are shown. */
  readonly copiesSamples: boolean;
}

/** What the user chose, sorted out. */
export interface Found {
  opened?: Opened;
  saved?: { workspace: Workspace; path: string };
}

/** All that belongs to one window. It outlives a connection, so a page that crashes or reconnects loses nothing. */
export class Client {
  readonly access = new Access();
  readonly sources = new Sources((path) => this.access.check([path]));
  readonly lastGood = new LastGoodVersions();
  readonly changes = new SourceChanges(
    this.sources,
    (change) => this.emit('sourceChanged', change),
    (error) => this.showFailure(error),
  );
  readonly reviews = new Map<number, Review>();
  /** As its page last reported it. */
  workspace: Workspace | null;
  /** What the launch asked for, until a page has taken it. */
  launch: Promise<Found> | undefined;
  /** When its page crashed lately. */
  crashes: number[] = [];
  commands: MenuCommand[] = [];
  /** Where dialogs start. */
  readonly lastUsed: { folder?: string; suite?: string; chosenSuite?: string } = {};

  readonly #closing = new AbortController();
  readonly #heldEvents: HostMessage[] = [];
  #listener: Transport | undefined;

  constructor(
    readonly shared: Shared,
    readonly host: Host,
  ) {
    this.workspace = shared.profile.lastState.value;
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  /** Lets the page read these sources, and gives their versions, from which later changes count. */
  admit(sources: readonly Source[]): Promise<string[]> {
    this.access.grant(sources.flatMap(filesOfSource));
    return Promise.all(sources.map((source) => this.changes.look(source)));
  }

  /** Events wait until a page listens. */
  emit<Name extends keyof Events>(event: Name, payload: Events[Name]): void {
    if (this.#listener) this.#listener.post({ event, payload });
    else if (!this.closed.aborted) this.#heldEvents.push({ event, payload });
  }

  /** For work that no call waits for. */
  showFailure(error: unknown): void {
    this.emit('notice', problemOf(error));
  }

  showMenu(): void {
    this.host.showMenu(this.commands, this.shared.profile.recent);
  }

  listen(transport: Transport): void {
    this.#listener = transport;
    for (const event of this.#heldEvents.splice(0)) transport.post(event);
  }

  stopListening(transport: Transport): void {
    if (this.#listener === transport) this.#listener = undefined;
  }

  async closeReview(id: number): Promise<void> {
    const review = this.reviews.get(id);
    this.reviews.delete(id);
    await review?.close();
  }

  async closeReviews(): Promise<void> {
    await Promise.all([...this.reviews.keys()].map((id) => this.closeReview(id)));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#listener = undefined;
    this.changes.watch([]);
    await this.closeReviews();
    await this.sources.close();
  }
}
