import * as z from 'zod';
import { UserError } from './errors.ts';
import { MAX_SIDE } from './limits.ts';

const coordinate = z.int().min(0).max(MAX_SIDE);
const side = z.int().min(1).max(MAX_SIDE);

export const pointSchema = z.strictObject({ x: coordinate, y: coordinate });
export const sizeSchema = z.strictObject({ width: side, height: side });
export const rectSchema = z.strictObject({ x: coordinate, y: coordinate, width: side, height: side });

export type Point = z.infer<typeof pointSchema>;
export type Size = z.infer<typeof sizeSchema>;
export type Rect = z.infer<typeof rectSchema>;
/** Something per axis, x first. */
export type Pair<T = number> = readonly [x: T, y: T];
/** From `start` up to, but not including, `end`. */
export type Span = readonly [start: number, end: number];
export type Axis = 0 | 1;

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);
export const perAxis = <T>(make: (axis: Axis) => T): Pair<T> => [make(0), make(1)];
export const wholeOf = ({ width, height }: Size): Rect => ({ x: 0, y: 0, width, height });
export const extentOf = (size: Size, axis: Axis): number => (axis ? size.height : size.width);
export const sameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;
export const formatSize = ({ width, height }: Size): string => `${width}x${height}`;
/** The first and the last pixel, as OpenEXR gives its windows. */
export const cornersOf = ({ x, y, width, height }: Rect): string => `${x} ${y} to ${x + width - 1} ${y + height - 1}`;

export function spanOf(rect: Rect, axis: Axis): Span {
  return axis ? [rect.y, rect.y + rect.height] : [rect.x, rect.x + rect.width];
}

export function rectOf([[x, right], [y, bottom]]: Pair<Span>): Rect {
  return { x, y, width: right - x, height: bottom - y };
}

/** The common part; empty, but not inverted, if there is none. */
export function overlap([start, end]: Span, [low, high]: Span): Span {
  const first = clamp(start, low, high);
  return [first, clamp(end, first, high)];
}

/** The part of a rectangle that lies in an image. It may be empty. */
export const clipTo = (rect: Rect, size: Size): Rect =>
  rectOf(perAxis((axis) => overlap(spanOf(rect, axis), [0, extentOf(size, axis)])));

export const isEmpty = ({ width, height }: Size): boolean => width <= 0 || height <= 0;

/** The subsampled samples that lie under a span of pixels. */
export function subsampledSpan([start, end]: Span, factor: number): Span {
  const first = Math.floor(start / factor);
  return [first, end > start ? Math.ceil(end / factor) : first];
}

export const subsampledRect = (rect: Rect, subsampling: Pair): Rect =>
  rectOf(perAxis((axis) => subsampledSpan(spanOf(rect, axis), subsampling[axis])));

export function checkInside(subject: string, rect: Rect, size: Size): void {
  if (rect.x + rect.width <= size.width && rect.y + rect.height <= size.height) return;
  const { x, y, width, height } = rect;
  throw new UserError(
    'invalid',
    `${subject} ${x},${y},${width},${height} reaches outside the ${formatSize(size)} image.`,
  );
}
