import type { Speck } from '../../../app/model/queries.ts';
import type { Projection } from '../../state/view/projection.ts';
import { planePoint } from '../../state/view/spaces.ts';

// In CSS pixels.
const RADIUS = 9;
/** A ring would hide a thumbnail. */
const LEAST_CANVAS = 90;

/** A ring round each NaN or infinity that is too small to see, in its own colour, on a dark one for any picture. */
export function paintSpecks(context: CanvasRenderingContext2D, projection: Projection, specks: readonly Speck[]): void {
  if (Math.min(context.canvas.width, context.canvas.height) < LEAST_CANVAS * devicePixelRatio) return;
  for (const speck of specks) {
    const { x, y } = projection.toScreen(planePoint(speck.x, speck.y));
    context.beginPath();
    context.arc(x, y, RADIUS * devicePixelRatio + projection.scale / 2, 0, 2 * Math.PI);
    Object.assign(context, { strokeStyle: '#000c', lineWidth: 5 * devicePixelRatio }).stroke();
    Object.assign(context, { strokeStyle: speck.isNan ? '#f0f' : '#0ff', lineWidth: 3 * devicePixelRatio }).stroke();
  }
}
