// Holds figures against a tolerance. Whatever no limit covers must be equal.

import { MOST_LISTED_CHANNELS, worstChannels } from '../channel-summary.ts';
import { formatEach, formatFigure } from '../figures.ts';
import { channelLabel } from '../image.ts';
import type { Figure } from '../norms.ts';
import type { ClipChannel } from './sequence.ts';
import { LIMIT_NAMES, type LimitName, type Limits, type Tolerance } from './tolerance.ts';
import { type ChannelFigures, counted, describeBox, type Shift, type Verdict } from './verdict.ts';

const FIGURES: Record<LimitName, { label: string; of: (channel: ChannelFigures) => Figure }> = {
  relInf: { label: 'the relative Inf norm', of: ({ normRel }) => normRel.inf },
  relL1: { label: 'the relative L1 norm', of: ({ normRel }) => normRel.l1 },
  relL2: { label: 'the relative L2 norm', of: ({ normRel }) => normRel.l2 },
  maxAbs: { label: 'the largest difference', of: ({ maxAbs }) => maxAbs },
  maxPixels: { label: 'the number of differing samples', of: ({ differing }) => differing },
  maxShare: { label: 'the share of differing samples', of: (channel) => channel.differing / channel.counted },
  minPsnr: { label: 'PSNR', of: ({ psnr }) => psnr },
  minSsim: { label: 'SSIM', of: ({ ssim }) => ssim ?? null },
  // A single image is a clip of one frame.
  minMeanPsnr: { label: 'the mean PSNR', of: ({ psnr }) => psnr },
  minMeanSsim: { label: 'the mean SSIM', of: ({ ssim }) => ssim ?? null },
};

const NAMED_CHANNELS = 3;
const NOTHING_COMPARED = 'The mask and the ignored regions leave no pixel to compare.';

const limitsPicture = ({ maxPixels, maxShare, perceptual }: Tolerance): boolean =>
  (maxPixels ?? maxShare ?? perceptual) !== undefined;

/** A plane's own limits go before the check's. The check's pixel counts are of the whole picture instead. */
export function limitOf(tolerance: Tolerance, channel: string, name: LimitName): number | undefined {
  const shared: Limits = name === 'maxPixels' || name === 'maxShare' ? {} : tolerance;
  return tolerance.planes?.[channel]?.[name] ?? shared[name];
}

export const isExact = (tolerance: Tolerance): boolean =>
  !limitsPicture(tolerance) &&
  [tolerance, ...Object.values(tolerance.planes ?? {})].every((limits) =>
    LIMIT_NAMES.every((name) => limits[name] === undefined),
  );

function breach(channel: ChannelFigures, name: LimitName, limit: number): string[] {
  const { label, of } = FIGURES[name];
  const value = of(channel);
  if (value === null || Number.isNaN(value)) {
    const because = name.endsWith('Ssim') ? 'no 11x11 window of finite samples fits' : channel.undefinedBecause;
    return [`${label} is undefined, because ${because}`];
  }
  return pastLimit(value, name, limit);
}

function pastLimit(value: number, name: LimitName, limit: number): string[] {
  const { label } = FIGURES[name];
  const isFloor = name.startsWith('min');
  if (isFloor ? value >= limit : value <= limit) return [];
  const [shown] = formatEach([value, limit]);
  return [`${label} is ${shown}, ${isFloor ? 'under' : 'over'} the limit of ${limit}`];
}

function faultsOf(channel: ChannelFigures, tolerance: Tolerance): string[] {
  const { name, differing, nonFinite, maxAbs, worst } = channel;
  if (differing === 0) return [];
  const place = worst ? ` at ${worst.x},${worst.y}` : '';
  if (nonFinite > 0)
    return [`NaN or Inf stands against another value in ${counted(nonFinite, 'sample')}, first${place}`];
  const limits = LIMIT_NAMES.flatMap((key) => {
    const limit = limitOf(tolerance, name, key);
    return limit === undefined ? [] : [{ key, limit }];
  });
  if (limits.length > 0 || limitsPicture(tolerance))
    return limits.flatMap(({ key, limit }) => breach(channel, key, limit));
  const extent = maxAbs === null ? '' : `, by up to ${formatFigure(maxAbs)}${place}`;
  return [`${differing} of ${counted(channel.counted, 'sample')} ${differing === 1 ? 'differs' : 'differ'}${extent}`];
}

type Picture = Pick<Verdict, 'pixels' | 'shifts'>;

