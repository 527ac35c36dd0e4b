// Sums up the frames of a clip, and holds the means against their limits.
import type { Figure } from '../norms.ts';
import type { ClipChannel, PairedFrame, PlaneFigures, Spread } from './sequence.ts';

const meanOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** One undefined figure leaves them all undefined, since it may be the worst. */
function spreadOf(figures: readonly (Figure | undefined)[], mean: (values: number[]) => number): Spread {
  const values = figures.filter((figure) => typeof figure === 'number');
  if (values.length < figures.length) return { mean: null, least: null, p1: null, p5: null, median: null };
  const sorted = Float64Array.from(values).sort();
  const at = (share: number): number => sorted[Math.floor(share * sorted.length)] as number;
  return { mean: mean(values), least: at(0), p1: at(0.01), p5: at(0.05), median: at(0.5) };
}

const psnrOfMeanError = (psnrs: number[]): number => -10 * Math.log10(meanOf(psnrs.map((psnr) => 10 ** (-psnr / 10))));

export function clipChannelsOf(frames: readonly PairedFrame[]): ClipChannel[] {
  const paired = frames.filter(({ reference }) => reference !== null);
  const names = new Set(paired.flatMap(({ channels }) => Object.keys(channels)));
  return [...names].map((name) => {
    const figures = (key: keyof PlaneFigures): (Figure | undefined)[] =>
      paired.map(({ channels }) => channels[name]?.[key]);
    const ssims = figures('ssim');
    return {
      name,
      psnr: spreadOf(figures('psnr'), psnrOfMeanError),
      ...(ssims.some((ssim) => ssim !== undefined) && { ssim: spreadOf(ssims, meanOf) }),
    };
  });
}
