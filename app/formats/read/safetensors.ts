// The length of a header, that header as JSON, and the bytes of the tensors that it lists.
import * as z from 'zod';
import { bytesPerWord, WORDS } from '../../model/raw/fields.ts';
import { damaged, printable, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import type { Contents, Reading } from '../reader.ts';
import { archiveOf, type Member } from '../tensor/archive.ts';
import { countOf, storageAt, type Tensor } from '../tensor/tensor.ts';

const LENGTH_BYTES = 8;
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

const count = z.int().min(0);
const entrySchema = z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) });
type Entry = z.infer<typeof entrySchema>;

function entriesIn(header: Buffer): [string, Entry][] {
  try {
    const listed = Object.entries(JSON.parse(header.toString())).filter(([name]) => name !== '__metadata__');
    return listed.map(([name, entry]) => [name, entrySchema.parse(entry)]);
  } catch {
    throw damaged('its header is no list of tensors');
  }
}

/** Types take NumPy's names, so that a tensor agrees with the same one in a .npy file. */
function tensorOf(file: InputFile, { dtype: given, shape }: Entry, start: number, end: number): Tensor {
  const word = given === 'BOOL' ? 'u8' : WORDS.find((each) => each === given.toLowerCase());
  if (!word) throw unsupported(`its type ${printable(given, 20)} is not bool, an integer or a float of 16 to 64 bits`);
  if (end - start !== countOf(shape) * bytesPerWord(word)) throw damaged("a tensor's bytes do not match its shape");
  const dtype = given === 'BOOL' ? 'b1' : word === 'bf16' ? word : `${word[0]}${bytesPerWord(word)}`;
  return { dtype, word, bigEndian: false, fortran: false, shape, storage: storageAt(file, start) };
}

export async function open(file: InputFile, reading?: Reading): Promise<Contents> {
  const length = file.head.readUInt32LE(0);
  const first = LENGTH_BYTES + length;
  if (length > MAX_HEADER_BYTES || first > file.size) throw damaged('its header is cut short or too long');
  let last = first;
  const members = entriesIn(await file.bytes(LENGTH_BYTES, length)).map(([name, entry]): Member => {
    const [start, end] = entry.data_offsets.map((offset) => first + offset) as [number, number];
    file.checkHolds(end);
    last = Math.max(last, end);
    return { name, spans: [start, end], open: async () => tensorOf(file, entry, start, end) };
  });
  return archiveOf(file, members, reading, last);
}
