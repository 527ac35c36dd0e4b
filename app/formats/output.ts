// What a writer is, and how its bytes reach the file.

import type { FileHandle } from 'node:fs/promises';
import type { Siting } from '../model/colour.ts';
import type { Pair } from '../model/geometry.ts';
import type { ImageInfo } from '../model/image.ts';
import type { Image, Memory } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { schedule } from '../runtime/scheduler.ts';
import type { Content } from '../system/files.ts';
import { codecs } from './codecs.ts';

/** Something that an image says about itself, beyond its samples. */
export type Statement =
  'profile' | 'primaries' | 'transfer' | 'white' | 'window' | 'orientation' | 'levels' | 'pattern';

/** What any format, with a header or without, makes of an image's meaning. */
export interface Keeping {
  label: string;
  records: readonly Statement[];
  /** The kind of alpha that it defines, or `either` if it says which it has. */
  alpha?: 'straight' | 'premultiplied' | 'either';
  /** Where it defines that chroma of this subsampling lies. */
  sitingOf?(subsampling: Pair): Siting | undefined;
}

export interface Prepared {
  content: Content;
  /** What is stored. Its notes include those on what was done to it. */
  image: ImageInfo;
  /** The format's abilities, for the notes on what it drops. */
  keeping: Keeping;
  /** Where the format holds sequences: the image as a file's first frame, which gives its end, and as a later one. */
  frame?: { writeFirst(file: FileHandle): Promise<number>; pieces: Piece[] } | undefined;
}

export interface Target {
  path: string;
  /** The pixel format that the user asked for. */
  to?: string | undefined;
  /** Refuse an image that would have to be converted, as a baseline must. */
  exact?: boolean | undefined;
  /** Of a JPEG, from 1 to 100. */
  quality?: number | undefined;
}

/** A container's writer first converts the image to `target.to`. */
export type Writer = (compute: Compute, image: Image, target: Target) => Promise<Prepared>;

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
      await schedule({}, () => codecs.writeBytes({ ...piece, descriptor: file.fd, position }));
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
