// What the user should know about an answer that was given all the same. Like an error, a note is data.
import type { YcbcrCoding } from './colour.ts';
import type { Details } from './errors.ts';
import type { Remedy } from './remedies.ts';

/** Each code, with its facts. */
export interface NoteFacts {
  /** How a file was read, where that is not plain. */
  reading: { path?: string };
  /** The answer rests on a guess. */
  assumed: { path?: string };
  'assumed-coding': { facts: readonly (keyof YcbcrCoding)[] };
  /** The file holds picture data that no frame gives. */
  unread: { path?: string };
  /** A folder holds more files than are opened at once. */
  'first-files': { path: string; files: number };
  'first-layer': { path: string };
  /** A folder holds files that can be opened as the frames of `path`. */
  'numbered-files': { path: string };
  'first-frame': { frames: number };

  'empty-side': { threshold: number };
  'nothing-written': object;
  /** NPP's result cannot be predicted, so the exact one is given. */
  'beyond-npp': object;
  /** The GPU is full, or has failed. */
  'on-cpu': object;

  /** Two images differ in something that does not fail them. */
  differs: object;
  unexplained: object;
  /** A picture of a failed check could not be written. */
  'no-picture': { name: string };

  /** What was done to fit the output's format. */
  converted: object;
  /** What the output's format cannot hold. */
  dropped: object;
  /** Numbered files of an earlier run lie among those that were written. */
  'stale-files': { path: string };
  /** How to read the output again, which it does not say itself. */
  'reads-back': { path: string };
}
export type NoteCode = keyof NoteFacts;

export type Note = {
  [Code in NoteCode]: { code: Code; text: string; facts: NoteFacts[Code]; remedies: readonly Remedy[] };
}[NoteCode];

export function note<Code extends NoteCode>(
  code: Code,
  text: string,
  ...[facts, remedies = []]: Details<NoteFacts[Code]>
): Note {
  return { code, text, facts: facts ?? {}, remedies } as Note;
}

/** Each note once. */
export const distinctNotes = (notes: readonly Note[]): Note[] => [
  ...new Map(notes.map((each) => [each.text, each])).values(),
];

export const textsOf = (notes: readonly Note[]): string[] => notes.map(({ text }) => text);
