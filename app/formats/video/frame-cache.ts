// The frames of a track that were decoded last. Reading one does not keep it longer, since readers move on.
import { onMemoryShort } from '../../runtime/memory.ts';
import { release, retain } from '../../runtime/ownership.ts';
import type { Frame } from './decoder.ts';

export class FrameCache {
  /** In frames. */
  capacity = 1;
  private readonly frames = new Map<number, Frame>();
  private readonly stopGivingBack = onMemoryShort((place) => place === 'host' && this.trim(0));

  get(number: number): Frame | undefined {
    return this.frames.get(number);
  }

  add(number: number, frame: Frame): void {
    const old = this.frames.get(number);
    if (old) release(old.memory);
    this.frames.delete(number);
    retain(frame.memory);
    this.frames.set(number, frame);
    this.trim(this.capacity);
  }

  close(): void {
    this.stopGivingBack();
    this.trim(0);
  }

  /** Says whether any frame went. */
  private trim(most: number): boolean {
    const isOver = this.frames.size > most;
    for (const [number, { memory }] of this.frames) {
      if (this.frames.size <= most) break;
      this.frames.delete(number);
      release(memory);
    }
    return isOver;
  }
}
