// Gives any frame of a track: from the cache, from a decoder that is on its way there, or from a new one.
import { setTimeout as pause } from 'node:timers/promises';
import { UserError } from '../../model/errors.ts';
import { withCompute } from '../../runtime/compute.ts';
import { memoryBudget } from '../../runtime/memory.ts';
import type { Urgency } from '../../runtime/scheduler.ts';
import { Decoder, type Frame } from './decoder.ts';
import { FrameCache } from './frame-cache.ts';
import type { Track } from './track.ts';

const MIB = 2 ** 20;
/** One for each reader of a file, such as the two sides of a comparison, a thumbnail and a step back. */
const MAX_DECODERS = 4;
/** Reading forwards needs little, and reusing the same few blocks of memory is quicker. */
const CACHE_BYTES = { forwards: 64 * MIB, backwards: 768 * MIB };
const CACHE_FRAMES = { least: 6, most: 360 };
const SHARE_OF_BUDGET = 1 / 8;
const MOST_AHEAD = 8;
/** Decoding this many frames costs about as much as starting afresh. */
const NEAR = 12;
/** A decoder that was wanted this lately still has its reader, and is not taken far ahead for another. */
const IN_USE_MILLISECONDS = 250;
const RETRY_MILLISECONDS = 5;
const UNUSED_MILLISECONDS = 3000;

interface Running {
  decoder: Decoder;
  users: number;
  usedAt: number;
  first: number;
  step?: Promise<void> | undefined;
}

export class Player {
  private readonly cache = new FrameCache();
  private readonly running = new Set<Running>();
  private readonly stopping = new Set<Promise<void>>();
  /** The frames that were asked for last, from which each reader's direction shows. */
  private recent: number[] = [];
  private goesBack = false;
  private isClosed = false;

  constructor(private readonly track: Track) {}

  /** `take` gets the frame while the cache still has it. */
  async use<T>(number: number, urgency: Urgency, take: (frame: Frame) => T): Promise<T> {
    const isNew = !this.recent.includes(number);
    const forwards = isNew && this.recent.includes(number - 1);
    const backwards = isNew && !forwards && this.recent.includes(number + 1);
    if (isNew) this.recent = [...this.recent.slice(1 - MAX_DECODERS), number];
    this.goesBack ||= backwards;
    const result = await this.reach(number, backwards, urgency, take);
    const ahead = Math.min(number + Math.min(MOST_AHEAD, this.stretch >> 1), this.track.list.count - 1);
    if (forwards) this.prepare(number + 1, ahead, false);
    if (backwards) this.prepare(Math.max(0, number - this.stretch), number - 1, true);
    return result;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const steps = [...this.running].map(({ step }) => step);
    for (const each of this.running) this.retire(each);
    await Promise.allSettled([...steps, ...this.stopping]);
    this.cache.close();
  }

  /** Going back, the cache holds three stretches of frames: one behind the reader, its own, and the next. */
  private get stretch(): number {
    return Math.floor(this.cache.capacity / 3);
  }

  /** Decodes what a reader will want next. It meets any fault itself when it gets there. */
  private prepare(first: number, last: number, backwards: boolean): void {
    let number = last;
    while (backwards && number >= first && this.cache.get(number)) number--;
    if (number >= first) this.reach(number, backwards, {}, () => {}).catch(() => undefined);
  }

  private async reach<T>(number: number, backwards: boolean, urgency: Urgency, take: (frame: Frame) => T): Promise<T> {
    let chosen: Running | undefined;
    try {
      for (;;) {
        const frame = this.cache.get(number);
        if (frame) return take(frame);
        if (this.isClosed) throw new UserError('cancelled', 'The file was closed.');
        urgency.signal?.throwIfAborted();
        this.track.checkSound(number);
        if (!chosen || !this.running.has(chosen) || chosen.decoder.next > number) {
          if (chosen) chosen.users--;
          chosen = this.choose(number, backwards);
          if (chosen) chosen.users++;
        }
        await (chosen ? this.advance(chosen, number, urgency) : pause(RETRY_MILLISECONDS));
      }
    } finally {
      if (chosen) chosen.users--;
    }
  }

  /** Nothing, while every decoder has a reader waiting for it. */
  private choose(number: number, backwards: boolean): Running | undefined {
    const { track } = this;
    const entry = track.entryFor(number).frame;
    const all = [...this.running];
    const serves = ({ decoder: { next }, usedAt }: Running): boolean =>
      next <= number &&
      track.isSound(next, number) &&
      (number - next <= (backwards ? Math.max(NEAR, this.stretch) : NEAR) ||
        (next >= entry && performance.now() - usedAt > IN_USE_MILLISECONDS));
    const [nearest] = all.filter(serves).sort((a, b) => b.decoder.next - a.decoder.next);
    if (nearest) return nearest;
    if (all.length >= MAX_DECODERS) {
      const [idle] = all.filter(({ users }) => users === 0).sort((a, b) => a.usedAt - b.usedAt);
      if (!idle) return undefined;
      this.retire(idle);
    }
    const first = backwards ? this.startOfStretch(number) : number;
    const decoder = new Decoder(track, track.isSound(first, number) ? first : number);
    const started = { decoder, users: 0, usedAt: performance.now(), first: decoder.next };
    this.running.add(started);
    return started;
  }

  /** Starting ffmpeg costs more than a few frames do, so a stretch may span several key frames. It wastes least from one. */
  private startOfStretch(last: number): number {
    const earliest = Math.max(0, last - this.stretch + 1);
    const key = this.track.list.entries.find(({ frame }) => frame >= earliest)?.frame ?? Infinity;
    return key <= last ? key : earliest;
  }

  /** A decoder that gave only one frame, as for a thumbnail, is not kept waiting for a reader who may never step. */
  private retireIfUnused(running: Running): void {
    setTimeout(() => {
      if (running.users === 0 && running.decoder.next === running.first + 1) this.retire(running);
    }, UNUSED_MILLISECONDS).unref();
  }

  /** All who wait for a decoder share each of its steps. */
  private async advance(running: Running, wanted: number, { priority }: Urgency): Promise<void> {
    const { decoder } = running;
    const number = decoder.next;
    running.step ??= withCompute(
      'cpu',
      async (compute) => {
        const frame = await decoder.read(compute);
        if (!frame) return this.retire(running);
        this.cache.capacity = this.capacityFor(frame);
        this.cache.add(decoder.next++, frame);
        if (decoder.next === this.track.list.count) this.retire(running);
        else if (number === running.first) this.retireIfUnused(running);
      },
      { priority },
    ).finally(() => {
      running.step = undefined;
      running.usedAt = performance.now();
    });
    await running.step.catch((error: unknown) => {
      this.retire(running);
      // Damage to a frame on the way need not reach the one that is wanted.
      if (number === wanted || this.track.isSound(number, number)) throw error;
    });
  }

  private capacityFor({ plan }: Frame): number {
    const bytes = Math.min(CACHE_BYTES[this.goesBack ? 'backwards' : 'forwards'], SHARE_OF_BUDGET * memoryBudget());
    return Math.max(CACHE_FRAMES.least, Math.min(CACHE_FRAMES.most, Math.floor(bytes / plan.frameBytes)));
  }

  private retire(running: Running): void {
    if (!this.running.delete(running)) return;
    const stopped: Promise<void> = running.decoder.stop().finally(() => this.stopping.delete(stopped));
    this.stopping.add(stopped);
  }
}
