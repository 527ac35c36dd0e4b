import { UserError } from '../model/errors.ts';

export const notOpened = (path: string): UserError =>
  new UserError('not-opened', `${path} has not been opened in this window.`, { path });

/** The files and folders that one user opened. Their page may name these, spelt as it was given them, and no others. */
export class Access {
  readonly #granted = new Set<string>();

  grant(paths: Iterable<string>): void {
    for (const path of paths) this.#granted.add(path);
  }

  check(paths: Iterable<string>): void {
    for (const path of paths) if (!this.#granted.has(path)) throw notOpened(path);
  }
}
