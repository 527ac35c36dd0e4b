// An open file, and what a loader makes of it.

import { constants } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { UserError } from '../model/errors.ts';
import type { FileInfo } from '../model/image.ts';
import { note } from '../model/notes.ts';
import { addon, type Image, type Memory } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { codecs } from './codecs.ts';
import { CUT_SHORT, damaged, readFault, unsupported } from './faults.ts';

const HEAD_BYTES = 4096;

export type Loaded = Pick<Image, 'width' | 'height' | 'planes' | 'meaning'> &
  Partial<
    Pick<Image, 'notes'> &
      Pick<
        FileInfo,
        'frames' | 'raw' | 'extent' | 'unreadBytes' | 'maskedFrame' | 'orientation' | 'colourTags' | 'tags'
      >
  >;
export type Loader = (compute: Compute, file: InputFile, frame: number) => Promise<Loaded>;

export class InputFile {
  /** The first few thousand bytes. */
  head: Buffer = Buffer.alloc(0);

  constructor(
    readonly path: string,
    readonly size: number,
    /** Differs whenever the content may. */
    readonly version: string,
    private readonly handle: FileHandle,
  ) {}

  get descriptor(): number {
    return this.handle.fd;
  }

  /** For headers and the like. It is shorter where the file ends. */
  async bytes(position: number, length: number): Promise<Buffer> {
    if (position + length <= this.head.length) return this.head.subarray(position, position + length);
    if (position >= this.size) return Buffer.alloc(0);
    const buffer = Buffer.allocUnsafe(Math.min(length, this.size - position));
    const { bytesRead } = await this.handle.read(buffer, 0, buffer.length, position);
    return buffer.subarray(0, bytesRead);
  }

  /** For samples, which never pass through JavaScript. */
  async memory(compute: Compute, position: number, bytes: number): Promise<Memory> {
    if (position + bytes > this.size) throw damaged(CUT_SHORT);
    const memory = compute.own(addon.allocate(bytes));
    await codecs.readBytes({ descriptor: this.descriptor, memory, bytes, position });
    return memory;
  }

  /** For a format that ends with its samples. More than a line end after them may be a further picture. */
  restAfter(end: number): Pick<Loaded, 'unreadBytes' | 'notes'> {
    const unreadBytes = this.size - end;
    return unreadBytes > 2
      ? { unreadBytes, notes: [note('unread', `${this.path} has ${unreadBytes} bytes left over after its picture.`)] }
      : {};
  }

  checkFrame(frame: number, frames: number): void {
    if (frame < frames) return;
    const has = frames === 1 ? 'only frame 0' : `frames 0 to ${frames - 1}`;
    throw new UserError('invalid', `${this.path} has no frame ${frame}; it has ${has}.`);
  }
}

export async function withFile<T>(path: string, work: (file: InputFile) => Promise<T>): Promise<T> {
  let handle: FileHandle | undefined;
  try {
    // Opening a pipe would otherwise wait for its writer.
    handle = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const status = await handle.stat();
    if (!status.isFile()) throw unsupported(status.isDirectory() ? 'it is a folder' : 'it is no regular file');
    if (status.size === 0) throw unsupported('it is empty');
    const file = new InputFile(path, status.size, [status.dev, status.ino, status.size, status.ctimeMs].join(), handle);
    file.head = await file.bytes(0, HEAD_BYTES);
    return await work(file);
  } catch (error) {
    throw readFault(error, path, 'raw');
  } finally {
    await handle?.close();
  }
}
