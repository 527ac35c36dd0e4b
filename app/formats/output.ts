// What a writer is, and how its bytes reach the file.

import type { Content } from '../atomic.ts';
import type { Image, Memory } from '../engine/addon.ts';
import type { Compute } from '../engine/compute.ts';
import type { SampleType } from '../model/samples.ts';
import { codecs } from './codecs.ts';

export type Piece = Buffer | { memory: Memory; bytes: number };

export interface Writer {
  types: readonly SampleType[];
  /** The numbers of channels that it holds, if not any. */
  channelCounts?: readonly number[];
  /** Whether it takes Y'CbCr 4:4:4 as three plain channels. */
  takes444?: boolean;
  /** `channels` lists the image's channels in the order in which to store them. */
  encode(compute: Compute, image: Image, channels: readonly string[]): Promise<Content>;
}

export function contentOf(...pieces: Piece[]): Content {
  return async (file) => {
    let position = 0;
    for (const piece of pieces) {
      if (Buffer.isBuffer(piece)) {
        for (let done = 0; done < piece.length; )
          done += (await file.write(piece, done, null, position + done)).bytesWritten;
        position += piece.length;
      } else {
        await codecs.writeBytes({ ...piece, descriptor: file.fd, position });
        position += piece.bytes;
      }
    }
  };
}
