import { bytesPerWord, WORDS, type Word } from '../../model/raw/fields.ts';
import { damaged, printable, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import type { Contents, Reading } from '../reader.ts';
import { axesNamed } from '../tensor/axes.ts';
import { shapeInWords, tensorLayer, unfitAxes } from '../tensor/layer.ts';
import { countOf, storageAt, type Tensor } from '../tensor/tensor.ts';

const MAX_HEADER_BYTES = 1 << 16;
const PREAMBLE_BYTES = 12;

export function wordOf(dtype: string): Word | undefined {
  return dtype === 'b1' ? 'u8' : WORDS.find((word) => word !== 'bf16' && `${word[0]}${bytesPerWord(word)}` === dtype);
}

/** `start` and `end` are those of the numbers. `firstBytes` gives fewer where the file ends. */
export async function readHeader(
  firstBytes: (count: number) => Promise<Buffer>,
): Promise<Omit<Tensor, 'storage'> & { start: number; end: number }> {
  const head = await firstBytes(PREAMBLE_BYTES);
  if (head.length < PREAMBLE_BYTES) throw damaged('it is cut short');
  const [at, length] = head[6] === 1 ? [10, head.readUInt16LE(8)] : [12, head.readUInt32LE(8)];
  const start = at + length;
  const header = length > MAX_HEADER_BYTES ? undefined : await firstBytes(start);
  if (header?.length !== start) throw damaged('its header is cut short or too long');
  const text = header.toString('latin1', at).replaceAll('"', "'").replace(/\s/g, '');
  if (text.includes("'descr':[")) throw unsupported('it holds records, not plain numbers');
  const [, order, dtype] = /'descr':'([<>|=]?)([^']*)'/.exec(text) ?? [];
  const fortran = /'fortran_order':(True|False)/.exec(text)?.[1];
  const sides = /'shape':\(([\dL,]*)\)/.exec(text)?.[1];
  if (dtype === undefined || !fortran || sides === undefined) throw damaged('its header lacks a type, order or shape');
  if (dtype.startsWith('O'))
    throw unsupported(
      'it holds pickled Python objects, which could run code; save plain arrays with numpy.savez instead',
    );
  const word = wordOf(dtype);
  if (!word) throw unsupported(`its type ${printable(dtype, 20)} is not bool, an integer or a float of up to 64 bits`);
  const shape = sides.match(/\d+/g)?.map(Number) ?? [];
  const end = start + countOf(shape) * bytesPerWord(word);
  return { dtype, word, bigEndian: order === '>', fortran: fortran === 'True', shape, start, end };
}

export async function open(file: InputFile, reading: Reading = {}): Promise<Contents> {
  const { start, end, ...header } = await readHeader((count) => file.bytes(0, count));
  const tensor = { ...header, name: '', storage: storageAt(file, start) };
  const axes = reading.axes?.toLowerCase();
  if (axes && !axesNamed(tensor, axes)) throw unfitAxes(file.path, axes, `the shape ${shapeInWords(tensor)}`);
  const { frames, picture } = await tensorLayer(file.path, tensor, axes);
  file.checkHolds(end);
  return { frames, picture, unread: [], end };
}
