// Turns whatever stopped a file from being read into one sentence.

import { hasCode, messageOf, UserError } from '../model/errors.ts';
import { checkSize } from '../model/limits.ts';
import { isFault, newFault } from '../runtime/faults.ts';
import { noMemory } from '../runtime/memory.ts';
import { fileError } from '../system/files.ts';

/** The file is of a loader's format, but breaks its rules. */
export const damaged = (cause: string): Error => newFault('damaged', cause);
/** The file may be valid, but uses something that we do not read. */
export const unsupported = (cause: string): Error => newFault('unsupported', cause);

export const CUT_SHORT = 'it ends before its last pixel';

/** Text from a file or a library, made fit for one line of a message. */
export const printable = (text: string, most = 200): string =>
  text
    .replace(/[\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .trim()
    .slice(0, most);

/** For metadata, which is left out where it points past its own end. */
export function unlessCutShort<T>(read: () => T | undefined): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export function readFault(error: unknown, path: string, format: string): unknown {
  if (isFault(error, 'too-large')) checkSize(path, error.width, error.height);
  const cause = printable(messageOf(error)).replace(/\.$/, '');
  if (isFault(error, 'damaged')) {
    return new UserError('damaged-file', `${path} is a damaged ${format} file: ${cause}.`, { path, format });
  }
  if (isFault(error, 'unsupported'))
    return new UserError('unsupported-file', `${path} cannot be read: ${cause}.`, { path });
  if (isFault(error, 'no-memory')) return noMemory(path, error.bytes);
  if (hasCode(error, 'no-memory') && !error.facts.what) return noMemory(path, error.facts.bytes);
  return error instanceof UserError ? error : fileError(error, path, 'read');
}
