// What becomes of float samples that go into integers.

import { formatSample } from '../../model/figures.ts';
import { nominalRangeOf, sampleTypeOf } from '../../model/image.ts';
import { isMeasure } from '../../model/meaning.ts';
import { type Interval, isFloat } from '../../model/samples.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { channelsOf, finiteRange } from '../../runtime/planes.ts';
import { statisticsOf } from '../../steps/statistics.ts';

/** Whether the image is f64 only because its file had integers of 32 or 64 bits. */
export const holdsWideIntegers = (image: Image): boolean =>
  sampleTypeOf(image) === 'f64' &&
  !isMeasure(image.meaning) &&
  /^[ui]([48]$|32|64)/.test(image.file?.dtype ?? image.file?.raw ?? '');

export const formatInterval = (interval: Interval): string => interval.map((end) => formatSample(end)).join(' to ');

/** The range of the samples, if it passes black or white. */
export async function rangeBeyondNominal(compute: Compute, image: Image): Promise<Interval | undefined> {
  if (!isFloat(sampleTypeOf(image))) return undefined;
  const ends: number[] = [];
  for (const channel of image.planes.flatMap(channelsOf)) ends.push(...((await finiteRange(compute, channel)) ?? []));
  const [black, white] = nominalRangeOf(image);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  return low < black || high > white ? [low, high] : undefined;
}

/** A sentence on the floats that integer codes from black to white cannot hold. */
export async function describeClipping(compute: Compute, image: Image): Promise<string> {
  const range = await rangeBeyondNominal(compute, image);
  const figures = await statisticsOf(compute, image);
  const odd = figures.reduce((sum, { nan, infinite }) => sum + nan + infinite, 0);
  const clipped = [
    ...(range ? [`values that run from ${formatInterval(range)}`] : []),
    ...(odd > 0 ? [`${odd} NaN or infinite sample${odd > 1 ? 's' : ''}`] : []),
  ];
  if (clipped.length === 0) return 'Nothing was clipped.';
  return `That clipped ${clipped.join(', and ')}, to ${formatInterval(nominalRangeOf(image))}.`;
}
