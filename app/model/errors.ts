// An error is data: a code, its facts, and what would help. Its sentence names no option and no button.
import type * as z from 'zod';
import type { Remedy } from './remedies.ts';

/** Each code, with its facts. Programs branch on these, and never on the sentence. */
export interface ErrorFacts {
  /** A value that the user gave is wrong. `setting` is its key in the options, such as `raw`. */
  invalid: { setting?: string };
  /** The work cannot be done on an image of this kind. */
  'unsuitable-image': object;
  'no-channel': { channel: string; channels: readonly string[] };
  /** No sample of one image corresponds to a sample of the other. */
  incomparable: { subject: 'size' | 'set of channels' };
  /** A threshold leaves one side without a pixel. */
  'empty-side': { threshold: number };

  'missing-file': { path: string };
  'unreadable-file': { path: string };
  'damaged-file': { path: string; format: string };
  /** The file may be valid, but uses something that we do not read. */
  'unsupported-file': { path: string };
  'unknown-layout': { path: string };
  'no-layer': { path: string; layer: string };
  'no-frame': { path: string; frame: number; frames: number };

  'unwritable-file': { path: string };
  /** The output's format cannot hold the image. */
  'unfit-format': { path: string };
  'output-is-input': { path: string };

  /** A suite or a report is not what it should be. Lines and columns count from 1. */
  'faulty-json': { path: string; line?: number; column?: number };
  /** There is nothing to check or to approve. */
  'nothing-found': object;
  'no-check': { name: string };
  /** `free` is a name like it that the suite does not have. */
  'duplicate-check': { name: string; free?: string };
  /** Reports are not each shard of one run, once. */
  'unmatched-reports': object;
  /** This baseline is not ours to change, or other checks depend on it. */
  'protected-baseline': { path: string };
  /** The baseline cannot take what was approved. */
  'unfit-baseline': { path: string };
  /** A file is no longer the one that the user saw. */
  'changed-file': { path: string };

  /** Past a stated limit. */
  'too-large': object;
  /** `what` is absent where only the caller knows which file it was. */
  'no-memory': { what?: string | undefined; bytes?: number };
  /** The file needs ffmpeg, which is absent or does not start. */
  'no-ffmpeg': { path: string };
  'no-device': object;
  'no-display': object;
  'no-electron': object;
  /** The window's process did not start, or ended badly. */
  'window-failed': object;

  /** The user has not opened this file. */
  'not-opened': { path: string };
  /** Taking an approval back would lose a later change. */
  'changed-since-approval': { path: string };

  cancelled: object;
  /** A fault of ours. */
  internal: object;
}
export type ErrorCode = keyof ErrorFacts;

/** An error as it crosses to another process. */
export type Problem = {
  [Code in ErrorCode]: { code: Code; text: string; facts: ErrorFacts[Code]; remedies: readonly Remedy[] };
}[ErrorCode];

/** Facts may be left out where none is required. */
export type Details<Facts> = object extends Facts
  ? [facts?: Facts, remedies?: readonly Remedy[]]
  : [facts: Facts, remedies?: readonly Remedy[]];

/** A fault in what the user gave us. Its message is one sentence that names the file or setting and the cause. */
export class UserError<Code extends ErrorCode = ErrorCode> extends Error {
  override name = 'UserError';
  readonly code: Code;
  readonly facts: ErrorFacts[Code];
  readonly remedies: readonly Remedy[];

  constructor(code: Code, message: string, ...[facts, remedies = []]: Details<ErrorFacts[Code]>) {
    super(message);
    this.code = code;
    this.facts = (facts ?? {}) as ErrorFacts[Code];
    this.remedies = remedies;
  }
}

export const hasCode = <Code extends ErrorCode>(error: unknown, code: Code): error is UserError<Code> =>
  error instanceof UserError && error.code === code;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function problemOf(error: unknown): Problem {
  const text = messageOf(error);
  if (error instanceof UserError) return { code: error.code, text, facts: error.facts, remedies: error.remedies };
  const isAbort = error instanceof Error && error.name === 'AbortError';
  return { code: isAbort ? 'cancelled' : 'internal', text, facts: {}, remedies: [] };
}

export const errorOf = ({ code, text, facts, remedies }: Problem): UserError =>
  new UserError<ErrorCode>(code, text, facts, remedies);

/** The same error, with its sentence led by where it happened. Faults of ours pass through. */
export function withContext(error: unknown, context: string): unknown {
  return error instanceof UserError ? errorOf({ ...problemOf(error), text: `${context}: ${error.message}` }) : error;
}

/** Validates `value`. `describe` turns the path of a faulty part into the name that the user knows it by. */
export function parse<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  describe: (path: string[]) => string = (path) => path.join('.') || 'The value',
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new UserError('invalid', `${describe(issue?.path.map(String) ?? [])}: ${issue?.message}.`);
}
