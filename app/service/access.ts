import { UserError } from '../model/errors.ts';
import { type Numbering, numberIn } from '../model/numbered.ts';
import { numberingAt } from '../system/numbered.ts';

export const notOpened = (path: string): UserError =>
  new UserError('not-opened', `${path} has not been opened in this window.`, { path });

/** The files and folders that one user opened. Their page may name these, spelt as it was given them, and no others. */
export class Access {
  readonly #granted = new Set<string>();
  /** A name for numbered files grants each of them, also those that are still to come. */
  readonly #numberings = new Map<string, Numbering>();

  grant(paths: Iterable<string>): void {
    for (const path of paths) {
      const numbering = numberingAt(path);
      if (numbering) this.#numberings.set(path, numbering);
      this.#granted.add(path);
    }
  }

  check(paths: Iterable<string>): void {
    for (const path of paths) if (!this.has(path)) throw notOpened(path);
  }

  has(path: string): boolean {
    if (this.#granted.has(path)) return true;
    return [...this.#numberings.values()].some((numbering) => numberIn(numbering, path) !== undefined);
  }
}
