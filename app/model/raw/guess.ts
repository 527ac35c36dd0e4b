// What layout finding gives the window and the command line.
export interface LayoutCandidate {
  /** A `--raw` value. */
  raw: string;
  /** From 0 to 1: its share of the evidence. */
  score: number;
  frames: number;
  /** Bytes after the last whole frame. */
  leftOver: number;
  from: 'name' | 'content';
}

export interface LayoutGuesses {
  bytes: number;
  /** Best first. */
  candidates: LayoutCandidate[];
}

export const UNKNOWN_LAYOUT = 'needs a raw layout';

/** Whether an error says that a file would open if it were given a layout. */
export const isUnknownLayout = (message: string): boolean => message.includes(` ${UNKNOWN_LAYOUT}, `);
