// The pixel grid, and the numbers on the pixels.

import { clamp, type Point, type Span } from '../../../app/model/geometry.ts';
import type { ChannelSamples } from '../../../app/model/queries.ts';
import type { Projection } from '../../state/view/projection.ts';
import { centreOf } from '../../state/view/spaces.ts';
import { formatValue } from '../channels.ts';
import type { Layer } from './layers.ts';

export const NUMBER_FONT = '"JetBrains Mono Variable"';

// In CSS pixels.
const LEAST_GRID_SCALE = 10;
const FONT_SIZES = { least: 8, most: 13 };
// In font sizes.
const CHARACTER_WIDTH = 0.6;
const LINE_HEIGHT = 1.15;

export function paintGrid(context: CanvasRenderingContext2D, projection: Projection): void {
  const { visible, scale } = projection;
  if (!visible || scale < LEAST_GRID_SCALE * devicePixelRatio) return;
  const { x, y, width, height } = projection.box(visible);
  const cell = projection.box({ ...visible, width: 1, height: 1 });
  context.fillStyle = 'rgb(128 128 128 / 0.35)';
  for (let at = x + cell.width; at < x + width - 1; at += cell.width) context.fillRect(Math.round(at), y, 1, height);
  for (let at = y + cell.height; at < y + height - 1; at += cell.height) context.fillRect(x, Math.round(at), width, 1);
}

function sampleAt(channel: ChannelSamples, pixel: Point): number | undefined {
  const x = Math.floor(pixel.x / channel.subsampling[0]) - channel.x;
  const y = Math.floor(pixel.y / channel.subsampling[1]) - channel.y;
  return x >= 0 && x < channel.width ? channel.values[y * channel.width + x] : undefined;
}

/** Only the ink depends on the frame. */
function isBright({ frame: { rect, pixels }, projection: { viewport } }: Layer, { x, y }: Point): boolean {
  const column = clamp(Math.floor((x + 0.5 - viewport.left) * viewport.scaleX) - rect.x, 0, rect.width - 1);
  const row = clamp(Math.floor((y + 0.5 - viewport.top) * viewport.scaleY) - rect.y, 0, rect.height - 1);
  const [red = 0, green = 0, blue = 0] = pixels.subarray((row * rect.width + column) * 4);
  return 0.3 * red + 0.6 * green + 0.1 * blue > 135;
}

/** The place nearest to a cell's centre at which a text lies inside both the cell and the span. */
function placeWithin([start, end]: Span, centre: number, cell: number, text: number): number | undefined {
  const [least, most] = [Math.max(start, centre - cell / 2) + text / 2, Math.min(end, centre + cell / 2) - text / 2];
  return least <= most ? clamp(centre, least, most) : undefined;
}

/** Numbers keep to a span of the canvas: one that its edge or a wipe had cut would read as another number. */
export function paintNumbers(
  context: CanvasRenderingContext2D,
  projection: Projection,
  layer: Layer,
  hex: boolean,
  [left, right]: Span,
): void {
  const { samples } = layer;
  const fetched = layer.projection.visible;
  if (!samples || !fetched) return;
  const cell = projection.box({ ...fetched, width: 1, height: 1 });
  const digits = cell.width > 80 * devicePixelRatio ? 6 : 4;
  const cells = Array.from({ length: fetched.width * fetched.height }, (_, index) => {
    const pixel = { x: fetched.x + (index % fetched.width), y: fetched.y + Math.floor(index / fetched.width) };
    const values = samples.flatMap((channel) => sampleAt(channel, pixel) ?? []);
    return { pixel, lines: values.map((value) => formatValue(value, layer.stage.image, hex, digits)) };
  });
  const longest = cells.reduce((most, { lines }) => Math.max(most, ...lines.map((line) => line.length)), 1);
  const size = Math.min(
    cell.width / ((longest + 1) * CHARACTER_WIDTH),
    cell.height / ((samples.length + 0.3) * LINE_HEIGHT),
    FONT_SIZES.most * devicePixelRatio,
  );
  if (size < FONT_SIZES.least * devicePixelRatio) return;
  Object.assign(context, { font: `${Math.floor(size)}px ${NUMBER_FONT}`, textAlign: 'center', textBaseline: 'middle' });
  for (const { pixel, lines } of cells) {
    const centre = projection.toScreen(centreOf(pixel));
    const x = placeWithin([left, right], centre.x, cell.width, (longest + 0.5) * CHARACTER_WIDTH * size);
    const y = placeWithin([0, projection.canvas.height], centre.y, cell.height, lines.length * LINE_HEIGHT * size);
    if (x === undefined || y === undefined) continue;
    context.fillStyle = isBright(layer, pixel) ? 'rgb(0 0 0 / 0.85)' : 'rgb(255 255 255 / 0.9)';
    for (const [index, line] of lines.entries()) {
      context.fillText(line, Math.round(x), Math.round(y + (index - (lines.length - 1) / 2) * size * LINE_HEIGHT));
    }
  }
}
