// The lines and targets of the scopes. Places run from 0 to 1 over the chart, and upwards.
import { legalCodes, type Triple, triple } from '../../app/model/colour.ts';
import type { Point } from '../../app/model/geometry.ts';
import type { ImageInfo } from '../../app/model/image.ts';
import { placeOf, scopeScaleOf } from '../../app/model/scopes.ts';
import { pqOfNits, REFERENCE_WHITE_NITS } from '../../app/model/transfer.ts';

export interface Level {
  y: number;
  text: string;
  /** Black or white of limited range, outside which codes are illegal. */
  isLimit: boolean;
}

const NITS = [0, 1, 10, 100, REFERENCE_WHITE_NITS, 1000, 4000, 10000];
const PERCENTAGES = [0, 25, 50, 75, 100];

export function levelsOf(image: ImageInfo): Level[] {
  const { coding, places } = scopeScaleOf(image);
  const marks =
    image.meaning.transfer === 'pq'
      ? NITS.map((nits) => ({ signal: nits && pqOfNits(nits), text: `${nits} nit${nits === 1 ? '' : 's'}` }))
      : PERCENTAGES.map((percent) => ({ signal: percent / 100, text: `${percent}%` }));
  return marks.map(({ signal, text }) => ({
    y: placeOf(places[0], [signal, signal, signal]),
    text,
    isLimit: coding.range === 'limited' && (signal === 0 || signal === 1),
  }));
}

const BARS: Record<string, Triple> = {
  R: [1, 0, 0],
  Y: [1, 1, 0],
  G: [0, 1, 0],
  C: [0, 1, 1],
  B: [0, 0, 1],
  M: [1, 0, 1],
};
/** The direction of NTSC's I axis, along which skin of any shade lies. */
const SKIN_DEGREES = 123;

export interface Targets {
  centre: Point;
  /** Of colour bars at 75% and at 100%. */
  bars: { name: string; usual: Point; full: Point }[];
  skin: Point;
  /** How far legal chroma reaches from the centre. */
  reach: number;
}

export function targetsOf(image: ImageInfo): Targets {
  const { coding, places } = scopeScaleOf(image);
  const pointOf = (colour: Triple): Point => ({ x: placeOf(places[1], colour), y: placeOf(places[2], colour) });
  const centre = pointOf([0, 0, 0]);
  const [low, high] = coding.range === 'limited' ? legalCodes('chroma', 8) : [0, 255];
  const reach = (high - low) / 2 / 256;
  const angle = (SKIN_DEGREES * Math.PI) / 180;
  return {
    centre,
    bars: Object.entries(BARS).map(([name, bar]) => ({
      name,
      usual: pointOf(triple((c) => 0.75 * bar[c])),
      full: pointOf(bar),
    })),
    skin: { x: centre.x + reach * Math.cos(angle), y: centre.y + reach * Math.sin(angle) },
    reach,
  };
}
