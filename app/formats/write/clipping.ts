// What becomes of float samples that go into integers.

import { nominalRangeOf, sampleTypeOf } from '../../model/image.ts';
import { isMeasure } from '../../model/meaning.ts';
import { formatSample, type Interval, isFloat } from '../../model/samples.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { channelsOf, finiteRange } from '../../runtime/planes.ts';

/** Whether the image is f64 only because its file had integers of 32 or 64 bits. */
export const holdsWideIntegers = (image: Image): boolean =>
  sampleTypeOf(image) === 'f64' &&
  !isMeasure(image.meaning) &&
  /^[ui]([48]$|32|64)/.test(image.file?.tags.dtype ?? image.file?.raw ?? '');

export const formatInterval = (interval: Interval): string => interval.map(formatSample).join(' to ');

/** The range of the samples, if it passes black or white by more than `slack` of the distance between them. */
export async function rangeBeyondNominal(compute: Compute, image: Image, slack = 0): Promise<Interval | undefined> {
  if (!isFloat(sampleTypeOf(image))) return undefined;
  const ends: number[] = [];
  for (const channel of image.planes.flatMap(channelsOf)) ends.push(...((await finiteRange(compute, channel)) ?? []));
  const [black, white] = nominalRangeOf(image);
  const [low, high, margin] = [Math.min(...ends), Math.max(...ends), slack * (white - black)];
  return low < black - margin || high > white + margin ? [low, high] : undefined;
}
