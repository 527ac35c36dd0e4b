import { type ReactNode, useMemo } from 'react';
import { colourAt } from '../../app/model/colour-maps.ts';
import type { ColourMap } from '../../app/model/display.ts';
import { formatEach } from '../../app/model/figures.ts';
import type { Interval } from '../../app/model/samples.ts';

const STOPS = 24;
const BAR = { width: 64, height: 6, gap: 6 };

const stopsOf = (map: ColourMap, gamma: number): string[] =>
  Array.from({ length: STOPS + 1 }, (_, stop) => `rgb(${colourAt(map, stop / STOPS, gamma)})`);

interface Props {
  map: ColourMap;
  range: Interval;
  gamma: number;
}

/** The same legend on a canvas, in CSS pixels. It starts at the origin, and is centred on it vertically. */
export function paintLegend(context: CanvasRenderingContext2D, { map, range, gamma }: Props): void {
  const [low = '', high = ''] = formatEach(range, 4);
  const left = context.measureText(low).width + BAR.gap;
  context.textBaseline = 'middle';
  context.fillText(low, 0, 0);
  context.fillText(high, left + BAR.width + BAR.gap, 0);
  const gradient = context.createLinearGradient(left, 0, left + BAR.width, 0);
  for (const [stop, colour] of stopsOf(map, gamma).entries()) gradient.addColorStop(stop / STOPS, colour);
  context.fillStyle = gradient;
  context.fillRect(left, -BAR.height / 2, BAR.width, BAR.height);
}

export function Legend({ map, range, gamma }: Props): ReactNode {
  const [low = '', high = ''] = formatEach(range, 4);
  const background = useMemo(() => `linear-gradient(to right, ${stopsOf(map, gamma)})`, [map, gamma]);
  return (
    <span className="legend" role="img" aria-label={`Legend of the ${map} colour map`}>
      <span>{low}</span>
      <i style={{ background }} />
      <span>{high}</span>
    </span>
  );
}
