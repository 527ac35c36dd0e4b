import { checkSize } from '../../model/limits.ts';
import { withFacts } from '../../model/meaning.ts';
import { note } from '../../model/notes.ts';
import { bytesPerWord, storedPlane, WORDS, type Word, wordField } from '../../model/raw/fields.ts';
import { inFours, plainChannels } from '../../model/raw/pixel-formats.ts';
import { damaged, printable, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { meaningFor } from '../metadata.ts';
import { checkChannels, uncompressed } from '../packing.ts';
import type { Contents, Picture } from '../reader.ts';

const MAX_HEADER_BYTES = 1 << 16;
const MOST_LAST_CHANNELS = 16;

interface Header {
  /** Such as `f4`, with no byte order. */
  dtype: string;
  bigEndian: boolean;
  fortran: boolean;
  shape: number[];
  start: number;
}

/** The samples along one axis, and the bytes between them. */
interface Axis {
  count: number;
  stride: number;
}

type Axes = Record<'frames' | 'rows' | 'columns' | 'channels', Axis> & { channelsFirst?: boolean };

export function wordOf(dtype: string): Word | undefined {
  return dtype === 'b1' ? 'u8' : WORDS.find((word) => `${word[0]}${bytesPerWord(word)}` === dtype);
}

async function parseHeader(file: InputFile): Promise<Header> {
  const { head } = file;
  if (head.length < 12) throw damaged('it is cut short');
  const [at, length] = head[6] === 1 ? [10, head.readUInt16LE(8)] : [12, head.readUInt32LE(8)];
  if (length > MAX_HEADER_BYTES || at + length > file.size) throw damaged('its header is cut short or too long');
  const text = (await file.bytes(at, length)).toString('latin1').replaceAll('"', "'").replace(/\s/g, '');
  if (text.includes("'descr':[")) throw unsupported('it holds records, not plain numbers');
  const [, order, dtype] = /'descr':'([<>|=]?)([^']*)'/.exec(text) ?? [];
  const fortran = /'fortran_order':(True|False)/.exec(text)?.[1];
  const shape = /'shape':\(([\dL,]*)\)/.exec(text)?.[1];
  if (dtype === undefined || !fortran || shape === undefined) throw damaged('its header lacks a type, order or shape');
  const sizes = shape.match(/\d+/g)?.map(Number) ?? [];
  return { dtype, bigEndian: order === '>', fortran: fortran === 'True', shape: sizes, start: at + length };
}

function axesOf({ shape, fortran }: Header, size: number): Axes {
  const axes = shape.map((count, index): Axis => {
    const faster = fortran ? shape.slice(0, index) : shape.slice(index + 1);
    return { count, stride: faster.reduce((product, side) => product * side, size) };
  });
  while (axes.length > 4 && axes[0]?.count === 1) axes.shift();
  if (axes.length > 4) throw unsupported(`it has ${shape.length} dimensions, and an image has at most 4`);
  const single: Axis = { count: 1, stride: size };
  if (axes.length < 3)
    return { frames: single, rows: axes.at(-2) ?? single, columns: axes.at(-1) ?? single, channels: single };
  const [first, middle, last] = axes.slice(-3) as [Axis, Axis, Axis];
  const frames = axes.at(-4) ?? single;
  // (H, W, C) is the rule, unless the last axis is clearly no count of channels and the first could be.
  const isBatch = axes.length === 4;
  const channelsFirst =
    last.count > MOST_LAST_CHANNELS
      ? first.count <= 4 || 4 * first.count <= last.count
      : isBatch && last.count > 4 && first.count <= 4;
  return channelsFirst
    ? { frames, rows: middle, columns: last, channels: first, channelsFirst }
    : { frames, rows: first, columns: middle, channels: last };
}

export async function open(file: InputFile): Promise<Contents> {
  const header = await parseHeader(file);
  const { dtype, shape, start } = header;
  const word = wordOf(dtype);
  if (!word) throw unsupported(`its type ${printable(dtype, 20)} is not bool, an integer or a float of up to 64 bits`);
  if (shape.includes(0)) throw unsupported('its array is empty');
  const size = bytesPerWord(word);
  const { frames, rows, columns, channels, channelsFirst } = axesOf(header, size);
  const sides = { width: columns.count, height: rows.count };
  checkSize(file.path, sides.width, sides.height);
  const end = start + shape.reduce((product, side) => product * side, size);
  file.checkHolds(end);

  checkChannels(channels.count);
  const names = plainChannels(channels.count, word);
  const fields = names.map((name, index) =>
    wordField(name, word, columns.stride, index * channels.stride, header.bigEndian),
  );
  const bytes = [rows, columns, channels].reduce((sum, { count, stride }) => sum + (count - 1) * stride, size);
  const layout = inFours(fields).map((group) => storedPlane(sides, group, rows.stride));
  const axesNote = `${file.path} has the shape (${shape.join(', ')}), which is read with its channels first.`;
  const meaning = meaningFor(names, { depth: dtype === 'b1' ? 1 : undefined });
  const picture = (frame: number): Picture => ({
    ...uncompressed(file, start + frame * frames.stride, bytes, layout),
    // An array does not say what it holds.
    meaning: withFacts(meaning, 'guess', { kind: meaning.kind }),
    notes: channelsFirst ? [note('assumed', axesNote, { path: file.path })] : [],
    facts: { dtype, tags: { dtype, shape: `(${shape.join(', ')})`, ...(header.fortran && { order: 'Fortran' }) } },
  });
  return { frames: frames.count, picture, unread: [], end };
}
