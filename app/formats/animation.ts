// The frames of an animated PNG or WebP, each of which is drawn on what the earlier ones left.
import { type Rect, sameSize } from '../model/geometry.ts';
import { ALPHA, type PlaneInfo } from '../model/image.ts';
import type { Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { release, retain } from '../runtime/ownership.ts';
import { combinePlanes, cropPlane, fill } from '../runtime/planes.ts';
import { codecs } from './codecs.ts';
import { damaged } from './faults.ts';

/** The part of the canvas that one frame stores. */
export interface Cel {
  rect: Rect;
  /** Whether it is laid over the canvas by its alpha, or replaces it. */
  blends: boolean;
  /** What becomes of its rectangle before the next frame. */
  disposal: 'keep' | 'clear' | 'restore';
  decode(compute: Compute): Promise<Plane>;
}

export class Animation {
  /** The canvas just before a frame, so that playing draws each cel once. */
  private kept: { before: number; canvas: Plane } | undefined;

  constructor(
    private readonly shape: PlaneInfo,
    private readonly cels: readonly Cel[],
  ) {
    const fits = ({ rect: { x, y, width, height } }: Cel): boolean =>
      width > 0 && height > 0 && x + width <= shape.width && y + height <= shape.height;
    if (!cels.every(fits)) throw damaged('one of its frames lies outside its canvas');
  }

  /** Two canvases beside the frame's own, and a cel. */
  get workingBytes(): number {
    return 3 * this.shape.pitch * this.shape.height;
  }

  async draw(compute: Compute, frame: number): Promise<Plane> {
    const cel = this.cels[frame] as Cel;
    if (this.covers(frame)) {
      const whole = await cel.decode(compute);
      if (cel.disposal === 'keep') this.keep(frame + 1, whole);
      return whole;
    }
    const canvas = await this.canvasBefore(compute, frame);
    const shown = cel.disposal === 'keep' ? canvas : await this.copyOf(compute, canvas);
    await this.paint(compute, frame, shown);
    this.keep(cel.disposal === 'keep' ? frame + 1 : frame, canvas);
    return shown;
  }

  close(): void {
    if (this.kept) release(this.kept.canvas.memory);
    this.kept = undefined;
  }

  private blends(frame: number): boolean {
    return frame > 0 && (this.cels[frame] as Cel).blends && this.shape.channels.includes(ALPHA);
  }

  private covers(frame: number): boolean {
    return sameSize((this.cels[frame] as Cel).rect, this.shape) && !this.blends(frame);
  }

  private keep(before: number, canvas: Plane): void {
    retain(canvas.memory);
    this.close();
    this.kept = { before, canvas };
  }

  private async copyOf(compute: Compute, canvas: Plane | undefined): Promise<Plane> {
    if (canvas) compute.own(canvas.memory);
    const copy = compute.plane(this.shape, this.shape.pitch);
    await (canvas ? combinePlanes(compute, [canvas], copy) : fill(compute, copy, () => 0));
    return copy;
  }

  private async canvasBefore(compute: Compute, frame: number): Promise<Plane> {
    const startsAfresh = (at: number): boolean => this.covers(at) && this.cels[at]?.disposal !== 'restore';
    let from = frame;
    while (from > 0 && from !== this.kept?.before && !startsAfresh(from)) from--;
    const canvas = await this.copyOf(compute, from === this.kept?.before ? this.kept.canvas : undefined);
    for (let at = from; at < frame; at++) {
      const { disposal, rect } = this.cels[at] as Cel;
      if (disposal === 'keep') await this.paint(compute, at, canvas);
      if (disposal === 'clear') await fill(compute, cropPlane(canvas, rect), () => 0);
    }
    return canvas;
  }

  private paint(outer: Compute, frame: number, canvas: Plane): Promise<void> {
    const cel = this.cels[frame] as Cel;
    return outer.scoped(async (compute) => {
      const [source, target] = [await cel.decode(compute), cropPlane(canvas, cel.rect)];
      if (this.blends(frame)) await compute.call(() => codecs.blendOver({ source, target }));
      else await combinePlanes(compute, [source], target);
    });
  }
}
