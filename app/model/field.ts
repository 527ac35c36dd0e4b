// How a distance field is stored, and how good it is.

import { formatNumber, formatSample } from './figures.ts';
import type { Point } from './geometry.ts';
import type { Interval } from './samples.ts';

export interface FieldConvention {
  /** The value at the edge of the shape. */
  edge: number;
  /** How much the value changes in one pixel. */
  scale: number;
  /** The side on which values are greater. The outside is taken to be the side with most of the picture's border. */
  sign: 'inside' | 'outside';
  /** The values at which it stops, where it does. */
  limits: Interval;
}

/** Errors are in pixels, against the exact distance to the field's own contour. */
export interface FieldFigures extends Omit<FieldConvention, 'limits'> {
  /** Pixels from the edge to where the values stop; `null` if they do not. */
  spread: number | null;
  /** Pixels that the field adds to each distance, on both sides. */
  offset: number;
  /** Those that are finite, are not rightly at a limit, and have their nearest edge in the picture. */
  judgedPixels: number;
  maxError: number;
  meanError: number;
  rmsError: number;
  worst: Point;
}

const short = (value: number): string => formatNumber(value, 4);
/** To a thousandth, beyond which a fit says nothing. */
const pixels = (value: number): string => `${formatNumber(Math.round(1000 * value) / 1000, 4)} px`;

/** As the command line and the window list them. */
export function fieldFacts(field: FieldFigures): [name: string, value: string][] {
  return [
    ['Edge', `at ${formatSample(field.edge)}`],
    ['Sign', `greater ${field.sign}`],
    ['Scale', `${short(field.scale)} per px`],
    ['Spread', field.spread === null ? 'not clamped' : `${short(field.spread)} px`],
    ['Offset', pixels(field.offset)],
    ['Largest error', `${pixels(field.maxError)} at ${field.worst.x}, ${field.worst.y}`],
    ['Mean error', pixels(field.meanError)],
    ['RMS error', pixels(field.rmsError)],
  ];
}
