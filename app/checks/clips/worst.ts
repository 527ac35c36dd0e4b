// Keeps the worst pair so far, since going back to a frame of an encoded clip means decoding from its key frame.
import type { Image } from '../../runtime/addon.ts';
import { releaseImage, retainImage } from '../../runtime/ownership.ts';
import type { ImagePair } from '../../steps/pairing.ts';

type Side = keyof ImagePair;
type Frames = Record<Side, { frame: number; image: Image | undefined }>;

export class WorstFrames {
  private rank = -1;
  private frames: Frames | undefined;

  /** Of equal ranks, the earliest frame stays. */
  offer(rank: number, frames: Frames): void {
    if (rank < this.rank || (rank === this.rank && frames.actual.frame > (this.frames?.actual.frame ?? 0))) return;
    for (const { image } of Object.values(frames)) if (image) retainImage(image);
    this.release();
    [this.rank, this.frames] = [rank, frames];
  }

  /** It lasts until `release`. */
  imageOf(side: Side, frame: number): Image | undefined {
    return this.frames?.[side].frame === frame ? this.frames[side].image : undefined;
  }

  release(): void {
    for (const { image } of Object.values(this.frames ?? {})) if (image) releaseImage(image);
    this.frames = undefined;
  }
}
