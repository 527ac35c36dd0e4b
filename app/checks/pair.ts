// The verdict on two frames as their files store them, which may be more than their samples.
import type { Evaluator } from '../engine/evaluator.ts';
import type { CompareOptions } from '../model/checks/tolerance.ts';
import type { Mismatch } from '../model/checks/verdict.ts';
import type { Image } from '../runtime/addon.ts';
import type { ImagePair } from '../steps/pairing.ts';
import { type Judged, judgeFrame } from './frame.ts';
import { withFaults } from './operands.ts';

/** Differences in stored bytes that the samples leave out. Undefined where there are none. */
export function hiddenFaultsOf(
  { sources }: Evaluator,
  { actual, reference }: ImagePair,
): Promise<Mismatch[]> | undefined {
  const files = [actual.file, reference.file] as const;
  if (!files.some((file) => file?.maskedFrame || (file?.member && file.unreadBytes))) return undefined;
  return import('./unread.ts').then(({ hiddenReasons }) => hiddenReasons(sources, ...files));
}

export async function judgePair(
  evaluator: Evaluator,
  images: ImagePair,
  options: CompareOptions,
  mask: Image | undefined,
): Promise<Judged> {
  const judged = await judgeFrame(evaluator.compute, images, options, mask);
  return withFaults(judged, (await hiddenFaultsOf(evaluator, images)) ?? []);
}
