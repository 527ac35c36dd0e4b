import type { Explanation } from '../corrections.ts';
import type { Rect } from '../geometry.ts';
import type { ChannelNorms, Figure } from '../norms.ts';

export interface ChannelFigures extends ChannelNorms {
  /** Present where it was asked for. */
  ssim?: Figure;
}

/** Pixels of the whole picture. One differs if any of its compared samples does. */
export interface PixelCounts {
  compared: number;
  /** Those that differ, less the two kinds that a perceptual threshold excuses. */
  changed: number;
  antialiased: number;
  imperceptible: number;
}

/** The bounding box of changed pixels that lie close together, and their number. */
export interface Region extends Rect {
  pixels: number;
}

/** Figures are those of the frame's worst channel. */
export interface FrameFigures {
  pass: boolean;
  psnr: Figure;
  maxAbs: Figure;
  changed: number;
}

export interface SequenceFigures {
  /** One for each frame that both sequences have. */
  frames: FrameFigures[];
  firstFailed: number | null;
  /** The frame that the rest of the verdict describes. */
  worst: number;
}

/** Orders results worst first. A difference in values lies from 0 to 1: its RMS error as a share of black to white. */
export const SEVERITY = { none: 0, absent: 1.5, mismatch: 2, unreadable: 3 } as const;

export interface Verdict {
  pass: boolean;
  /** Why it fails, a sentence each. Empty exactly when it passes. */
  reasons: string[];
  /** What else differs or was done, such as colour tags. */
  notes: string[];
  severity: number;
  /** Empty where sizes or channels differ. */
  channels: ChannelFigures[];
  pixels: PixelCounts;
  /** The largest hundred, largest first. */
  regions: Region[];
  regionCount: number;
  sequence?: SequenceFigures;
  /** Empty unless they were asked for. They never change `pass`. */
  explanations: Explanation[];
}

export const formatFigure = (value: number): string =>
  Number.isInteger(value) ? String(value) : String(Number(value.toPrecision(5)));

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
