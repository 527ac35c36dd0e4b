// All that the command line prints goes through here. Names and tags may hold anything, but must not steer a terminal.
import { quote } from 'shlex';
import { fileError } from '../system/files.ts';
import { STANDARD_ERROR, writeAll } from '../system/streams.ts';

/** Control characters, line separators, and the marks that reorder text. */
const STEERING = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES: Partial<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** The escapes are JSON's, so a line of JSON keeps its value. */
export const printable = (line: string): string =>
  line.replace(STEERING, (char) => SHORT_ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** A word that a shell reads back as it is, even after `printable`. */
export const shellWord = (word: string): string =>
  printable(word) === word ? quote(word) : `$'${printable(word.replace(/['\\]/g, '\\$&'))}'`;

export async function print(descriptor: number, lines: readonly string[]): Promise<void> {
  await writeAll(descriptor, Buffer.from(lines.map((line) => `${printable(line)}\n`).join(''))).catch((error) => {
    throw fileError(error, descriptor === STANDARD_ERROR ? 'Standard error' : 'Standard output', 'written');
  });
}
