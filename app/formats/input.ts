// An open file, or the part of one that a picture starts at.

import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { addon, type Memory } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { stampFrom } from '../system/files.ts';
import { placeOf } from '../system/pipes.ts';
import { codecs, type FilePart } from './codecs.ts';
import { CUT_SHORT, damaged, readFault, unsupported } from './faults.ts';

const HEAD_BYTES = 4096;
const PIECE_BYTES = 2 ** 20;

/** The start and the end of each span in turn. */
export type Spans = readonly number[];

export const bytesIn = (spans: Spans): number => spans.reduce((sum, at, index) => sum + (index % 2 ? at : -at), 0);

/** What none of `spans` covers between two positions, without gaps of at most `padding` bytes. */
export function gapsIn(spans: Spans, start: number, end: number, padding: number): number[] {
  const pairs = spans.flatMap((from, index) => (index % 2 ? [] : [[from, spans[index + 1] as number] as const]));
  const gaps: number[] = [];
  let at = start;
  for (const [from, to] of [...pairs.sort((a, b) => a[0] - b[0]), [end, end] as const]) {
    if (Math.min(from, end) - at > padding) gaps.push(at, Math.min(from, end));
    at = Math.max(at, to);
  }
  return gaps;
}

export class InputFile {
  /** The first few thousand bytes. */
  head: Buffer = Buffer.alloc(0);

  private constructor(
    readonly path: string,
    readonly size: number,
    /** As `stampOf` gave it when the file was opened. */
    readonly version: string,
    private readonly handle: FileHandle,
    private readonly start = 0,
  ) {}

  /** The caller closes it. */
  static async open(path: string): Promise<InputFile> {
    // Opening a pipe would otherwise wait for its writer.
    const handle = await open(placeOf(path), constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const status = await handle.stat({ bigint: true });
      if (!status.isFile()) throw unsupported(status.isDirectory() ? 'it is a folder' : 'it is no regular file');
      if (status.size === 0n) throw unsupported('it is empty');
      return await new InputFile(path, Number(status.size), stampFrom(status), handle).from(0);
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  close(): Promise<void> {
    return this.handle.close();
  }

  /** The rest of the file, as if it were a file of its own. */
  async from(position: number): Promise<InputFile> {
    const rest = new InputFile(this.path, this.size - position, this.version, this.handle, this.start + position);
    rest.head = await rest.bytes(0, HEAD_BYTES);
    return rest;
  }

  /** For a codec. */
  part(start = 0, end = this.size): FilePart {
    return { descriptor: this.handle.fd, start: this.start + start, end: this.start + end };
  }

  /** For headers and the like. It is shorter where the file ends. */
  async bytes(position: number, length: number): Promise<Buffer> {
    if (position + length <= this.head.length) return this.head.subarray(position, position + length);
    if (position >= this.size) return Buffer.alloc(0);
    const buffer = Buffer.allocUnsafe(Math.min(length, this.size - position));
    const { bytesRead } = await this.handle.read(buffer, 0, buffer.length, this.start + position);
    return buffer.subarray(0, bytesRead);
  }

  /** Like `bytes`, for a part that the file must have. */
  async header(position: number, length: number): Promise<Buffer> {
    if (position + length > this.size) throw damaged('its header is cut short');
    return this.bytes(position, length);
  }

  /** The bytes of some spans, a mebibyte at a time. */
  async *pieces(spans: Spans): AsyncGenerator<Buffer> {
    for (let index = 0; index < spans.length; index += 2) {
      const end = spans[index + 1] as number;
      for (let at = spans[index] as number; at < end; at += PIECE_BYTES)
        yield await this.bytes(at, Math.min(PIECE_BYTES, end - at));
    }
  }

  async digestOf(spans: Spans): Promise<string> {
    const hash = createHash('sha256');
    for await (const piece of this.pieces(spans)) hash.update(piece);
    return hash.digest('hex');
  }

  checkHolds(end: number): void {
    if (end > this.size) throw damaged(CUT_SHORT);
  }

  /** For samples, which never pass through JavaScript. */
  async memory(compute: Compute, position: number, bytes: number): Promise<Memory> {
    this.checkHolds(position + bytes);
    const memory = compute.own(addon.allocate(bytes));
    const { descriptor, start } = this.part(position);
    await compute.call(() => codecs.readBytes({ descriptor, memory, bytes, position: start }));
    return memory;
  }
}

export async function withFile<T>(path: string, work: (file: InputFile) => Promise<T>): Promise<T> {
  let file: InputFile | undefined;
  try {
    file = await InputFile.open(path);
    return await work(file);
  } catch (error) {
    throw readFault(error, path, 'raw');
  } finally {
    await file?.close();
  }
}
