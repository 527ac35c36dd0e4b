// Lists the entries of a ZIP archive. Their bytes are read by the addon.
import { constants, createInflateRaw } from 'node:zlib';
import { type Entry, fromRandomAccessReaderPromise, RandomAccessReader } from 'yauzl';
import { messageOf } from '../model/errors.ts';
import { damaged } from './faults.ts';
import type { InputFile } from './input.ts';

const PIECE_BYTES = 2 ** 14;
const END_RECORD = { signature: 'PK\x05\x06', bytes: 22, mostComment: 65535 };
const LISTING_BYTES = 46;
/** A last entry's descriptor, and the two end records of ZIP64. */
const MOST_CLOSING_BYTES = 24 + 56 + 20;

export interface Item {
  entry: Entry;
  name: string;
  start: number;
  end: number;
}

class Bytes extends RandomAccessReader {
  constructor(private readonly file: InputFile) {
    super();
  }

  override read(
    target: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, read?: number) => void,
  ): void {
    this.file.bytes(position, length).then((bytes) => done(null, bytes.copy(target, offset)), done);
  }
}

/** Where the last end record starts, and where its comment ends. */
async function findEnd(file: InputFile): Promise<[start: number, end: number]> {
  const from = Math.max(file.size - END_RECORD.bytes - END_RECORD.mostComment, 0);
  const tail = await file.bytes(from, file.size - from);
  const at = tail.lastIndexOf(END_RECORD.signature, -END_RECORD.bytes, 'latin1');
  if (at < 0 || tail.length < END_RECORD.bytes) throw new Error('it is cut short');
  return [from + at, from + at + END_RECORD.bytes + tail.readUInt16LE(at + END_RECORD.bytes - 2)];
}

/** `end` is that of what the list accounts for, which is not the file's where another archive follows. */
export async function listZip(file: InputFile): Promise<{ items: Item[]; end: number }> {
  try {
    const [record, end] = await findEnd(file);
    // Names are only labels here, so those that could not be extracted safely are as good as any.
    const zip = await fromRandomAccessReaderPromise(new Bytes(file), end, { autoClose: false, decodeStrings: false });
    const items: Item[] = [];
    let [last, listing] = [0, MOST_CLOSING_BYTES];
    for await (const entry of zip.eachEntry()) {
      const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      items.push({ entry, name: entry.fileNameRaw.toString(), start, end: start + entry.compressedSize });
      last = Math.max(last, start + entry.compressedSize);
      listing += LISTING_BYTES + entry.fileNameLength + entry.extraFieldLength + entry.fileCommentLength;
    }
    return { items: items.filter(({ name }) => !name.endsWith('/')), end: last + listing < record ? last : end };
  } catch (error) {
    if (error instanceof Error && 'errno' in error) throw error;
    throw damaged(`its list of arrays cannot be read (${messageOf(error).split('. ')[0]})`);
  }
}

/** Inflates no more than it takes, however far the bytes would expand. */
export async function firstInflated(file: InputFile, { start, end }: Item, count: number): Promise<Buffer> {
  const inflater = createInflateRaw({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: Math.max(count, PIECE_BYTES) });
  inflater.end(await file.bytes(start, Math.min(end - start, count + (count >> 3) + PIECE_BYTES)));
  const pieces: Buffer[] = [];
  let length = 0;
  try {
    for await (const piece of inflater) {
      pieces.push(piece);
      length += piece.length;
      if (length >= count) break;
    }
  } catch {
    throw damaged('a compressed array is corrupt');
  }
  return Buffer.concat(pieces, Math.min(length, count));
}
