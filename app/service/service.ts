// Serves the window's page. It knows neither Electron nor how messages travel.
import { problemOf } from '../model/errors.ts';
import type { Notice } from '../model/messages.ts';
import type { BackendChoice } from '../model/queries.ts';
import { Client, type Shared } from './client.ts';
import type { Host } from './host.ts';
import { Profile } from './profile.ts';
import { Workbench } from './workbench.ts';

export interface ServiceOptions {
  profileFolder: string;
  backend?: BackendChoice | undefined;
  copiesSamples?: boolean;
}

export class Service implements Shared {
  readonly workbench: Workbench;
  readonly profile: Profile;
  readonly copiesSamples: boolean;
  readonly #clients = new Set<Client>();

  constructor({ profileFolder, backend, copiesSamples = false }: ServiceOptions) {
    this.copiesSamples = copiesSamples;
    this.workbench = new Workbench({ backend, onNotice: (note) => this.#tellAll(note) });
    this.profile = new Profile(profileFolder, {
      onRecent: () => this.#showRecent(),
      onFailure: (error) => this.#tellAll(problemOf(error)),
    });
  }

  /** Its page reaches it through `serve`. */
  addClient(host: Host): Client {
    const client = new Client(this, host);
    this.#clients.add(client);
    client.closed.addEventListener('abort', () => this.#clients.delete(client));
    return client;
  }

  /** Settles once the profile is on disk. */
  async close(): Promise<void> {
    await Promise.all([...this.#clients].map((client) => client.close()));
    this.workbench.close();
    await this.profile.saved();
  }

  #tellAll(notice: Notice): void {
    for (const client of this.#clients) client.emit('notice', notice);
  }

  #showRecent(): void {
    for (const client of this.#clients) {
      client.emit('recent', { paths: this.profile.recent });
      client.showMenu();
    }
  }
}
