// Writes the later frames of a Y4M or raw file. While one batch is written, the next are read and converted.

import type { FileHandle } from 'node:fs/promises';
import { UserError, withContext } from '../../model/errors.ts';
import { sameSize } from '../../model/geometry.ts';
import { summarise } from '../../model/image.ts';
import type { Note } from '../../model/notes.ts';
import type { Image } from '../../runtime/addon.ts';
import { type Compute, together } from '../../runtime/compute.ts';
import { inOrder, paceFor, type Span, spansOf } from '../../runtime/pipeline.ts';
import type { PassOn } from '../../system/files.ts';
import { codecs } from '../codecs.ts';
import { type Frame, type LaterFrames, type Piece, type Prepared, writePieces } from '../output.ts';
import type { Batch } from '../runs.ts';

/** Smaller than a comparison's, so that a batch is still in the processor's cache when it is written. */
const BATCH_BYTES = 4 * 2 ** 20;

export interface SequenceJob {
  first: Image;
  later: LaterFrames;
  prepare(compute: Compute, image: Image): Promise<Prepared>;
  /** Gets each frame's notes, in order. */
  onNotes(frame: number, notes: readonly Note[]): void;
  /** Whether the file will be flushed to its disk in the end. */
  flushes: boolean;
}

function checkAlike(later: Image, first: Image): void {
  if (summarise(later) === summarise(first)) return;
  throw new UserError('unsuitable-image', `It is ${summarise(later)}, but frame 0 is ${summarise(first)}.`);
}

const inFrame = <T>(frame: number, work: Promise<T>): Promise<T> =>
  work.catch((error: unknown) => Promise.reject(withContext(error, `Frame ${frame}`)));

async function prepareBatch(compute: Compute, images: Image[], from: number, job: SequenceJob): Promise<Frame[]> {
  const [head] = images as [Image];
  const prepare = async (image: Image): Promise<Prepared> => {
    checkAlike(image, job.first);
    return job.prepare(compute, image);
  };
  const leading = await inFrame(from, prepare(head));
  const ready = async (image: Image): Promise<Frame> => {
    // Frames that were read together share their description, and so all that is settled from it.
    const isAlike =
      image !== head && image.meaning === head.meaning && image.notes === head.notes && sameSize(image, head);
    if (isAlike && leading.frame) return leading.frame.another(compute, image);
    const prepared = image === head ? leading : await prepare(image);
    return { pieces: prepared.frame?.pieces ?? [], notes: prepared.image.notes };
  };
  return together(images.map((image, at) => inFrame(from + at, ready(image))));
}

/** `end` is that of the first frame. */
export async function writeLaterFrames(
  outer: Compute,
  file: FileHandle,
  passOn: PassOn,
  end: number,
  job: SequenceJob,
): Promise<void> {
  const { later, first } = job;
  const { size, ahead } = later.batches ? paceFor([first, later.batches.size], BATCH_BYTES) : { size: 1, ahead: 1 };
  const read = async (compute: Compute, span: Span): Promise<Batch> =>
    later.batches?.read(compute, span) ?? { images: [await inFrame(span.from, later.at(compute, span.from))] };
  let written = Promise.resolve(end);

  const writeBatch = (span: Span): Promise<Frame[]> =>
    outer.scoped(async (compute) => {
      const before = written;
      const making = read(compute, span).then(async ({ images, confirm }) => {
        const frames = await prepareBatch(compute, images, span.from, job);
        confirm?.();
        return frames;
      });
      const placing = together([before, making]).then(([last]) => passOn(last));
      const pieces = async (): Promise<Piece[]> => (await making).flatMap((frame) => frame.pieces);
      written = placing.then(async (start) => writePieces(file, start, await pieces()));
      const [start, stop] = await together([placing, written]);
      // A pipe's bytes start at 0 each time, and never reach the disk.
      if (job.flushes && start > 0)
        await compute.call(() => codecs.startFlush({ descriptor: file.fd, start, end: stop }));
      return making;
    });

  await inOrder(spansOf(1, later.count, size), ahead, writeBatch, (frames, { from }) => {
    for (const [at, { notes }] of frames.entries()) job.onNotes(from + at, notes);
    later.onProgress?.({ done: from + frames.length, total: later.count });
  });
}
