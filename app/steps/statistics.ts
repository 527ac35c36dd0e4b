import type { Rect } from '../model/geometry.ts';
import { legalRangeOf } from '../model/image.ts';
import type { ChannelStatistics } from '../model/queries.ts';
import { type Interval, isFloat } from '../model/samples.ts';
import type { Channel, Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { channelsOf, cropUnder, figuresPlane, finiteRange, nameOf, onlyChannel, readPlane } from '../runtime/planes.ts';

const STATISTICS_COLUMNS = 6;
const SHOWN_BINS = 256;
/** The quick sums start from the least sample, so a mean much nearer to 0 than that has lost most of its digits. */
const LEAST_SURE_SHARE = 1e-7;

/** Bins span `range`. Those of integers are equally many whole codes wide, so that none stands out by accident. */
export async function histogramOf(
  compute: Compute,
  source: Channel,
  [low, high]: Interval,
  mostBins: number,
  legal: Interval = [-Infinity, Infinity],
  float = isFloat(source.type),
): Promise<Omit<ChannelStatistics, 'name' | 'min' | 'max'>> {
  const binWidth = float ? high / mostBins - low / mostBins : Math.ceil((high - low + 1) / mostBins);
  const bins = binWidth === 0 ? 1 : float ? mostBins : Math.ceil((high - low + 1) / binWidth);
  const origin = float ? low : low - 0.5;
  const [histogram, totals] = [figuresPlane(compute, bins), figuresPlane(compute, STATISTICS_COLUMNS)];
  await compute.run('statistics', { source, origin, binsPerUnit: 1 / (binWidth || 1), legal, histogram, totals });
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

/** The channel with NaN for its invalid samples, which figures then leave out. */
export async function validSamples(compute: Compute, source: Channel, invalid: number | undefined): Promise<Channel> {
  if (invalid === undefined) return source;
  const target = onlyChannel(
    compute.plane({ ...source, channels: [nameOf(source)], type: source.type === 'f64' ? 'f64' : 'f32' }),
  );
  await compute.run('blank', { source, target, invalid });
  return target;
}

type Moments = Pick<ChannelStatistics, 'mean' | 'deviation'>;

/** Where the quick sums have overflowed, underflowed or swallowed the small samples, they are made again exactly. */
async function sureMoments(compute: Compute, source: Channel, [low, high]: Interval, quick: Moments): Promise<Moments> {
  if (!isFloat(source.type) || low === high || quick.mean === null) return quick;
  const hasDigits = Math.abs(quick.mean) >= LEAST_SURE_SHARE * Math.abs(low);
  // The squares of doubles leave a double's range long before they do.
  const squaresFit = high - low < 1e140 && high - low > 1e-140;
  if (hasDigits && squaresFit) return quick;
  const totals = figuresPlane(compute, 2);
  await compute.run('moments', { source, totals });
  const [mean = 0, deviation = 0] = await readPlane(compute, totals);
  return { mean, deviation };
}

async function channelStatistics(
  compute: Compute,
  image: Image,
  stored: Channel,
  invalid: number | undefined,
): Promise<ChannelStatistics> {
  const name = nameOf(stored);
  const channel = await validSamples(compute, stored, invalid);
  const range = await finiteRange(compute, channel);
  const figures = await histogramOf(
    compute,
    channel,
    range ?? [0, 0],
    SHOWN_BINS,
    legalRangeOf(image, name),
    isFloat(stored.type),
  );
  const { mean, deviation } = await sureMoments(compute, channel, range ?? [0, 0], figures);
  const statistics = { name, min: range?.[0] ?? null, max: range?.[1] ?? null, ...figures, mean, deviation };
  if (invalid === undefined) return statistics;
  const nan = isFloat(stored.type) ? (await histogramOf(compute, stored, [0, 0], 1)).nan : 0;
  return { ...statistics, nan, invalid: figures.nan - nan };
}

/** Samples of the value `invalid` are counted, and left out of the other figures. */
export async function statisticsOf(
  compute: Compute,
  image: Image,
  region?: Rect,
  invalid?: number,
): Promise<ChannelStatistics[]> {
  const statistics: ChannelStatistics[] = [];
  for (const whole of image.planes.flatMap(channelsOf)) {
    const channel = region ? cropUnder(whole, region) : whole;
    statistics.push(await compute.scoped((inner) => channelStatistics(inner, image, channel, invalid)));
  }
  return statistics;
}
