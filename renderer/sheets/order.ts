// The order of a sheet's tiles, and what each says of itself.

import { type ChannelSummary, spanOf } from '../../app/model/channel-summary.ts';
import { formatFigure } from '../../app/model/figures.ts';
import type { Summaries } from '../../app/model/queries.ts';
import type { Order } from './subject.ts';

const notFinite = ({ nan, infinite }: ChannelSummary): boolean => nan + infinite > 0;

/** Indices, the widest range or the largest error first. NaN and Inf go before any number. */
export function inOrder(count: number, order: Order, summaries: Summaries | undefined): number[] {
  const indices = Array.from({ length: count }, (_, index) => index);
  if (order === 'file' || !summaries) return indices;
  const sizes = indices.map((index) => {
    const figures = summaries[order === 'range' ? 'values' : 'errors'][index];
    if (!figures) return -1;
    return notFinite(figures) ? Number.MAX_VALUE : order === 'range' ? spanOf(figures) : (figures.max ?? 0);
  });
  return indices.sort((a, b) => (sizes[b] as number) - (sizes[a] as number));
}

export interface Caption {
  text: string;
  /** It stands out. */
  warns: boolean;
}

export function captionOf(index: number, order: Order, summaries: Summaries | undefined): Caption {
  const figures = summaries?.[order === 'error' ? 'errors' : 'values'][index];
  if (!figures) return { text: '', warns: false };
  if (notFinite(figures)) return { text: figures.nan > 0 ? 'NaN' : 'Inf', warns: true };
  if (order === 'error') return { text: figures.max ? formatFigure(figures.max, 2) : 'equal', warns: false };
  if (spanOf(figures) === 0) return { text: `all ${formatFigure(figures.max, 2)}`, warns: true };
  return { text: order === 'range' ? formatFigure(spanOf(figures), 2) : '', warns: false };
}
