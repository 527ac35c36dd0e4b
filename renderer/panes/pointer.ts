// What the mouse does over a pane.
import type { DOMAttributes, MouseEvent } from 'react';
import type { Pane } from '../../app/model/workspace.ts';
import { beginDrag } from '../state/document.ts';
import { type Tool, useSession } from '../state/session.ts';
import { projectionOf } from '../state/view/navigate.ts';
import { cornersOf, rectIn } from '../state/view/placement.ts';
import type { Projection } from '../state/view/projection.ts';
import { type PicturePoint, type ScreenPoint, screenPoint } from '../state/view/spaces.ts';
import { setView } from '../state/viewing.ts';

const ZOOM_PER_WHEEL_PIXEL = 0.0025;
/** A press that strays less than this, in device pixels, is a click. */
const LEAST_DRAG = 3;

function pointIn(element: Element, { clientX, clientY }: { clientX: number; clientY: number }): ScreenPoint {
  const { left, top } = element.getBoundingClientRect();
  return screenPoint((clientX - left) * devicePixelRatio, (clientY - top) * devicePixelRatio);
}

/** Calls back as the pointer moves, until it is released. */
export function follow(event: React.PointerEvent, move: (event: PointerEvent) => void): void {
  const element = event.currentTarget as HTMLElement;
  element.setPointerCapture(event.pointerId);
  element.addEventListener('pointermove', move);
  element.addEventListener('lostpointercapture', () => element.removeEventListener('pointermove', move), {
    once: true,
  });
}

function toolFor({ button, ctrlKey, metaKey, altKey }: MouseEvent): Tool {
  if (button === 1) return 'pan';
  return ctrlKey || metaKey ? 'region' : altKey ? 'line' : useSession.getState().tool;
}

function drag(tool: Tool, pane: Pane, projection: Projection, from: ScreenPoint, to: ScreenPoint): void {
  const ends = [projection.toPicture(from), projection.toPicture(to)] as const;
  if (tool === 'pan') setView(pane, projection.panned(from, to));
  else if (tool === 'line') useSession.setState({ line: ends });
  else {
    const rect = rectIn(projection.placement, ends);
    useSession.setState({ region: rect && cornersOf(projection.placement, rect) });
  }
}

export const leave = (): void => useSession.setState({ cursor: undefined, hovered: undefined });

export function pointerHandlers(pane: Pane): DOMAttributes<HTMLElement> {
  const pictureAt = (event: MouseEvent): PicturePoint | undefined =>
    projectionOf(pane)?.toPicture(pointIn(event.currentTarget, event));
  return {
    onPointerDown(event) {
      const [projection, element, tool] = [projectionOf(pane), event.currentTarget, toolFor(event)];
      if (!projection || event.button > 1) return;
      const from = pointIn(element, event);
      let moved = false;
      if (tool !== 'pan') beginDrag();
      follow(event, (move) => {
        const to = pointIn(element, move);
        moved ||= Math.hypot(to.x - from.x, to.y - from.y) >= LEAST_DRAG;
        if (moved) drag(tool, pane, projection, from, to);
      });
    },
    onPointerMove(event) {
      // Panning carries the picture along, so the same pixel stays under the pointer.
      const panning = event.buttons !== 0 && !useSession.getState().dragging;
      if (!panning) useSession.setState({ cursor: pictureAt(event), hovered: pane.id });
    },
    onPointerLeave: leave,
    onDoubleClick: (event) => useSession.setState({ pin: pictureAt(event) }),
    onWheel(event) {
      const projection = projectionOf(pane);
      const factor = Math.exp(-event.deltaY * ZOOM_PER_WHEEL_PIXEL);
      if (projection) setView(pane, projection.zoomed(projection.scale * factor, pictureAt(event)));
    },
  };
}
