// What is remembered between launches, as JSON files in one folder.
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readWorkspace, type Workspace } from '../model/workspace.ts';
import { writeAtomically } from '../system/files.ts';

const MAX_RECENT = 15;
const MAX_LAYOUTS = 2000;

export interface Remembered<Value> {
  value: Value;
}

export interface ProfileListener {
  onRecent(): void;
  /** Told of the first write that fails. */
  onFailure(error: unknown): void;
}

export class Profile {
  readonly lastState: Remembered<Workspace | null>;
  readonly #recent: Remembered<string[]>;
  readonly #layouts: Remembered<[path: string, raw: string][]>;
  #writing: Promise<void> = Promise.resolve();
  #hasFailed = false;

  constructor(
    readonly folder: string,
    private readonly listener: ProfileListener,
  ) {
    this.lastState = this.remember<Workspace | null>('state', readWorkspace, null);
    this.#recent = this.remember('recent', z.array(z.string()).parse, []);
    this.#layouts = this.remember('layouts', z.array(z.tuple([z.string(), z.string()])).parse, []);
  }

  /** Reads a value, which is written again whenever it is set. */
  remember<Value>(name: string, read: (json: unknown) => Value, initial: Value): Remembered<Value> {
    const path = join(this.folder, `${name}.json`);
    let [value, isQueued] = [initial, false];
    try {
      value = read(JSON.parse(readFileSync(path, 'utf8')));
    } catch (error) {
      // A later release may have written it, so it is set aside instead of being overwritten.
      if ((error as NodeJS.ErrnoException).errno === undefined) renameSync(path, `${path}.unreadable`);
    }
    const writeSoon = (): void => {
      if (isQueued) return;
      isQueued = true;
      this.#writing = this.#writing.then(() => {
        isQueued = false;
        return this.#write(path, value);
      });
    };
    return {
      get value() {
        return value;
      },
      set value(latest) {
        value = latest;
        writeSoon();
      },
    };
  }

  /** Settles once every change so far is on disk. */
  saved(): Promise<void> {
    return this.#writing;
  }

  get recent(): string[] {
    return this.#recent.value;
  }

  setRecent(paths: string[]): void {
    this.#recent.value = [...new Set(paths)].slice(0, MAX_RECENT);
    this.listener.onRecent();
  }

  addRecent(paths: string[]): void {
    this.setRecent([...paths, ...this.recent]);
  }

  layoutOf(path: string): string | undefined {
    return this.#layouts.value.find(([other]) => other === path)?.[1];
  }

  rememberLayout(path: string, raw: string): void {
    const others = this.#layouts.value.filter(([other]) => other !== path);
    this.#layouts.value = [[path, raw], ...others.slice(0, MAX_LAYOUTS)];
  }

  async #write(path: string, value: unknown): Promise<void> {
    await writeAtomically(path, JSON.stringify(value)).catch((error: unknown) => {
      if (!this.#hasFailed) this.listener.onFailure(error);
      this.#hasFailed = true;
    });
  }
}
