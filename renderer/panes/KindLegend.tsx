// The legends of labels and of vectors, which have no colour map.

import type { ReactNode } from 'react';
import { formatNumber } from '../../app/model/figures.ts';
import { colourOfDirection } from '../../app/model/flow-wheel.ts';
import { LabelSwatch } from '../parts/LabelSwatch.tsx';
import type { Shown } from '../state/shown.ts';

/** The inspector lists them all. */
const MOST_LABELS = 8;
const STOPS = 36;
const directions = Array.from({ length: STOPS + 1 }, (_, stop) => `rgb(${colourOfDirection(stop / STOPS)})`);
const WHEEL = `radial-gradient(closest-side, white, transparent), conic-gradient(from 90deg, ${directions})`;

export function KindLegend({ legend, image, range }: Pick<Shown, 'legend' | 'image' | 'range'>): ReactNode {
  if (!legend) return null;
  if (legend.kind === 'wheel') {
    return (
      <span className="legend" role="img" aria-label="Legend of the flow wheel" title="The length at the wheel's rim">
        <i className="wheel" style={{ background: WHEEL }} />
        <span>{formatNumber(range[1], 4)}</span>
      </span>
    );
  }
  const more = legend.more + Math.max(legend.labels.length - MOST_LABELS, 0);
  return (
    <span className="legend" role="img" aria-label="Legend of the labels">
      {legend.labels.slice(0, MOST_LABELS).map((label) => (
        <LabelSwatch key={String([label.id, label.colour])} label={label} image={image} />
      ))}
      {more > 0 && <span>+{more}</span>}
    </span>
  );
}
