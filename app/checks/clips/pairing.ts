// Pairs the frames of two clips: by their numbers, or by content where that fits far better.
import { align, MOST_SKIPPED, type Pairing, SKETCH_LENGTH } from '../../model/checks/alignment.ts';
import { orderFaultsOf } from '../../model/checks/order-faults.ts';
import type { OrderFault, PairedFrame } from '../../model/checks/sequence.ts';
import type { Measured } from './measure.ts';
import { type Pass, type Stretch, stretchesOf } from './passes.ts';

/** The frames that another pairing moves must lose this share of their error, or else the sketches misled. */
const LEAST_REMOVED = 1 / 3;

export type Ranked = Pick<Measured, 'figures' | 'rank'>;

export interface Paired {
  /** By the actual's frame number. A frame without a counterpart has none. */
  results: (Ranked | undefined)[];
  faults: OrderFault[];
  /** The share of the squared error that went with the faults. */
  removed: number;
}

/** Frames whose figures are undefined fail anyway, and weigh nothing here. */
const errorOf = ({ channels }: PairedFrame): number =>
  Object.values(channels).reduce((sum, { mse }) => sum + (mse ?? 0), 0);

function meanError(results: readonly (Ranked | undefined)[]): number {
  const errors = results.flatMap((each) => (each ? errorOf(each.figures) : []));
  return errors.reduce((sum, error) => sum + error, 0) / errors.length;
}

/** With an `offset`, the actual's frame 0 is the reference's of that number, and no other pairing is looked for. */
export async function pairFrames(pass: Pass, ours: number, theirs: number, offset?: number): Promise<Paired> {
  const given: Pairing = Array.from({ length: Math.min(ours, theirs - (offset ?? 0)) }, (_, frame) => {
    const reference = frame + (offset ?? 0);
    return reference < 0 ? null : reference;
  });
  const searches = offset === undefined && given.length > 1;
  // Each frame that one clip lacks pushes one of the other's past the end, but a short excerpt must not take long.
  const [ourEnd = 0, theirEnd = 0] = [ours, theirs].map((frames) =>
    searches ? Math.min(frames, 4 * given.length + MOST_SKIPPED) : 0,
  );
  const sketches = {
    actual: new Float32Array(ourEnd * SKETCH_LENGTH),
    reference: new Float32Array(theirEnd * SKETCH_LENGTH),
  };
  let canAlign = searches;
  const keepSketches = ({ sketches: both }: Measured, frame?: number, reference?: number): void => {
    canAlign &&= both !== undefined;
    if (!canAlign || !both) return;
    if (frame !== undefined) sketches.actual.set(both.subarray(0, SKETCH_LENGTH), frame * SKETCH_LENGTH);
    if (reference !== undefined) sketches.reference.set(both.subarray(SKETCH_LENGTH), reference * SKETCH_LENGTH);
  };

  const results: Paired['results'] = given.map(() => undefined);
  await pass('comparing', stretchesOf(given), (measured, frame = 0, reference) => {
    results[frame] = { figures: measured.figures, rank: measured.rank };
    keepSketches(measured, frame, reference);
  });
  const asGiven = { results, faults: [], removed: 0 };
  if (!canAlign || results.every((each) => each?.figures.maxAbs === 0)) return asGiven;

  const { length } = given;
  const rest: Stretch[] = [
    { frame: length, reference: undefined, count: ourEnd - length },
    { frame: undefined, reference: length, count: theirEnd - length },
  ];
  await pass('aligning', rest, keepSketches);
  const pairing = canAlign && align(sketches);
  if (!pairing) return asGiven;

  const isMoved = (frame: number): boolean => pairing[frame] !== given[frame];
  const aligned = pairing.map((_, frame) => (isMoved(frame) ? undefined : results[frame]));
  await pass('aligning', stretchesOf(pairing, isMoved), ({ figures, rank }, frame = 0) => {
    aligned[frame] = { figures, rank };
  });
  const [before = 0, after = 0] = [results, aligned].map((all) => meanError(all.filter((_, frame) => isMoved(frame))));
  if (!(after < (1 - LEAST_REMOVED) * before)) return asGiven;
  // What lies past the sketches is unknown, not missing.
  const faults = orderFaultsOf(pairing, theirEnd < theirs ? 0 : theirs);
  const removed = Math.max(1 - meanError(aligned) / meanError(results), 0);
  return { results: aligned.slice(0, aligned.findLastIndex(Boolean) + 1), faults, removed };
}
