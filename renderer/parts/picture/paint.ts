// Draws a pane's canvas from the frames at hand, wherever the view has got to.

import type { Span } from '../../../app/model/geometry.ts';
import type { Pane } from '../../../app/model/workspace.ts';
import { type Framing, Projection } from '../../state/view/projection.ts';
import { paintGrid, paintNumbers } from './annotations.ts';
import type { Layer } from './layers.ts';
import { paintSpecks } from './specks.ts';

export interface Scene {
  layers: readonly [own: Layer, overlay?: Layer];
  overlay: Pane['overlay'];
  framing: Framing;
  grid: boolean;
  hex: boolean;
}

const BACKDROP = '#111213';

function clear(context: CanvasRenderingContext2D): void {
  context.fillStyle = BACKDROP;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
}

/** Two canvases that hold frames, which can be drawn moved and scaled as bare pixels cannot. */
export class Painter {
  readonly #sheets = [0, 1].map(() => ({ canvas: new OffscreenCanvas(1, 1), holds: undefined as Layer | undefined }));

  paint(canvas: HTMLCanvasElement, scene: Scene | undefined): void {
    const context = canvas.getContext('2d', { alpha: false }) as CanvasRenderingContext2D;
    clear(context);
    if (!scene) return;
    const [own, other] = scene.layers;
    const overlay = other && scene.overlay;
    // A blend shows neither image's values, so it carries no numbers.
    const blending = overlay?.mode === 'blend' && overlay.amount > 0 && overlay.amount < 1;
    const divide = overlay?.mode === 'wipe' ? Math.round(canvas.width * (1 - overlay.amount)) : undefined;
    this.#paintLayer(context, 0, own, scene, !blending && [0, divide ?? canvas.width]);
    if (!other || !overlay) return;
    if (overlay.mode === 'labels') {
      this.#paintLayer(context, 1, other, { ...scene, grid: false }, false);
      return;
    }
    context.save();
    if (divide === undefined) context.globalAlpha = overlay.amount;
    else {
      context.beginPath();
      context.rect(divide, 0, canvas.width, canvas.height);
      context.clip();
      clear(context);
    }
    this.#paintLayer(context, 1, other, scene, !blending && overlay.amount > 0 && [divide ?? 0, canvas.width]);
    context.restore();
  }

  #paintLayer(
    context: CanvasRenderingContext2D,
    index: number,
    layer: Layer,
    scene: Scene,
    numbered: Span | false,
  ): void {
    const { rect } = layer.frame;
    if (rect.width === 0 || rect.height === 0) return;
    const { left, top, scaleX, scaleY } = layer.projection.viewport;
    const projection = new Projection(layer.stage.placement, scene.framing);
    const { a, b, c, d, e, f } = projection.matrix.translate(left, top).scale(1 / scaleX, 1 / scaleY);
    context.save();
    context.imageSmoothingEnabled = false;
    context.setTransform(a, b, c, d, Math.round(e), Math.round(f));
    context.drawImage(this.#sheetWith(index, layer), rect.x, rect.y);
    context.restore();
    paintSpecks(context, projection, layer.frame.specks);
    if (scene.grid) paintGrid(context, projection);
    if (numbered) paintNumbers(context, projection, layer, scene.hex, numbered);
  }

  #sheetWith(index: number, layer: Layer): OffscreenCanvas {
    const sheet = this.#sheets[index] as { canvas: OffscreenCanvas; holds: Layer | undefined };
    if (sheet.holds === layer) return sheet.canvas;
    const { rect, pixels } = layer.frame;
    const { width, height } = rect;
    if (sheet.canvas.width !== width || sheet.canvas.height !== height) Object.assign(sheet.canvas, { width, height });
    const bytes = new Uint8ClampedArray(pixels.buffer as ArrayBuffer, pixels.byteOffset, width * height * 4);
    // Only an overlay has clear pixels.
    sheet.canvas.getContext('2d', { alpha: index > 0 })?.putImageData(new ImageData(bytes, width, height), 0, 0);
    sheet.holds = layer;
    return sheet.canvas;
  }
}
