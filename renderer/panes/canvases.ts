// The panes' pictures for export, with what the page draws over them that they cannot be understood without.

import { UserError } from '../../app/model/errors.ts';
import type { Size } from '../../app/model/geometry.ts';
import { paneOf, useDocument } from '../state/document.ts';
import { useRemarks } from '../state/remarks.ts';
import { useShown } from '../state/shown.ts';
import { themeValue } from '../ui/theme.ts';
import { paintLegend } from './Legend.tsx';
import { paintWipe } from './WipeHandle.tsx';

const canvases = new Map<string, HTMLCanvasElement>();

export function registerCanvas(paneId: string, canvas: HTMLCanvasElement): () => void {
  canvases.set(paneId, canvas);
  return () => void (canvases.get(paneId) === canvas && canvases.delete(paneId));
}

const device = (length: number): number => Math.round(length * devicePixelRatio);

function blankCanvas({ width, height }: Size): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  return canvas.getContext('2d') as CanvasRenderingContext2D;
}

function noPicture(paneId?: string): UserError {
  const error = paneId && useRemarks.getState()[paneId]?.error;
  return new UserError('invalid', `There is no picture to take. ${error ?? ''}`.trim());
}

/** A pane's picture as on screen, with its grid, its numbers and its wipe. */
export function canvasOf(paneId: string): HTMLCanvasElement {
  const [canvas, pane] = [canvases.get(paneId), paneOf(useDocument.getState(), paneId)];
  const shown = useShown.getState()[paneId];
  if (!canvas || !pane || !shown) throw noPicture(paneId);
  if (!shown.overlay || pane.overlay?.mode !== 'wipe') return canvas;
  const context = blankCanvas(canvas);
  context.drawImage(canvas, 0, 0);
  paintWipe(context, pane, pane.overlay);
  return context.canvas;
}

/** Every pane's picture between its title and its legend, laid out as on screen. One without a picture says why. */
export function arrangementCanvas(): HTMLCanvasElement {
  const ids = [...canvases.keys()];
  if (!ids.some((id) => useShown.getState()[id])) throw noPicture(ids[0]);
  const area = (document.querySelector('.panes') as HTMLElement).getBoundingClientRect();
  const context = blankCanvas({ width: device(area.width), height: device(area.height) });
  context.fillStyle = themeValue('--panel');
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  context.fillStyle = themeValue('--text');
  context.font = `${device(12)}px ${themeValue('--sans')}`;
  for (const [id, canvas] of canvases) {
    const { left, top } = canvas.getBoundingClientRect();
    const [x, y] = [device(left - area.left), device(top - area.top)];
    const [shown, pane] = [useShown.getState()[id], paneOf(useDocument.getState(), id)];
    const write = (text: string, down: number): void =>
      context.fillText(text, x + device(10), y + device(down), canvas.width - device(20));
    context.drawImage(shown ? canvasOf(id) : canvas, x, y);
    write(canvas.ariaLabel ?? '', -10);
    if (!shown) write(useRemarks.getState()[id]?.error ? 'This pane shows an error.' : 'This pane has no image.', 22);
    if (!shown?.colourMap || !pane) continue;
    context.save();
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, x + device(10), y + canvas.height + device(11));
    context.font = `10px ${themeValue('--sans')}`;
    paintLegend(context, { map: shown.colourMap, range: shown.range, gamma: pane.display.gamma });
    context.restore();
  }
  return context.canvas;
}
