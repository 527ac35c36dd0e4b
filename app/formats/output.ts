// What a writer is, and how its bytes reach the file.
import type { Content } from '../atomic.ts';
import type { Image, Memory } from '../engine/addon.ts';
import type { Compute } from '../engine/compute.ts';
import { codecs } from './codecs.ts';

export interface Prepared {
  content: Content;
  /** What the user should know about the file. */
  notes: string[];
}

/** `order` lists the channels as `--to` named them, for a format that gives channels no meaning. */
export type Writer = (compute: Compute, image: Image, path: string, order?: readonly string[]) => Promise<Prepared>;

export type Piece = Buffer | { memory: Memory; bytes: number };

/** `skip` leaves zeros. */
export function contentOf(...pieces: (Piece | { skip: number })[]): Content {
  return async (file) => {
    let position = 0;
    for (const piece of pieces) {
      if (Buffer.isBuffer(piece)) {
        for (let done = 0; done < piece.length; ) {
          done += (await file.write(piece, done, piece.length - done, position + done)).bytesWritten;
        }
        position += piece.length;
      } else if ('skip' in piece) {
        position += piece.skip;
      } else {
        await codecs.writeBytes({ ...piece, descriptor: file.fd, position });
        position += piece.bytes;
      }
    }
  };
}
