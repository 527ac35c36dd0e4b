// What is remembered between launches, as JSON files in one folder.
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { type Reading, readingSchema, readWorkspace, type Workspace } from '../model/workspace.ts';
import { writeAtomically } from '../system/files.ts';

const MAX_RECENT = 15;
const MAX_READINGS = 2000;

export interface Remembered<Value> {
  value: Value;
}

/** The latest first. */
type ByPath<Value> = Remembered<[path: string, value: Value][]>;

const valueFor = <Value>({ value }: ByPath<Value>, path: string): Value | undefined =>
  value.find(([other]) => other === path)?.[1];

function setValueFor<Value>(list: ByPath<Value>, path: string, value: Value | undefined): void {
  const others = list.value.filter(([other]) => other !== path);
  if (value !== undefined) list.value = [[path, value], ...others.slice(0, MAX_READINGS)];
  else if (others.length < list.value.length) list.value = others;
}

export interface ProfileListener {
  onRecent(): void;
  /** Told of the first write that fails. */
  onFailure(error: unknown): void;
}

export class Profile {
  readonly lastState: Remembered<Workspace | null>;
  readonly #recent: Remembered<string[]>;
  readonly #layouts: ByPath<string>;
  readonly #assumptions: ByPath<Omit<Reading, 'raw'>>;
  #writing: Promise<void> = Promise.resolve();
  #hasFailed = false;

  constructor(
    readonly folder: string,
    private readonly listener: ProfileListener,
  ) {
    this.lastState = this.remember<Workspace | null>('state', readWorkspace, null);
    this.#recent = this.remember('recent', z.array(z.string()).parse, []);
    this.#layouts = this.remember('layouts', z.array(z.tuple([z.string(), z.string()])).parse, []);
    const assumption = z.tuple([z.string(), readingSchema.omit({ raw: true })]);
    this.#assumptions = this.remember('assumptions', z.array(assumption).parse, []);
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

  readingOf(path: string): Reading {
    return { raw: valueFor(this.#layouts, path), ...valueFor(this.#assumptions, path) };
  }

  /** What the reading leaves out is forgotten. */
  rememberReading(path: string, { raw, ...rest }: Reading): void {
    setValueFor(this.#layouts, path, raw);
    setValueFor(this.#assumptions, path, Object.values(rest).some(Boolean) ? rest : undefined);
  }

  async #write(path: string, value: unknown): Promise<void> {
    await writeAtomically(path, JSON.stringify(value)).catch((error: unknown) => {
      if (!this.#hasFailed) this.listener.onFailure(error);
      this.#hasFailed = true;
    });
  }
}
