import type { Explanation } from '../corrections.ts';
import type { Problem } from '../errors.ts';
import type { Rect } from '../geometry.ts';
import type { ChannelNorms, Figure } from '../norms.ts';
import type { Note } from '../notes.ts';
import type { FrameFigures, SequenceFigures } from './sequence.ts';

export type { FrameFigures, SequenceFigures };

export interface ChannelFigures extends ChannelNorms {
  /** Present where it was asked for. */
  ssim?: Figure;
}

/** Pixels of the whole picture. One differs if any of its compared samples does. */
export interface PixelCounts {
  compared: number;
  /** Those that differ, less the three kinds below, which a perceptual threshold tells apart. */
  changed: number;
  antialiased: number;
  imperceptible: number;
  /** Under the threshold, but in a sizeable area that moved one way. They count against the limits as changed ones do. */
  shifted: number;
}

/** The bounding box of changed and shifted pixels that lie close together, and their number. */
export interface Region extends Rect {
  pixels: number;
}

/** An area of shifted pixels. */
export interface Shift extends Region {
  /** Their mean move as a display gets them, where black to white is 255. */
  levels: Record<'r' | 'g' | 'b' | 'a', number>;
}

export interface LayerFigures extends FrameFigures {
  name: string;
}

/** Orders results worst first. A difference in values lies from 0 to 1: its RMS error as a share of black to white. */
export const SEVERITY = { none: 0, absent: 1.5, mismatch: 2, unreadable: 3 } as const;

/** A difference in something other than values, which no tolerance excuses. */
export interface Mismatch {
  /** A singular noun phrase, such as `sample type`. */
  subject: string;
  text: string;
}

/** Empty where the two agree. */
export const mismatchOf = (subject: string, actual: unknown, reference: unknown): Mismatch[] =>
  actual === reference
    ? []
    : [{ subject, text: `The ${subject} differs: ${actual} against the reference's ${reference}.` }];

export interface Verdict {
  pass: boolean;
  /** Why it fails, a sentence each. Empty exactly when it passes. */
  reasons: string[];
  /** The subject of the first reason, if that is a mismatch. */
  mismatch?: string | undefined;
  /** What else differs or was done, such as colour tags. */
  notes: Note[];
  severity: number;
  /** Empty where sizes or channels differ. */
  channels: ChannelFigures[];
  pixels: PixelCounts;
  /** The largest hundred, largest first. */
  regions: Region[];
  regionCount: number;
  /** The largest hundred, largest first. */
  shifts: Shift[];
  sequence?: SequenceFigures;
  /** Where the files have several layers: one for each that was compared, and the one that the rest describes. */
  layers?: LayerFigures[];
  layer?: string;
  /** Empty unless they were asked for, or frames are out of order. They never change `pass`. */
  explanations: Explanation[];
}

/** Makes a sentence of a note or an error and its remedies. */
export type Wording = (notice: Note | Problem) => string;

/** A verdict as JSON, reports and the library give it. */
export interface WordedVerdict extends Omit<Verdict, 'notes' | 'mismatch'> {
  notes: string[];
}

export const wordedVerdict = ({ mismatch: _, ...verdict }: Verdict, say: Wording): WordedVerdict => ({
  ...verdict,
  notes: verdict.notes.map((each) => say(each)),
});

export const describeBox = ({ x, y, width, height }: Rect): string => `${width}x${height} at ${x},${y}`;

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
