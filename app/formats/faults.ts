// Turns whatever stopped a file from being read into one sentence.

import { messageOf, UserError } from '../model/errors.ts';
import { checkSize } from '../model/limits.ts';
import { fileError } from '../system/files.ts';

/** The file is of a loader's format, but breaks its rules. Native codecs start their messages likewise. */
export const damaged = (cause: string): Error => new Error(`damaged ${cause}`);
/** The file may be valid, but uses something that we do not read. */
export const unsupported = (cause: string): Error => new Error(`unsupported ${cause}`);

export const CUT_SHORT = 'it ends before its last pixel';

/** Text from a file or a library, made fit for one line of a message. */
export const printable = (text: string, most = 200): string =>
  text
    .replace(/\p{Cc}+/gu, ' ')
    .trim()
    .slice(0, most);

export function readFault(error: unknown, path: string, format: string): unknown {
  if (error instanceof UserError) return error;
  const [, kind, detail = ''] = /^(damaged|unsupported|size) (.*)$/s.exec(messageOf(error)) ?? [];
  if (kind === 'size') checkSize(path, ...(detail.split(' ').map(Number) as [number, number]));
  const stated = printable(detail).replace(/\.$/, '');
  if (kind === 'damaged') return new UserError('invalid', `${path} is a damaged ${format} file: ${stated}.`);
  return kind ? new UserError('invalid', `${path} cannot be read: ${stated}.`) : fileError(error, path, 'read');
}
