// Between the picture and a pane's plane. This is what holds links together across resolutions.

import {
  clamp,
  extentOf,
  type Pair,
  type Point,
  perAxis,
  type Rect,
  rectOf,
  type Size,
  sameSize,
} from '../../../app/model/geometry.ts';
import type { ImageInfo } from '../../../app/model/image.ts';
import type { Movement } from '../../../app/model/steps/definition.ts';
import { type PicturePoint, type PictureSegment, type PlanePoint, picturePoint, planePoint } from './spaces.ts';

/** plane = picture * extent + offset */
export interface Placement extends Size {
  extent: Pair;
  offset: Pair;
  /** How wide and high a pixel is drawn, in widths of the picture. */
  pixel: Pair;
  orientation: number;
  /** The picture is a display window that differs from the samples' own rectangle. */
  framed?: boolean;
}

/** Of a source's own image. Where it has a display window, that is the picture, and the samples lie within or about it. */
export function placementOf({ width, height, file, window }: ImageInfo): Placement {
  const own = { x: 0, y: 0, width, height };
  const seen = window ? { ...window.display, x: window.display.x - window.x, y: window.display.y - window.y } : own;
  const pixel: Pair = [1 / seen.width, 1 / seen.width];
  const framed = seen.x !== 0 || seen.y !== 0 || !sameSize(seen, own);
  const orientation = file?.orientation ?? 1;
  return {
    width,
    height,
    extent: [seen.width, seen.height],
    offset: [seen.x, seen.y],
    pixel,
    orientation,
    ...(framed && { framed }),
  };
}

export function placementAfter(before: Placement, movement: Movement | undefined, { width, height }: Size): Placement {
  if (!movement) return { ...before, width, height };
  const { factor, offset, keepsShape } = movement;
  return {
    ...before,
    width,
    height,
    extent: perAxis((axis) => before.extent[axis] * factor[axis]),
    offset: perAxis((axis) => before.offset[axis] * factor[axis] + offset[axis]),
    // A chroma plane is stretched over the picture, but an uneven resize should look uneven.
    pixel: perAxis((axis) => before.pixel[axis] / (keepsShape ? factor[axis] : Math.max(...factor))),
  };
}

/** The display window, on the plane. */
export const frameIn = ({ framed, offset: [x, y], extent: [width, height] }: Placement): Rect | undefined =>
  framed ? { x, y, width, height } : undefined;

export const toPlane = ({ extent, offset }: Placement, { x, y }: PicturePoint): PlanePoint =>
  planePoint(x * extent[0] + offset[0], y * extent[1] + offset[1]);

export const toPicture = ({ extent, offset }: Placement, { x, y }: PlanePoint): PicturePoint =>
  picturePoint((x - offset[0]) / extent[0], (y - offset[1]) / extent[1]);

/** Keeps a point on a pixel's edge from falling into the pixel before through rounding. */
const SLACK = 1e-6;

export function nearestPixel(placement: Placement, point: PicturePoint): Point {
  const { x, y } = toPlane(placement, point);
  return {
    x: clamp(Math.floor(x + SLACK), 0, placement.width - 1),
    y: clamp(Math.floor(y + SLACK), 0, placement.height - 1),
  };
}

/** Undefined outside the image. */
export function pixelAt(placement: Placement, point: PicturePoint): Point | undefined {
  const { x, y } = toPlane(placement, point);
  const inside = Math.min(x, y) > -SLACK && x < placement.width && y < placement.height;
  return inside ? nearestPixel(placement, point) : undefined;
}

/** The pixels that the box between two corners touches, if any. */
export function pixelsBetween(size: Size, from: PlanePoint, to: PlanePoint): Rect | undefined {
  const rect = rectOf(
    perAxis((axis) => {
      const ends = axis ? [from.y, to.y] : [from.x, to.x];
      const limit = (edge: number): number => clamp(edge, 0, extentOf(size, axis));
      return [limit(Math.floor(Math.min(...ends) + SLACK)), limit(Math.ceil(Math.max(...ends) - SLACK))] as const;
    }),
  );
  return rect.width > 0 && rect.height > 0 ? rect : undefined;
}

export const rectIn = (placement: Placement, [from, to]: PictureSegment): Rect | undefined =>
  pixelsBetween(placement, toPlane(placement, from), toPlane(placement, to));

export const cornersOf = (placement: Placement, { x, y, width, height }: Rect): PictureSegment => [
  toPicture(placement, planePoint(x, y)),
  toPicture(placement, planePoint(x + width, y + height)),
];
