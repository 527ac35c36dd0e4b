import type { Rect } from '../model/geometry.ts';
import { legalRangeOf } from '../model/image.ts';
import type { ChannelStatistics } from '../model/queries.ts';
import { type Interval, isFloat } from '../model/samples.ts';
import type { Channel, Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { channelsOf, cropUnder, figuresPlane, finiteRange, nameOf, readPlane } from '../runtime/planes.ts';

const STATISTICS_COLUMNS = 6;
const SHOWN_BINS = 256;

/** Bins span `range`. Those of integers are equally many whole codes wide, so that none stands out by accident. */
export async function histogramOf(
  compute: Compute,
  source: Channel,
  [low, high]: Interval,
  mostBins: number,
  legal: Interval = [-Infinity, Infinity],
): Promise<Omit<ChannelStatistics, 'name' | 'min' | 'max'>> {
  const float = isFloat(source.type);
  const binWidth = float ? high / mostBins - low / mostBins || 1 : Math.ceil((high - low + 1) / mostBins);
  const bins = float ? mostBins : Math.ceil((high - low + 1) / binWidth);
  const origin = float ? low : low - 0.5;
  const [histogram, totals] = [figuresPlane(compute, bins), figuresPlane(compute, STATISTICS_COLUMNS)];
  await compute.run('statistics', { source, origin, binsPerUnit: 1 / binWidth, legal, histogram, totals });
  const [sum = 0, squares = 0, nan = 0, infinite = 0, below = 0, above = 0] = await readPlane(compute, totals);
  const count = source.width * source.height;
  const finite = count - nan - infinite;
  return {
    count,
    mean: finite ? origin + sum / finite : null,
    deviation: finite ? Math.sqrt(Math.max(squares / finite - (sum / finite) ** 2, 0)) : null,
    nan,
    infinite,
    below,
    above,
    histogram: { start: low, binWidth, counts: [...(await readPlane(compute, histogram))] },
  };
}

export async function statisticsOf(compute: Compute, image: Image, region?: Rect): Promise<ChannelStatistics[]> {
  const statistics: ChannelStatistics[] = [];
  for (const whole of image.planes.flatMap(channelsOf)) {
    const channel = region ? cropUnder(whole, region) : whole;
    const name = nameOf(channel);
    const range = await finiteRange(compute, channel);
    const figures = await histogramOf(compute, channel, range ?? [0, 0], SHOWN_BINS, legalRangeOf(image, name));
    statistics.push({ name, min: range?.[0] ?? null, max: range?.[1] ?? null, ...figures });
  }
  return statistics;
}
