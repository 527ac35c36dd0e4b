// Moving the view and the probe from outside a pane: commands, tables and lists.

import type { Point, Rect } from '../../../app/model/geometry.ts';
import type { Pane } from '../../../app/model/workspace.ts';
import { activePane, arrangementOf, useDocument } from '../document.ts';
import { editPane } from '../panes.ts';
import { probePointOf, useSession } from '../session.ts';
import { useShown } from '../shown.ts';
import { setView, useViewing, viewOf } from '../viewing.ts';
import { framingOf } from './framing.ts';
import { cornersOf, nearestPixel, type Placement, pixelAt, toPicture } from './placement.ts';
import { Projection } from './projection.ts';
import { centreOf, type PicturePoint, picturePoint, screenPoint } from './spaces.ts';

/** CSS pixels to a pixel at which three channels' numbers are easy to read. */
const READING_SCALE = 48;
const PAN_SHARE = 0.2;

export function projectionOf(pane: Pane = activePane()): Projection | undefined {
  const all = useShown.getState();
  const [shown, { panes }] = [all[pane.id], arrangementOf(useDocument.getState())];
  return shown && new Projection(shown.placement, framingOf(pane, shown.canvas, useViewing.getState(), panes, all));
}

export function zoom(scaleFrom: (scale: number) => number): void {
  const projection = projectionOf();
  if (projection) setView(activePane(), projection.zoomed(scaleFrom(projection.scale)));
}

export function pan(right: number, down: number): void {
  const projection = projectionOf();
  if (!projection) return;
  const distance = projection.viewport.width * PAN_SHARE;
  setView(activePane(), projection.panned(screenPoint(right * distance, down * distance), screenPoint(0, 0)));
}

function centreOn({ x, y }: PicturePoint, scaleFrom: (projection: Projection) => number): void {
  const projection = projectionOf();
  if (projection) setView(activePane(), { x, y, span: projection.zoomed(scaleFrom(projection)).span });
}

/** Pins the probe on a pixel of some image, and moves in on it. */
export function goToPixel(placement: Placement, pixel: Point): void {
  const pin = toPicture(placement, centreOf(pixel));
  useSession.setState({ pin });
  centreOn(pin, ({ scale }) => Math.max(scale, READING_SCALE * devicePixelRatio));
}

/** Selects a rectangle of some image, and fills half the pane with it. */
export function goToRect(placement: Placement, rect: Rect): void {
  const region = cornersOf(placement, rect);
  const [from, to] = region;
  useSession.setState({ region });
  centreOn(picturePoint((from.x + to.x) / 2, (from.y + to.y) / 2), ({ viewport: { width, height } }) =>
    Math.min(width / rect.width / 2, height / rect.height / 2, READING_SCALE * devicePixelRatio),
  );
}

/** Where the probe is, or else the middle of the view. */
export const pointOfInterest = ({ view }: Projection): PicturePoint =>
  probePointOf(useSession.getState()) ?? picturePoint(view.x, view.y);

export function togglePin(): void {
  const projection = projectionOf();
  useSession.setState(({ pin }) => ({ pin: pin || !projection ? undefined : pointOfInterest(projection) }));
}

/** By one pixel of the active pane, in a direction on the screen. The view follows. */
export function nudge(right: number, down: number): void {
  const projection = projectionOf();
  if (!projection) return;
  const { placement, matrix, visible } = projection;
  const from = nearestPixel(placement, pointOfInterest(projection));
  const x = from.x + Math.sign(matrix.a * right + matrix.b * down);
  const y = from.y + Math.sign(matrix.c * right + matrix.d * down);
  const pin = toPicture(placement, centreOf({ x, y }));
  if (!pixelAt(placement, pin)) return;
  useSession.setState({ pin });
  const inView =
    visible && x >= visible.x && y >= visible.y && x < visible.x + visible.width && y < visible.y + visible.height;
  if (!inView) centreOn(pin, ({ scale }) => scale);
}

/** An unlinked pane starts from the view that it had. */
export function toggleLinked(pane: Pane): void {
  if (pane.linked) setView({ ...pane, linked: false }, viewOf(useViewing.getState(), pane));
  editPane(pane.id, (draft) => (draft.linked = !pane.linked));
}
