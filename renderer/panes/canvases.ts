// The panes' canvases, for whatever needs their size or their picture.

const canvases = new Map<string, HTMLCanvasElement>();

export function registerCanvas(paneId: string, canvas: HTMLCanvasElement): () => void {
  canvases.set(paneId, canvas);
  return () => void (canvases.get(paneId) === canvas && canvases.delete(paneId));
}

/** A pane's picture as on screen, with its grid and numbers. */
export const canvasOf = (paneId: string): HTMLCanvasElement | undefined => canvases.get(paneId);

export const themeValue = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(name);

/** Every pane's picture under its title, laid out as on screen. */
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
  for (const canvas of canvases.values()) {
    const { left, top } = canvas.getBoundingClientRect();
    const [x, y] = [device(left - area.left), device(top - area.top)];
    context.drawImage(canvas, x, y);
    context.fillText(canvas.ariaLabel ?? '', x + device(10), y - device(10), canvas.width - device(20));
  }
  return whole;
}
