// What a writer is, and how its bytes reach the file.

import type { FileHandle } from 'node:fs/promises';
import type { Siting } from '../model/colour.ts';
import type { Pair } from '../model/geometry.ts';
import type { ImageInfo } from '../model/image.ts';
import type { Note } from '../model/notes.ts';
import { addon, type Image, type Memory } from '../runtime/addon.ts';
import { onCpu } from '../runtime/backend.ts';
import { Compute } from '../runtime/compute.ts';
import type { Span } from '../runtime/pipeline.ts';
import type { Content } from '../system/files.ts';
import { codecs } from './codecs.ts';
import type { Batch } from './runs.ts';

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
  frame?: { writeFirst(file: FileHandle): Promise<number>; pieces: Piece[]; another: Another } | undefined;
}

/** Makes a frame of an image that differs from the prepared one only in its samples. */
type Another = (compute: Compute, image: Image) => Promise<Frame>;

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
export function writePieces(file: FileHandle, start: number, pieces: readonly Piece[]): Promise<number> {
  return new Compute({ status: onCpu('it only writes') }).use(async (compute) => {
    const inMemory = pieces.flatMap((piece) => {
      if (!Buffer.isBuffer(piece)) return piece;
      return piece.length > 0 ? { memory: compute.own(addon.upload(piece)), bytes: piece.length } : [];
    });
    await compute.call(() => codecs.writePieces({ descriptor: file.fd, position: start, pieces: inMemory }));
    return inMemory.reduce((end, { bytes }) => end + bytes, start);
  });
}

export const contentOf =
  (...pieces: Piece[]): Content =>
  async (file) =>
    void (await writePieces(file, 0, pieces));

/** A frame's bytes, and the notes on making them. */
export interface Frame {
  pieces: Piece[];
  notes: readonly Note[];
}

/** `start` is the file's header, or a number of bytes to leave at zero. */
export function framed(start: Buffer | number, pieces: Piece[], another: Another): Pick<Prepared, 'content' | 'frame'> {
  const [position, header] = typeof start === 'number' ? [start, []] : [0, [start]];
  const write = (file: FileHandle): Promise<number> => writePieces(file, position, [...header, ...pieces]);
  return { content: async (file) => void (await write(file)), frame: { writeFirst: write, pieces, another } };
}

/** The frames of a sequence after its first. */
export interface LaterFrames {
  /** With the first. */
  count: number;
  at(compute: Compute, frame: number): Promise<Image>;
  /** Several at once, where that costs less. `size` is that of a frame as it is read. */
  batches?: { read(compute: Compute, span: Span): Promise<Batch>; size: ImageInfo };
  onProgress?: ((progress: { done: number; total: number }) => void) | undefined;
}
