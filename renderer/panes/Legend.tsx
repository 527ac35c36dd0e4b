import { type ReactNode, useMemo } from 'react';
import { colourAt } from '../../app/model/colour-maps.ts';
import type { ColourMap } from '../../app/model/display.ts';
import type { Interval } from '../../app/model/samples.ts';
import { formatNumber } from '../view/format.ts';

const STOPS = 24;

export function Legend({ map, range, gamma }: { map: ColourMap; range: Interval; gamma: number }): ReactNode {
  const background = useMemo(() => {
    const stops = Array.from({ length: STOPS + 1 }, (_, stop) => `rgb(${colourAt(map, stop / STOPS, gamma)})`);
    return `linear-gradient(to right, ${stops})`;
  }, [map, gamma]);
  return (
    <span className="legend" role="img" aria-label={`Legend of the ${map} colour map`}>
      <span>{formatNumber(range[0], 4)}</span>
      <i style={{ background }} />
      <span>{formatNumber(range[1], 4)}</span>
    </span>
  );
}
