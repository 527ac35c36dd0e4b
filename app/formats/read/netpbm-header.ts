// The text header that PBM, PGM, PPM and PFM share.
import type { Size } from '../../model/geometry.ts';
import { checkSize } from '../../model/limits.ts';
import { damaged, printable } from '../faults.ts';
import type { InputFile } from '../input.ts';

const MAX_HEADER_BYTES = 1 << 16;

export interface NetpbmHeader extends Size {
  /** The character after the P. */
  kind: string;
  /** The greatest code, or PFM's scale. */
  scale: number;
  /** Where the samples start, given how many bytes they take. */
  startFor(bytes: number): number;
}

export async function parseNetpbmHeader(file: InputFile): Promise<NetpbmHeader> {
  const text = (await file.bytes(0, MAX_HEADER_BYTES)).toString('latin1');
  const token = /#[^\r\n]*|[^ \t\r\n\v\f#]+/g;
  token.lastIndex = text.indexOf('P') + 2;
  const kind = text.charAt(token.lastIndex - 1);
  const numbers: number[] = [];
  while (numbers.length < (kind === '1' || kind === '4' ? 2 : 3)) {
    const word = token.exec(text)?.[0];
    if (word === undefined) throw damaged('its header is cut short');
    if (word.startsWith('#')) continue;
    if (!Number.isFinite(Number(word))) throw damaged(`its header has "${printable(word, 20)}" where a number belongs`);
    numbers.push(Number(word));
  }
  const [width = 0, height = 0, scale = 1] = numbers;
  checkSize(file.path, width, height);

  // One blank ends the header, and the first sample may itself look like a blank. But writers also end it with a
  // comment, CRLF or a space before the line end, which shows in the line ends so far or in the file's length.
  const end = token.lastIndex;
  const rest = text.slice(end);
  const usesCrlf = text.slice(0, end).includes('\r\n') && rest.startsWith('\r\n');
  const strict = end + (usesCrlf ? 2 : (/^#[^\r\n]*/.exec(rest)?.[0].length ?? 0) + 1);
  const loose = end + (/^[ \t]*(#[^\r\n]*)?\r?\n/.exec(rest)?.[0].length ?? 1);
  const startFor = (bytes: number): number => (file.size - bytes === loose ? loose : strict);
  return { kind, width, height, scale, startFor };
}
