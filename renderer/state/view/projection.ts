// Between a pane's plane and its canvas.

import type { Viewport } from '../../../app/model/display.ts';
import { clamp, extentOf, perAxis, type Rect, type Size, wholeOf } from '../../../app/model/geometry.ts';
import type { View } from '../../../app/model/workspace.ts';
import { frameIn, type Placement, pixelsBetween, toPicture, toPlane } from './placement.ts';
import {
  type PicturePoint,
  type PlanePoint,
  picturePoint,
  planePoint,
  type ScreenPoint,
  screenPoint,
} from './spaces.ts';

/** Everything that decides where pixels land on a canvas. */
export interface Framing {
  canvas: Size;
  view?: View | undefined;
  orient: boolean;
  /** Where panes draw their samples at one size: that size in widths of the picture, and in device pixels at Fit. */
  alike?: { pixel: number; fit: number } | undefined;
}

const FIT_MARGIN = 0.97;
/** How far the view's centre may leave the image, in canvases. */
const REACH = 0.45;
const MIN_SPAN = 16;
const MAX_SCALE = 1024;

/** For each EXIF orientation, where the stored x and y axes point on the screen. */
const TURNS = [
  [1, 0, 0, 1],
  [-1, 0, 0, 1],
  [-1, 0, 0, -1],
  [1, 0, 0, -1],
  [0, 1, 1, 0],
  [0, 1, -1, 0],
  [0, -1, -1, 0],
  [0, -1, 1, 0],
] as const;

const turnOf = ({ orientation }: Placement, orient: boolean): (typeof TURNS)[number] =>
  TURNS[orient ? orientation - 1 : 0] ?? TURNS[0];

/** A size on the screen as it is before the turn, or the other way round. */
const turned = (size: Size, placement: Placement, orient: boolean): Size =>
  turnOf(placement, orient)[0] ? size : { width: size.height, height: size.width };

/** An image's width over its height, as it is turned on the screen. */
export function aspectOf(placement: Placement, orient: boolean): number {
  const { width, height } = turned(placement, placement, orient);
  return width / height;
}

/** The device pixels to a square sample at which an image fits a canvas. */
export function fittingScale(placement: Placement, canvas: Size, orient: boolean): number {
  const room = turned(canvas, placement, orient);
  return FIT_MARGIN * Math.min(room.width / placement.width, room.height / placement.height);
}

function fitted(placement: Placement, room: Size, alike: Framing['alike']): View {
  const { pixel } = placement;
  const [own, frame = own] = [wholeOf(placement), frameIn(placement)];
  const [left, top] = [Math.min(0, frame.x), Math.min(0, frame.y)];
  const width = Math.max(own.width, frame.x + frame.width) - left;
  const height = Math.max(own.height, frame.y + frame.height) - top;
  const { x, y } = toPicture(placement, planePoint(left + width / 2, top + height / 2));
  const span = FIT_MARGIN * Math.min(room.width / (width * pixel[0]), room.height / (height * pixel[1]));
  return { x, y, span: alike ? Math.min(span, alike.fit / alike.pixel) : span };
}

export class Projection {
  readonly placement: Placement;
  readonly canvas: Size;
  readonly view: View;
  /** What the engine draws: the canvas before it is turned. */
  readonly viewport: Viewport;
  /** From the plane to the screen. */
  readonly matrix: DOMMatrix;

  constructor(given: Placement, { canvas, view, orient, alike }: Framing) {
    const placement: Placement = alike ? { ...given, pixel: [alike.pixel, alike.pixel] } : given;
    const [a, b, c, d] = turnOf(placement, orient);
    const room = turned(canvas, placement, orient);
    this.placement = placement;
    this.canvas = canvas;
    this.view = view ?? fitted(placement, room, alike);
    const centre = toPlane(placement, picturePoint(this.view.x, this.view.y));
    const [scaleX, scaleY] = perAxis((axis) => Number((this.view.span * placement.pixel[axis]).toPrecision(12)));
    // The picture's corner lies on a whole device pixel, so that panning moves pixels without resampling them.
    const left = Math.round(centre.x * scaleX - room.width / 2) / scaleX;
    const top = Math.round(centre.y * scaleY - room.height / 2) / scaleY;
    this.viewport = { ...room, left, top, scaleX, scaleY };
    const turn = new DOMMatrix([a, b, c, d, a + c < 0 ? canvas.width : 0, b + d < 0 ? canvas.height : 0]);
    this.matrix = turn.scale(scaleX, scaleY).translate(-left, -top);
  }

  /** Device pixels along the shorter side of a pixel. */
  get scale(): number {
    return Math.min(this.viewport.scaleX, this.viewport.scaleY);
  }

  get visible(): Rect | undefined {
    const { left, top, width, height, scaleX, scaleY } = this.viewport;
    const farCorner = planePoint(left + width / scaleX, top + height / scaleY);
    return pixelsBetween(this.placement, planePoint(left, top), farCorner);
  }

  toScreen(point: PlanePoint): ScreenPoint {
    const { x, y } = this.matrix.transformPoint(point);
    return screenPoint(x, y);
  }

  /** A rectangle of the plane, on the screen. */
  box({ x, y, width, height }: Rect): Rect {
    const [from, to] = [this.toScreen(planePoint(x, y)), this.toScreen(planePoint(x + width, y + height))];
    return {
      x: Math.min(from.x, to.x),
      y: Math.min(from.y, to.y),
      width: Math.abs(to.x - from.x),
      height: Math.abs(to.y - from.y),
    };
  }

  toPicture(point: ScreenPoint): PicturePoint {
    const { x, y } = this.matrix.inverse().transformPoint(point);
    return toPicture(this.placement, planePoint(x, y));
  }

  /** The view in which what is now at `from` lies at `to`. */
  panned(from: ScreenPoint, to: ScreenPoint): View {
    const [grabbed, under] = [this.toPicture(from), this.toPicture(to)];
    return this.#keptInSight({
      ...this.view,
      x: this.view.x + grabbed.x - under.x,
      y: this.view.y + grabbed.y - under.y,
    });
  }

  /** The view at another scale, with `anchor` staying where it is. */
  zoomed(scale: number, anchor: PicturePoint = picturePoint(this.view.x, this.view.y)): View {
    const { x, y, span: before } = this.view;
    const span = Math.max((before * clamp(scale, 0, MAX_SCALE)) / this.scale, MIN_SPAN);
    return this.#keptInSight({
      x: anchor.x + ((x - anchor.x) * before) / span,
      y: anchor.y + ((y - anchor.y) * before) / span,
      span,
    });
  }

  /** However far the user drags, some of the image stays on the canvas. */
  #keptInSight({ x, y, span }: View): View {
    const { placement, viewport } = this;
    const [reachX, reachY] = perAxis((axis) => (REACH * extentOf(viewport, axis)) / (span * placement.pixel[axis]));
    const centre = toPlane(placement, picturePoint(x, y));
    const kept = planePoint(
      clamp(centre.x, -reachX, placement.width + reachX),
      clamp(centre.y, -reachY, placement.height + reachY),
    );
    return { ...toPicture(placement, kept), span };
  }
}
