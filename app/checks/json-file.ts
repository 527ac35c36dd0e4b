import { readFile, stat } from 'node:fs/promises';
import { messageOf, UserError } from '../model/errors.ts';
import { fileError } from '../system/files.ts';

const MAX_MEGABYTES = 256;

/** JSON.parse keeps the last of two equal keys, which would drop checks or limits without a word. */
function repeatedKey(json: string): string | undefined {
  const open: Set<string>[] = [];
  for (const [token, text, colon] of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g)) {
    if (token === '{') open.push(new Set());
    else if (token === '}') open.pop();
    else if (text && colon) {
      if (open.at(-1)?.has(text)) return text;
      open.at(-1)?.add(text);
    }
  }
  return undefined;
}

/** `kind` is what the file should be, such as `a suite`. */
export async function readJson(path: string, kind: string): Promise<unknown> {
  const refuse = (cause: string): UserError => new UserError('invalid', `${path} is not ${kind}: ${cause}.`);
  try {
    const found = await stat(path);
    if (!found.isFile()) throw refuse(found.isDirectory() ? 'it is a folder' : 'it is no regular file');
    if (found.size > MAX_MEGABYTES * 2 ** 20) throw refuse(`it is past the limit of ${MAX_MEGABYTES} MB`);
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
    const value: unknown = JSON.parse(text);
    const repeated = repeatedKey(text);
    if (repeated) throw refuse(`one object has the key ${repeated} twice`);
    return value;
  } catch (error) {
    if (error instanceof SyntaxError) throw refuse(`its JSON is faulty (${messageOf(error).replace(/\s+/g, ' ')})`);
    if ((error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw refuse('it is not UTF-8 text');
    throw fileError(error, path, 'read');
  }
}
