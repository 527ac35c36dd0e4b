// The verdict on two clips.

import type { Evaluator } from '../../engine/evaluator.ts';
import { frameRecipes } from '../../engine/sequence.ts';
import { meanReasons, withMeansDeferred } from '../../model/checks/judge.ts';
import { orderExplanation, orderMismatches } from '../../model/checks/order-faults.ts';
import type { PairedFrame } from '../../model/checks/sequence.ts';
import { clipChannelsOf } from '../../model/checks/spread.ts';
import type { CompareOptions } from '../../model/checks/tolerance.ts';
import { counted, type Mismatch, mismatchOf } from '../../model/checks/verdict.ts';
import { UserError } from '../../model/errors.ts';
import type { Image } from '../../runtime/addon.ts';
import { together } from '../../runtime/compute.ts';
import { type Judged, resolvePlanes } from '../frame.ts';
import { frameCount, type Operand, type Operands, withFaults } from '../operands.ts';
import { hiddenFaultsOf, judgePair } from '../pair.ts';
import { pairFrames, type Ranked } from './pairing.ts';
import { passOver, type Watching } from './passes.ts';
import { WorstFrames } from './worst.ts';

async function frameOf(evaluator: Evaluator, { image, recipe }: Operand, frame: number): Promise<Image> {
  return frame > 0 && recipe ? evaluator.evaluate((await frameRecipes(evaluator, recipe))(frame)) : image;
}

function checkOffset(offset: number, ours: number, theirs: number): void {
  if (offset > -ours && offset < theirs) return;
  const text = `An offset of ${offset} leaves no frame to compare, of ${ours} against the reference's ${theirs}.`;
  throw new UserError('invalid', text, { setting: 'frameOffset' });
}

/** An offset excuses the frames that it skips, and no others. */
const countMismatch = (ours: number, theirs: number, offset: number): Mismatch[] =>
  offset === 0
    ? mismatchOf('frame count', ours, theirs)
    : mismatchOf('frame count after the offset', ours + Math.min(offset, 0), theirs - Math.max(offset, 0));

async function judgeKeeping(
  kept: WorstFrames,
  evaluator: Evaluator,
  operands: Operands,
  given: CompareOptions,
  watching: Watching,
): Promise<Judged> {
  const [ours, theirs] = [frameCount(operands.actual), frameCount(operands.reference)];
  const { frameOffset, tolerance = {} } = given;
  checkOffset(frameOffset ?? 0, ours, theirs);
  const options = { ...given, tolerance: withMeansDeferred(tolerance) };
  const { mask } = operands;
  const rules = { options, mask, hiddenFaults: hiddenFaultsOf.bind(undefined, evaluator) };
  const pass = await passOver(evaluator, operands, rules, kept, watching);
  const { results, faults, removed } = await pairFrames(pass, ours, theirs, frameOffset);

  const alone = { pass: faults.length === 0, psnr: null, maxAbs: null, changed: 0, reference: null, channels: {} };
  const frames = results.map((each): PairedFrame => each?.figures ?? alone);
  const rankAt = (frame: number): number => results[frame]?.rank ?? -1;
  const worst = results.reduce((found, _, frame) => (rankAt(frame) > rankAt(found) ? frame : found), 0);
  const counterpart = (results[worst] as Ranked).figures.reference as number;
  const imageOf = async (side: 'actual' | 'reference', frame: number): Promise<Image> =>
    evaluator.compute.hold(kept.imageOf(side, frame) ?? (await frameOf(evaluator, operands[side], frame)));
  const [actual, reference] = await together([imageOf('actual', worst), imageOf('reference', counterpart)]);
  const judged = await judgePair(evaluator, { actual, reference }, options, mask);

  const failures = results.flatMap((each, frame) => (each?.figures.pass === false ? [frame] : []));
  const against = counterpart === worst ? '' : `, against the reference's ${counterpart}`;
  const reasons = judged.verdict.reasons.map((reason) => `Frame ${worst}${against}: ${reason}`);
  if (failures.length > 0) {
    const compared = counted(results.filter(Boolean).length, faults.length > 0 ? 'aligned frame' : 'frame');
    reasons.unshift(
      `${failures.length} of ${compared} failed; the first is frame ${failures[0]}, and the worst is frame ${worst}.`,
    );
  }
  const channels = clipChannelsOf(frames);
  if (judged.scope) reasons.push(...meanReasons(channels, resolvePlanes(tolerance, judged.scope)));
  const first = Math.min(failures[0] ?? Infinity, faults[0]?.frame ?? Infinity);
  const firstFailed = first === Infinity ? null : Math.min(first, frames.length - 1);
  const verdict = {
    ...judged.verdict,
    pass: reasons.length === 0,
    reasons,
    sequence: { frames, firstFailed, worst, channels, alignment: faults },
    explanations: faults.length > 0 ? [orderExplanation(faults, removed)] : [],
  };
  const mismatches = [...orderMismatches(faults), ...countMismatch(ours, theirs, frameOffset ?? 0)];
  return withFaults({ ...judged, verdict }, mismatches);
}

export function judgeClips(
  evaluator: Evaluator,
  operands: Operands,
  options: CompareOptions,
  watching: Watching,
): Promise<Judged> {
  const kept = new WorstFrames();
  return judgeKeeping(kept, evaluator, operands, options, watching).finally(() => kept.release());
}
