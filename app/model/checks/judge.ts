// Holds figures against a tolerance. Whatever no limit covers must be equal.
import { channelLabel } from '../image.ts';
import type { Figure } from '../norms.ts';
import { LIMIT_NAMES, type LimitName, type Limits, type Tolerance } from './tolerance.ts';
import { type ChannelFigures, counted, formatFigure, type PixelCounts } from './verdict.ts';

const FIGURES: Record<LimitName, { label: string; of: (channel: ChannelFigures) => Figure }> = {
  relInf: { label: 'the relative Inf norm', of: ({ normRel }) => normRel.inf },
  relL1: { label: 'the relative L1 norm', of: ({ normRel }) => normRel.l1 },
  relL2: { label: 'the relative L2 norm', of: ({ normRel }) => normRel.l2 },
  maxAbs: { label: 'the largest difference', of: ({ maxAbs }) => maxAbs },
  maxPixels: { label: 'the number of differing samples', of: ({ differing }) => differing },
  maxShare: { label: 'the share of differing samples', of: (channel) => channel.differing / channel.counted },
  minPsnr: { label: 'PSNR', of: ({ psnr }) => psnr },
  minSsim: { label: 'SSIM', of: ({ ssim }) => ssim ?? null },
};

export const NOTHING_COMPARED = 'The mask and the ignored regions leave no pixel to compare.';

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
    const because = name === 'minSsim' ? 'no 11x11 window of finite samples fits' : channel.undefinedBecause;
    return [`${label} is undefined, because ${because}`];
  }
  const isFloor = name.startsWith('min');
  if (isFloor ? value >= limit : value <= limit) return [];
  const shown = Number(formatFigure(value)) === limit ? value : formatFigure(value);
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

function pictureReasons({ changed, compared }: PixelCounts, tolerance: Tolerance): string[] {
  const { maxPixels, maxShare, perceptual } = tolerance;
  const percent = (share: number): string => `${formatFigure(100 * share)}%`;
  const beyond = perceptual === undefined ? '' : ` by more than the perceptual threshold of ${perceptual}`;
  const fact = `${counted(changed, 'pixel')} (${percent(changed / compared)}) changed${beyond}`;
  if (maxPixels !== undefined && changed > maxPixels) return [`${fact}, over the limit of ${maxPixels}.`];
  if (maxShare !== undefined && changed / compared > maxShare)
    return [`${fact}, over the limit of ${percent(maxShare)}.`];
  return perceptual !== undefined && (maxPixels ?? maxShare) === undefined && changed > 0 ? [`${fact}.`] : [];
}

/** Why these figures fail, a sentence each. `tolerance.planes` must be keyed by the channels' exact names. */
export function judge(channels: ChannelFigures[], pixels: PixelCounts, tolerance: Tolerance): string[] {
  if (channels.length === 0 || channels.some((channel) => channel.counted === 0)) return [NOTHING_COMPARED];
  return [
    ...pictureReasons(pixels, tolerance),
    ...channels.flatMap((channel) =>
      faultsOf(channel, tolerance).map((fault) => `${channelLabel(channel.name)}: ${fault}.`),
    ),
  ];
}