function describeShift({ levels: { r, g, b, a }, ...box }: Shift, isOneOfMany: boolean): string {
  const signed = (level: number): string => (Math.round(level) > 0 ? '+' : '') + Math.round(level);
  const mean = (r + g + b) / 3;
  const isNeutral = [r - mean, g - mean, b - mean, a].every((level) => Math.abs(level) <= Math.abs(mean) / 8);
  const alpha = Math.round(a) === 0 ? '' : `, alpha ${signed(a)}`;
  const move = isNeutral
    ? `is ${Math.round(Math.abs(mean))} levels ${mean < 0 ? 'darker' : 'lighter'}`
    : `moved by R ${signed(r)}, G ${signed(g)}, B ${signed(b)}${alpha} levels`;
  return isOneOfMany ? `the largest area, ${describeBox(box)}, ${move}` : `an area of ${describeBox(box)} ${move}`;
}

function pictureReasons({ pixels: { changed, shifted, compared }, shifts }: Picture, tolerance: Tolerance): string[] {
  const { maxPixels, maxShare, perceptual } = tolerance;
  const percent = (share: number): string => `${formatFigure(100 * share)}%`;
  const amount = (count: number): string => `${counted(count, 'pixel')} (${percent(count / compared)})`;
  /** The words for the limit that so many pixels break. They are empty if none is allowed. */
  const broken = (count: number): string | undefined => {
    if (maxPixels !== undefined && count > maxPixels) return `, over the limit of ${maxPixels}`;
    if (maxShare !== undefined && count / compared > maxShare) return `, over the limit of ${percent(maxShare)}`;
    return perceptual !== undefined && (maxPixels ?? maxShare) === undefined && count > 0 ? '' : undefined;
  };
  const [alone, together] = [broken(changed), broken(changed + shifted)];
  const beyond = perceptual === undefined ? '' : ` by more than the perceptual threshold of ${perceptual}`;
  const reasons = alone === undefined ? [] : [`${amount(changed)} changed${beyond}${alone}.`];
  const [largest] = shifts;
  if (!largest || together === undefined) return reasons;
  const limit = together && changed > 0 ? `${together} with the ${changed} that changed` : together;
  const where = describeShift(largest, shifts.length > 1);
  return [...reasons, `${amount(shifted)} shifted visibly in one direction${limit}: ${where}.`];
}

function channelReasons(channels: ChannelFigures[], tolerance: Tolerance): string[] {
  const reasonsOf = (channel: ChannelFigures): string[] =>
    faultsOf(channel, tolerance).map((fault) => `${channelLabel(channel.name)}: ${fault}.`);
  if (channels.length <= MOST_LISTED_CHANNELS) return channels.flatMap(reasonsOf);
  const failing = channels.filter((channel) => faultsOf(channel, tolerance).length > 0);
  if (failing.length <= NAMED_CHANNELS) return failing.flatMap(reasonsOf);
  const share = `${failing.length} of ${channels.length} channels fail; the worst ${NAMED_CHANNELS} follow.`;
  return [share, ...worstChannels(failing, NAMED_CHANNELS).flatMap(reasonsOf)];
}

/** Why these figures fail, a sentence each. `tolerance.planes` must be keyed by the channels' exact names. */
export function judge(channels: ChannelFigures[], picture: Picture, tolerance: Tolerance): string[] {
  if (channels.length === 0 || channels.some((channel) => channel.counted === 0)) return [NOTHING_COMPARED];
  return [...pictureReasons(picture, tolerance), ...channelReasons(channels, tolerance)];
}

const MEANS = { minMeanPsnr: 'psnr', minMeanSsim: 'ssim' } as const;
const MEAN_LIMITS = Object.keys(MEANS) as (keyof typeof MEANS)[];

/** For the frames of a clip. A limit on the mean lets each differ by any amount, so long as its figure is defined. */
export function withMeansDeferred(tolerance: Tolerance): Tolerance {
  const deferred = (limits: Limits): Limits => ({
    ...limits,
    ...Object.fromEntries(MEAN_LIMITS.filter((name) => limits[name] !== undefined).map((name) => [name, -Infinity])),
  });
  const planes = Object.entries(tolerance.planes ?? {}).map(([name, limits]) => [name, deferred(limits)]);
  return { ...deferred(tolerance), planes: Object.fromEntries(planes) };
}

/** Why a clip's means fail. `tolerance.planes` must be keyed by the channels' exact names. */
export function meanReasons(channels: readonly ClipChannel[], tolerance: Tolerance): string[] {
  const faultsIn = (channel: ClipChannel): string[] =>
    MEAN_LIMITS.flatMap((name) => {
      const [limit, mean = null] = [limitOf(tolerance, channel.name, name), channel[MEANS[name]]?.mean];
      if (limit === undefined || channel.psnr.least === Infinity) return [];
      return mean === null
        ? [`${FIGURES[name].label} is undefined, because that of a frame is`]
        : pastLimit(mean, name, limit);
    });
  return channels.flatMap((channel) => faultsIn(channel).map((fault) => `${channelLabel(channel.name)}: ${fault}.`));
}
