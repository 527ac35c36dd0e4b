// The boxes of ISO's base media format, of which AVIF, HEIF and a JPEG XL container are made.
import { CUT_SHORT, damaged } from '../faults.ts';
import type { InputFile } from '../input.ts';

const [SHORT_HEADER, LONG_HEADER] = [8, 16];
const MAX_BOXES = 1 << 16;

/** `start` is where its content starts. */
export interface Box {
  type: string;
  start: number;
  end: number;
}

/** `header` is what lies at `at`. A length of 0 means up to `limit`. */
function boxAt(header: Buffer, at: number, limit: number): Box | undefined {
  const type = header.toString('latin1', 4, SHORT_HEADER);
  if (!/^[\w ]{4}$/.test(type)) return undefined;
  const short = header.readUInt32BE(0);
  if (short === 1 && header.length < LONG_HEADER) return undefined;
  const [headerBytes, bytes] =
    short === 1 ? [LONG_HEADER, Number(header.readBigUInt64BE(8))] : [SHORT_HEADER, short || limit - at];
  return bytes < headerBytes ? undefined : { type, start: at + headerBytes, end: at + bytes };
}

/** Up to whatever is no box, or starts another file. Those of the `vital` types must be whole. */
export async function boxesOfFile(file: InputFile, vital: readonly string[]): Promise<Box[]> {
  const boxes: Box[] = [];
  for (let at = 0; boxes.length < MAX_BOXES; ) {
    const box = boxAt(await file.bytes(at, LONG_HEADER), at, file.size);
    if (box && box.end > file.size && vital.includes(box.type)) throw damaged(CUT_SHORT);
    if (!box || box.end > file.size || box.type === boxes[0]?.type) break;
    boxes.push(box);
    at = box.end;
  }
  return boxes;
}

/** Reads the content of a box from its start on. */
export class BoxReader {
  at = 0;

  constructor(
    readonly type: string,
    readonly content: Buffer,
    /** Of the content, in the file. */
    readonly position: number,
  ) {}

  bytes(count = this.content.length - this.at): Buffer {
    if (this.at + count > this.content.length) throw damaged(`its ${this.type} box is cut short`);
    this.at += count;
    return this.content.subarray(this.at - count, this.at);
  }

  number(bytes: number): number {
    return this.bytes(bytes).reduce((value, byte) => 256 * value + byte, 0);
  }

  text(bytes?: number): string {
    return this.bytes(bytes).toString('latin1');
  }

  /** Most boxes start with a version and flags. */
  versioned(): { version: number; flags: number } {
    return { version: this.number(1), flags: this.number(3) };
  }

  /** Each of a counted list. Every entry takes a byte at the least. */
  list<T>(count: number, read: () => T): T[] {
    if (count > Math.max(1, this.content.length - this.at)) throw damaged(`its ${this.type} box is cut short`);
    return Array.from({ length: count }, read);
  }

  /** The boxes that fill the rest of it. */
  children(): BoxReader[] {
    const children: BoxReader[] = [];
    while (this.at + SHORT_HEADER <= this.content.length) {
      const box = boxAt(this.content.subarray(this.at), this.at, this.content.length);
      if (!box) throw damaged(`its ${this.type} box holds something that is no box`);
      this.at = box.start;
      children.push(new BoxReader(box.type, this.bytes(box.end - box.start), this.position + box.start));
    }
    return children;
  }

  /** A reader at its start again, since items share their properties. */
  afresh(): BoxReader {
    return new BoxReader(this.type, this.content, this.position);
  }
}
