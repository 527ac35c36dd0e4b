// What a writer is, and how its bytes reach the file.

import type { FileHandle } from 'node:fs/promises';
import type { Note } from '../model/notes.ts';
import type { Image, Memory } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import type { Content } from '../system/files.ts';
import { codecs } from './codecs.ts';

export interface Prepared {
  content: Content;
  /** What the user should know about the file. */
  notes: Note[];
  /** Where the format holds sequences: the image as a file's first frame, which gives its end, and as a later one. */
  frame?: { writeFirst(file: FileHandle): Promise<number>; pieces: Piece[] } | undefined;
}

/** `order` lists the channels as `--to` named them, for a format that gives channels no meaning. */
export type Writer = (compute: Compute, image: Image, path: string, order?: readonly string[]) => Promise<Prepared>;

export type Piece = Buffer | { memory: Memory; bytes: number };

/** Gives the position after the pieces. */
export async function writePieces(file: FileHandle, start: number, pieces: readonly Piece[]): Promise<number> {
  let position = start;
  for (const piece of pieces) {
    if (Buffer.isBuffer(piece)) {
      for (let done = 0; done < piece.length; ) {
        done += (await file.write(piece, done, piece.length - done, position + done)).bytesWritten;
      }
      position += piece.length;
    } else {
      await codecs.writeBytes({ ...piece, descriptor: file.fd, position });
      position += piece.bytes;
    }
  }
  return position;
}

export const contentOf =
  (...pieces: Piece[]): Content =>
  async (file) =>
    void (await writePieces(file, 0, pieces));

/** `start` is the file's header, or a number of bytes to leave at zero. */
export function framed(start: Buffer | number, ...pieces: Piece[]): Pick<Prepared, 'content' | 'frame'> {
  const [position, header] = typeof start === 'number' ? [start, []] : [0, [start]];
  const write = (file: FileHandle): Promise<number> => writePieces(file, position, [...header, ...pieces]);
  return { content: async (file) => void (await write(file)), frame: { writeFirst: write, pieces } };
}
