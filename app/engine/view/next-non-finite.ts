// Goes from one NaN or infinity to the next, in reading order.
import { type Pair, type Point, perAxis, type Span, spanOf, subsampledRect } from '../../model/geometry.ts';
import { channelNames, hasChannel, sampleTypeOf } from '../../model/image.ts';
import type { Query } from '../../model/queries.ts';
import { isFloat } from '../../model/samples.ts';
import type { Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { findNonFinite } from '../../runtime/non-finite.ts';
import { cropPlane } from '../../runtime/planes.ts';
import type { Evaluator } from '../evaluator.ts';
import type { Node } from '../graph.ts';
import { exactCells, sampleCells } from './cells.ts';

/** Rows are searched in bands of about this many pixels, so that a near one is found without reading the rest. */
const BAND_PIXELS = 2 ** 22;
const RUN: Pair = [255, 1];

interface Search {
  names: readonly string[];
  /** Of places, each `y * width + x`. */
  within: Span;
  backwards: boolean;
}

async function placeInPlane(
  compute: Compute,
  plane: Plane,
  placeOf: (sample: Point) => number,
  { names, within: [start, end], backwards }: Search,
): Promise<number | undefined> {
  const runs = await findNonFinite(compute, plane, names, RUN);
  for (const { x, y } of backwards ? runs.reverse() : runs) {
    const width = Math.min(RUN[0] - (x % RUN[0]), plane.width - x);
    if (placeOf({ x, y }) >= end || placeOf({ x: x + width - 1, y }) < start) continue;
    const inRun = await findNonFinite(compute, cropPlane(plane, { x, y, width, height: 1 }), names, [1, 1]);
    const places = inRun.map((each) => placeOf({ x: x + each.x, y })).filter((at) => at >= start && at < end);
    if (places.length > 0) return places.at(backwards ? -1 : 0);
  }
  return undefined;
}

async function placeInBand(evaluator: Evaluator, node: Node, search: Search): Promise<number | undefined> {
  const { width, planes } = node.info;
  const [top, bottom] = [Math.floor(search.within[0] / width), Math.ceil(search.within[1] / width)];
  const places: number[] = [];
  for (const [index, { channels, subsampling }] of planes.entries()) {
    if (!channels.some((name) => search.names.includes(name))) continue;
    const rect = subsampledRect({ x: 0, y: top, width, height: bottom - top }, subsampling);
    const cells = perAxis((axis) => exactCells(spanOf(rect, axis)));
    const placeOf = ({ x, y }: Point): number => (rect.y + y) * subsampling[1] * width + x * subsampling[0];
    const place = await placeInPlane(
      evaluator.compute,
      await sampleCells(evaluator, node, index, cells),
      placeOf,
      search,
    );
    if (place !== undefined) places.push(place);
  }
  return places.sort((a, b) => a - b).at(search.backwards ? -1 : 0);
}

function bandsOf([start, end]: Span): Span[] {
  return Array.from({ length: Math.ceil((end - start) / BAND_PIXELS) }, (_, i) => [
    start + i * BAND_PIXELS,
    Math.min(start + (i + 1) * BAND_PIXELS, end),
  ]);
}

/** Past the last it starts again at the first. */
export async function nextNonFinite(evaluator: Evaluator, query: Query<'nextNonFinite'>): Promise<Point | null> {
  const { recipe, from, backwards, channel } = query;
  const node = await evaluator.plan(recipe);
  const { info } = node;
  if (!isFloat(sampleTypeOf(info))) return null;
  const names = channel !== undefined && hasChannel(info, channel) ? [channel] : channelNames(info);
  const pixels = info.width * info.height;
  const turn = from ? Math.min(from.y * info.width + from.x + Number(!backwards), pixels) : 0;
  const bands = [...bandsOf([turn, pixels]), ...bandsOf([0, turn])];
  for (const within of backwards ? bands.reverse() : bands) {
    const place = await evaluator.scoped((inner) => placeInBand(inner, node, { names, within, backwards }));
    if (place !== undefined) return { x: place % info.width, y: Math.floor(place / info.width) };
  }
  return null;
}
