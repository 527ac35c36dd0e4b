// Three coordinate spaces, kept apart by the type checker.

declare const space: unique symbol;
type PointIn<Space> = { readonly x: number; readonly y: number; readonly [space]: Space };

/** Device pixels from the top left corner of a pane's canvas. */
export type ScreenPoint = PointIn<'screen'>;
/** Fractions of the source file's width and height: the same place in every pane, whatever its resolution. */
export type PicturePoint = PointIn<'picture'>;
/** Pixels of a pane's result, as stored. Pixel (0, 0) covers 0 to 1. */
export type PlanePoint = PointIn<'plane'>;

export type PictureSegment = readonly [from: PicturePoint, to: PicturePoint];

export const screenPoint = (x: number, y: number): ScreenPoint => ({ x, y }) as ScreenPoint;
export const picturePoint = (x: number, y: number): PicturePoint => ({ x, y }) as PicturePoint;
export const planePoint = (x: number, y: number): PlanePoint => ({ x, y }) as PlanePoint;
export const centreOf = ({ x, y }: { x: number; y: number }): PlanePoint => planePoint(x + 0.5, y + 0.5);
