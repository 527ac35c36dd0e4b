import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';
import { writeAtomically } from '../app/system/files.ts';
import { showFailure } from './gateway.ts';

export function profilePath(...parts: string[]): string {
  return join(app.getPath('userData'), ...parts);
}

let writing: Promise<void> = Promise.resolve();
let hasFailed = false;

/** Settles once every change so far is on disk. */
export const profileSaved = (): Promise<void> => writing;

/** A value kept as JSON in the user's profile. */
export class Remembered<Value> {
  readonly #path: string;
  #value: Value;
  #isQueued = false;

  constructor(name: string, read: (json: unknown) => Value, initial: Value) {
    this.#path = profilePath(`${name}.json`);
    this.#value = initial;
    try {
      this.#value = read(JSON.parse(readFileSync(this.#path, 'utf8')));
    } catch (error) {
      // A later release may have written it, so it is set aside instead of being overwritten.
      if ((error as NodeJS.ErrnoException).errno === undefined) renameSync(this.#path, `${this.#path}.unreadable`);
    }
  }

  get value(): Value {
    return this.#value;
  }

  set value(value: Value) {
    this.#value = value;
    if (this.#isQueued) return;
    this.#isQueued = true;
    writing = writing.then(() => this.#write());
  }

  async #write(): Promise<void> {
    this.#isQueued = false;
    await writeAtomically(this.#path, JSON.stringify(this.#value)).catch((error: unknown) => {
      if (!hasFailed) showFailure(error);
      hasFailed = true;
    });
  }
}
