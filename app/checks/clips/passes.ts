// Goes through two clips side by side, reading the next batches while it measures one.

import { type ClipReader, clipReader } from '../../engine/clip.ts';
import type { Evaluator } from '../../engine/evaluator.ts';
import type { Batch } from '../../formats/runs.ts';
import type { Pairing } from '../../model/checks/alignment.ts';
import type { ClipProgress, PairedFrame } from '../../model/checks/sequence.ts';
import type { Image } from '../../runtime/addon.ts';
import { type Compute, together } from '../../runtime/compute.ts';
import { inOrder, paceFor } from '../../runtime/pipeline.ts';
import { frameCount, type Operand, type Operands } from '../operands.ts';
import { type Measured, measurePairs, type Rules } from './measure.ts';
import type { WorstFrames } from './worst.ts';

const REPORT_EVERY_MS = 100;

export interface Watching {
  /** Wraps the reading of later frames, to time it. */
  reading?: <T>(work: () => Promise<T>) => Promise<T>;
  /** Called some ten times a second while clips are compared. */
  onProgress?: ((progress: ClipProgress) => void) | undefined;
}

/** Consecutive frames of the actual, and where as many of the reference start. `undefined` is a side's first image throughout. */
export interface Stretch {
  frame: number | undefined;
  reference: number | undefined;
  count: number;
}

/** The stretches of the frames whose counterpart `pairing` gives, where `isWanted`. */
export function stretchesOf(pairing: Pairing, isWanted: (frame: number) => boolean = () => true): Stretch[] {
  const stretches: (Stretch & Record<'frame' | 'reference', number>)[] = [];
  for (const [frame, reference] of pairing.entries()) {
    if (reference === null || !isWanted(frame)) continue;
    const last = stretches.at(-1);
    if (last && last.frame + last.count === frame && last.reference + last.count === reference) last.count++;
    else stretches.push({ frame, reference, count: 1 });
  }
  return stretches;
}

function* inBatches(stretches: readonly Stretch[], size: number): Generator<Stretch> {
  for (const { frame, reference, count } of stretches)
    for (let at = 0; at < count; at += size) {
      const moved = (start: number | undefined): number | undefined => (start === undefined ? start : start + at);
      yield { frame: moved(frame), reference: moved(reference), count: Math.min(size, count - at) };
    }
}

export type Pass = (
  stage: ClipProgress['stage'],
  stretches: readonly Stretch[],
  take: (measured: Measured, frame: number | undefined, reference: number | undefined) => void,
) => Promise<void>;

export async function passOver(
  evaluator: Evaluator,
  operands: Operands,
  rules: Rules,
  worst: WorstFrames,
  { reading = (work) => work(), onProgress }: Watching,
): Promise<Pass> {
  const { compute } = evaluator;
  const readerOf = async (side: Operand) => {
    const read: ClipReader | undefined =
      side.recipe && frameCount(side) > 1
        ? await clipReader(evaluator, side.recipe, { withoutNotes: true })
        : undefined;
    return (owner: Compute, from: number | undefined, count: number): Batch | Promise<Batch> =>
      read && from !== undefined ? read(owner, { from, count }) : { images: Array(count).fill(side.image) };
  };
  const [ours, theirs] = await together([readerOf(operands.actual), readerOf(operands.reference)]);
  const { size, ahead } = paceFor([operands.actual.image, operands.reference.image]);

  const measure = ({ frame, reference, count }: Stretch): Promise<Measured[]> =>
    compute.scoped(async (owner) => {
      compute.context.signal?.throwIfAborted();
      const [a, b] = await reading(() => together([ours(owner, frame, count), theirs(owner, reference, count)]));
      const pairs = a.images.map((actual, at) => ({ actual, reference: b.images[at] as Image }));
      const measured = await measurePairs(owner, pairs, rules);
      a.confirm?.();
      b.confirm?.();
      // A run's samples are only lent, and cost little to read again.
      const kept = (batch: Batch, from: number, at: number) => ({
        frame: from + at,
        image: batch.confirm ? undefined : batch.images[at],
      });
      if (frame === undefined || reference === undefined) return measured;
      for (const [at, { rank }] of measured.entries())
        worst.offer(rank, { actual: kept(a, frame, at), reference: kept(b, reference, at) });
      return measured;
    });

  return async (stage, stretches, take) => {
    const total = stretches.reduce((sum, { count }) => sum + count, 0);
    let [done, reportedAt, from] = [0, performance.now(), 0];
    let fresh: PairedFrame[] = [];
    await inOrder(inBatches(stretches, size), ahead, measure, (batch, { frame, reference }) => {
      for (const [at, measured] of batch.entries()) {
        measured.figures.reference = reference === undefined ? null : reference + at;
        take(measured, frame === undefined ? frame : frame + at, measured.figures.reference ?? undefined);
      }
      done += batch.length;
      if (!onProgress) return;
      // The figures of another pairing may yet be turned down, so only those of the first pass are told.
      if (stage === 'comparing') {
        if (fresh.length === 0) from = frame ?? 0;
        fresh.push(...batch.map(({ figures }) => figures));
      }
      if (performance.now() - reportedAt < REPORT_EVERY_MS && done < total) return;
      onProgress({ stage, done, total, from, frames: fresh });
      [reportedAt, fresh] = [performance.now(), []];
    });
  };
}
