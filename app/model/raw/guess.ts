// What layout finding gives the window and the command line.
export interface LayoutCandidate {
  /** As in `nv12:1920x1080,pitch=2048`. */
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
