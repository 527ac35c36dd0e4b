// The panes' canvases, for whatever needs their size or their picture.

import { paneOf, useDocument } from '../state/document.ts';
import { useShown } from '../state/shown.ts';
import { themeValue } from '../ui/theme.ts';
import { paintLegend } from './Legend.tsx';

const canvases = new Map<string, HTMLCanvasElement>();

export function registerCanvas(paneId: string, canvas: HTMLCanvasElement): () => void {
  canvases.set(paneId, canvas);
  return () => void (canvases.get(paneId) === canvas && canvases.delete(paneId));
}

/** A pane's picture as on screen, with its grid and numbers. */
export const canvasOf = (paneId: string): HTMLCanvasElement | undefined => canvases.get(paneId);

/** Every pane's picture between its title and its legend, laid out as on screen. */
export function arrangementCanvas(): HTMLCanvasElement {
  const area = (document.querySelector('.arrangement') as HTMLElement).getBoundingClientRect();
  const device = (length: number): number => Math.round(length * devicePixelRatio);
  const whole = Object.assign(document.createElement('canvas'), {
    width: device(area.width),
    height: device(area.height),
  });
  const context = whole.getContext('2d') as CanvasRenderingContext2D;
  context.fillStyle = themeValue('--panel');
  context.fillRect(0, 0, whole.width, whole.height);
  context.fillStyle = themeValue('--text');
  context.font = `${device(12)}px ${themeValue('--sans')}`;
  for (const [id, canvas] of canvases) {
    const { left, top } = canvas.getBoundingClientRect();
    const [x, y] = [device(left - area.left), device(top - area.top)];
    context.drawImage(canvas, x, y);
    context.fillText(canvas.ariaLabel ?? '', x + device(10), y - device(10), canvas.width - device(20));
    const [shown, pane] = [useShown.getState()[id], paneOf(useDocument.getState(), id)];
    if (!shown?.colourMap || !pane) continue;
    context.save();
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, x + device(10), y + canvas.height + device(11));
    context.font = `10px ${themeValue('--sans')}`;
    paintLegend(context, { map: shown.colourMap, range: shown.range, gamma: pane.display.gamma });
    context.restore();
  }
  return whole;
}
