// Reads the JSON of suites and reports.
import { readFile, stat } from 'node:fs/promises';
import { UserError } from '../model/errors.ts';
import { fileError } from '../system/files.ts';

const MAX_MEGABYTES = 256;

const BYTE_ORDER_MARK = '\ufeff';

/** `kind` is what the file should be, such as `a suite`. */
export const notA = (kind: string, path: string, cause: string): UserError =>
  new UserError('faulty-json', `${path} is not ${kind}: ${cause}.`, { path });

/** The text, and the byte order mark that it came after, if any. */
export async function readJsonText(path: string, kind: string): Promise<{ text: string; mark: string }> {
  try {
    const found = await stat(path);
    if (!found.isFile()) throw notA(kind, path, found.isDirectory() ? 'it is a folder' : 'it is no regular file');
    if (found.size > MAX_MEGABYTES * 2 ** 20) throw notA(kind, path, `it is past the limit of ${MAX_MEGABYTES} MB`);
    const all = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(await readFile(path));
    const mark = all.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    return { text: all.slice(mark.length), mark };
  } catch (error) {
    const isForeign = (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw isForeign ? notA(kind, path, 'it is not UTF-8 text') : fileError(error, path, 'read');
  }
}
