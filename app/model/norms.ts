import * as z from 'zod';
import { type Pair, type Point, rectSchema } from './geometry.ts';

export const normsOptionsSchema = z.strictObject({
  channel: z
    .union([z.string(), z.int().min(0)])
    .optional()
    .describe('only this channel, by name or index'),
  ignoreAlpha: z.boolean().optional().describe('leave alpha out'),
  ignore: z.array(rectSchema).max(10000).optional().describe('leave these rectangles out'),
  roi: rectSchema.optional().describe('only this rectangle'),
});
export type NormsOptions = z.infer<typeof normsOptionsSchema>;

/** `null` where the figure is undefined. */
export type Figure = number | null;

export interface Norms {
  inf: Figure;
  l1: Figure;
  l2: Figure;
}

export interface ChannelNorms {
  name: string;
  /** norm(actual - reference) / norm(reference) */
  normRel: Norms;
  /** norm(actual - reference) */
  normAbs: Norms;
  maxAbs: Figure;
  mse: Figure;
  /** In dB against the nominal range. Infinity for equal channels. */
  psnr: Figure;
  /** Samples compared. */
  counted: number;
  differing: number;
  /** Differing samples of which one is NaN or infinite. */
  nonFinite: number;
  /** The first sample with the greatest error, in the channel's own coordinates. */
  worst: Point | null;
  subsampling: Pair;
  /** Why some figures are `null`. */
  undefinedBecause?: string;
}

/** What the norms kernel adds up for one channel, in its order. */
export const NORMS_COLUMNS = [
  'errorMax',
  'errorSum',
  'errorSquares',
  'referenceMax',
  'referenceSum',
  'referenceSquares',
  'counted',
  'differing',
  'nonFinite',
  'worstIndex',
] as const;
export type NormsTotals = Record<(typeof NORMS_COLUMNS)[number], number>;

type Figures = Omit<ChannelNorms, 'name' | 'worst' | 'subsampling'>;

const UNDEFINED: Norms = { inf: null, l1: null, l2: null };

function whyNoFigures({ counted, nonFinite, errorSquares, referenceSquares }: NormsTotals): string | undefined {
  if (counted === 0) return 'the mask leaves no pixel to compare';
  if (nonFinite > 0) return `NaN or Inf stands against another value in ${nonFinite} of ${counted} samples`;
  return Number.isFinite(errorSquares + referenceSquares) ? undefined : 'the sums overflow float64';
}

export function figuresOf(totals: NormsTotals, peak: number): Figures {
  const { counted, differing, nonFinite } = totals;
  const counts = { counted, differing, nonFinite };
  const undefinedBecause = whyNoFigures(totals);
  if (undefinedBecause) {
    return { normRel: UNDEFINED, normAbs: UNDEFINED, maxAbs: null, mse: null, psnr: null, ...counts, undefinedBecause };
  }
  const normAbs = { inf: totals.errorMax, l1: totals.errorSum, l2: Math.sqrt(totals.errorSquares) };
  const mse = totals.errorSquares / counted;
  const absolute = { normAbs, maxAbs: normAbs.inf, mse, psnr: 10 * Math.log10(peak ** 2 / mse), ...counts };
  if (totals.referenceSquares === 0) {
    return { normRel: UNDEFINED, ...absolute, undefinedBecause: 'the reference is zero everywhere' };
  }
  const normRel = {
    inf: normAbs.inf / totals.referenceMax,
    l1: normAbs.l1 / totals.referenceSum,
    l2: normAbs.l2 / Math.sqrt(totals.referenceSquares),
  };
  return { normRel, ...absolute };
}
