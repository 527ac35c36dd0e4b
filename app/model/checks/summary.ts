// A verdict's figures as text, the same in the terminal and in reports.

import { MOST_LISTED_CHANNELS, worstChannels } from '../channel-summary.ts';
import { formatFigure } from '../figures.ts';
import { channelLabel } from '../image.ts';
import type { Figure } from '../norms.ts';
import type { ClipChannel } from './sequence.ts';
import { type ChannelFigures, counted, describeBox, type Verdict } from './verdict.ts';

const NAMED_REGIONS = 3;
const WORST_ROWS = 8;

const cell = (figure: Figure | undefined): string => (typeof figure === 'number' ? formatFigure(figure) : 'undefined');

/** A header, and a row for each channel, or for the worst of many. */
export function figureRows(all: readonly ChannelFigures[]): string[][] {
  const channels = all.length > MOST_LISTED_CHANNELS ? worstChannels(all, WORST_ROWS) : all;
  const heading = channels === all ? 'channel' : `worst of ${all.length}`;
  const withSsim = channels.some(({ ssim }) => ssim !== undefined);
  return [
    [heading, 'differing', 'largest', 'at', 'rel Inf', 'rel L1', 'rel L2', 'PSNR', ...(withSsim ? ['SSIM'] : [])],
    ...channels.map(({ name, counted: compared, differing, maxAbs, worst, normRel, psnr, ssim }) => [
      channelLabel(name),
      String(differing),
      cell(maxAbs),
      worst ? `${worst.x},${worst.y}` : '-',
      ...[normRel.inf, normRel.l1, normRel.l2].map(cell),
      differing === 0 && compared > 0 ? 'equal' : cell(psnr),
      ...(withSsim ? [ssim === undefined ? '-' : cell(ssim)] : []),
    ]),
  ];
}

export function describeRegions({ pixels, regions, regionCount }: Omit<Verdict, 'notes'>): string[] {
  const { changed, shifted, antialiased, imperceptible } = pixels;
  const boxes = regions.slice(0, NAMED_REGIONS).map(describeBox);
  const moved = `${counted(changed, 'pixel')} changed${shifted > 0 ? ` and ${shifted} shifted` : ''}`;
  const largest = regionCount > NAMED_REGIONS ? ', the largest' : ':';
  return [
    ...(regionCount > 0 ? [`${moved} in ${counted(regionCount, 'region')}${largest} ${boxes.join('; ')}.`] : []),
    ...(antialiased + imperceptible > 0
      ? [
          `Not counted: ${counted(antialiased, 'anti-aliased pixel')}, and ${imperceptible} under the perceptual threshold.`,
        ]
      : []),
  ];
}

/** A header, and for each channel a row of PSNR and, if it was measured, one of SSIM. */
export function spreadRows(all: readonly ClipChannel[]): string[][] {
  const byMean = (a: ClipChannel, b: ClipChannel): number =>
    (a.psnr.mean ?? -Infinity) - (b.psnr.mean ?? -Infinity) || 0;
  const channels = all.length > MOST_LISTED_CHANNELS ? all.toSorted(byMean).slice(0, WORST_ROWS) : all;
  const rowsOf = (key: 'psnr' | 'ssim'): string[][] =>
    channels.flatMap(({ name, [key]: spread }) => {
      if (!spread) return [];
      const figures = [spread.mean, spread.least, spread.p1, spread.p5, spread.median];
      const cells = figures.map((figure) => (figure === Infinity ? 'equal' : cell(figure)));
      return [[`${key.toUpperCase()} ${channelLabel(name)}`, ...cells]];
    });
  return [['all frames', 'mean', 'least', '1%', '5%', 'median'], ...rowsOf('psnr'), ...rowsOf('ssim')];
}
