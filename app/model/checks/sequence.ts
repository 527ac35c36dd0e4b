// The figures of a comparison of two clips.
import type { Figure } from '../norms.ts';

/** Figures are those of the frame's worst channel. */
export interface FrameFigures {
  pass: boolean;
  psnr: Figure;
  maxAbs: Figure;
  changed: number;
}

export interface PlaneFigures {
  psnr: Figure;
  mse: Figure;
  /** Present where it was asked for. */
  ssim?: Figure;
}

/** One frame of the actual clip. */
export interface PairedFrame extends FrameFigures {
  /** The reference's frame that it was compared with. With `null` it has no counterpart, and no figures. */
  reference: number | null;
  /** By channel. Empty where sizes or channels differ. */
  channels: Record<string, PlaneFigures>;
}

/** Over the frames. `p5` is the greatest value that at least 95% of them reach. */
export interface Spread {
  mean: Figure;
  least: Figure;
  p1: Figure;
  p5: Figure;
  median: Figure;
}

export interface ClipChannel {
  name: string;
  /** Its mean is the PSNR of the mean squared error, so one equal frame does not make it infinite. */
  psnr: Spread;
  ssim?: Spread;
}

/**
 * A place where the clips stop running side by side.
 * - `missing`: the actual lacks `count` frames from `reference` on, which belong before its `frame`. At 0 that is a late start.
 * - `repeated`: its `count` frames from `frame` on show `reference` again.
 * - `reordered`: its `count` frames from `frame` on are the reference's from `reference` on, in another order.
 * - `extra`: its `count` frames from `frame` on are not in the reference, and come before `reference`.
 */
export interface OrderFault {
  kind: 'missing' | 'repeated' | 'reordered' | 'extra';
  frame: number;
  reference: number;
  count: number;
  /** A sentence. */
  text: string;
}

export interface SequenceFigures {
  /** By the actual's frame number, up to the last frame that has a counterpart. */
  frames: PairedFrame[];
  firstFailed: number | null;
  /** The actual's frame that the rest of the verdict describes. */
  worst: number;
  channels: ClipChannel[];
  /** In the order of the frames. Empty where the clips run side by side. */
  alignment: OrderFault[];
}

/** A comparison that is under way. Each pass of `aligning` counts from 0 again, and gives no frames. */
export interface ClipProgress {
  stage: 'comparing' | 'aligning';
  done: number;
  total: number;
  /** The figures of the frames from `from` on that are new since the last report, paired by their numbers. */
  from: number;
  frames: PairedFrame[];
}
