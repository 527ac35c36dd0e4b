// Turns whatever stopped a file from being read or written into one sentence.
import { getSystemErrorMap } from 'node:util';
import { messageOf, UserError } from '../model/errors.ts';
import { checkSize } from '../model/limits.ts';

/** The file is of a loader's format, but breaks its rules. Native codecs start their messages likewise. */
export const damaged = (cause: string): Error => new Error(`damaged ${cause}`);
/** The file may be valid, but uses something that we do not read. */
export const unsupported = (cause: string): Error => new Error(`unsupported ${cause}`);

export const CUT_SHORT = 'it ends before its last pixel';

const SYSTEM_CAUSES: Partial<Record<string, string>> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'its folder is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it would be larger than the system allows',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of its path is not a folder',
  ENAMETOOLONG: 'its name is too long',
  MEMORY: 'there is not enough memory',
  ERR_INVALID_ARG_VALUE: 'its name is not valid',
};

/** Why the operating system refused, if it did. */
export function systemCause(error: unknown, ifMissing: string): string | undefined {
  const { errno, code = '' } = error as NodeJS.ErrnoException;
  const native = /^errno (\d+)$/.exec(messageOf(error))?.[1];
  const [name = code, text] = getSystemErrorMap().get(errno ?? -Number(native)) ?? [];
  return name === 'ENOENT' ? ifMissing : (SYSTEM_CAUSES[name] ?? text);
}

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
  if (kind === 'damaged') return new UserError(`${path} is a damaged ${format} file: ${stated}.`);
  const cause = kind ? stated : systemCause(error, 'there is no such file');
  return cause ? new UserError(`${path} cannot be read: ${cause}.`) : error;
}
