// Why two images differ, and the steps that bring them together.
import type { ImageStep } from './steps.ts';

export const CAUSES = [
  'shift',
  'flip',
  'channel-order',
  'range',
  'matrix',
  'transfer',
  'bit-alignment',
  'rounding',
  'siting',
  'pitch',
  'premultiplied-alpha',
  'unwritten-edge',
  'gain-offset',
  'frame-order',
] as const;
export type Cause = (typeof CAUSES)[number];

/** Steps to append to each image's recipe. A mistake that loses information is repeated on the reference. */
export interface Correction {
  actual: ImageStep[];
  reference: ImageStep[];
}

/** Plain data, so it can go into JSON and to the window. */
export interface Explanation {
  cause: Cause;
  /** For the user: what happened, how much of the error that is, and what usually does it. */
  summary: string;
  /** The share of the squared error that the correction removes, from 0 to 1. */
  removed: number;
  /** What was fitted, such as `{ x: 0.5, y: 0.5 }`. docs/explanations.md lists them for each cause. */
  parameters: Record<string, number | string>;
  steps: Correction;
}
