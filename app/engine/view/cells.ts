// Gets just the samples that a view needs, so that its cost follows the screen and not the image.
import {
  clamp,
  extentOf,
  overlap,
  type Pair,
  perAxis,
  type Rect,
  rectOf,
  type Span,
  spanOf,
  subsampledRect,
  wholeOf,
} from '../../model/geometry.ts';
import { type ImageInfo, invalidOf, nominalRangeOf, type PlaneInfo } from '../../model/image.ts';
import { definitionOf } from '../../model/recipe.ts';
import { inWholeSamples } from '../../model/steps/definition.ts';
import { resizeAxes } from '../../model/steps/resampling.ts';
import { atSize } from '../../model/steps/results.ts';
import type { StepOf } from '../../model/steps.ts';
import { type AxisPlan, areaTaps, composeTaps, partOfAxis, type Taps } from '../../model/taps.ts';
import type { Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { reducePeaks, reduceValid } from '../../runtime/peaks.ts';
import { cropPlane, mapPlanes } from '../../runtime/planes.ts';
import { resamplePlane } from '../../runtime/resample.ts';
import { resizePlane } from '../../steps/resampling.ts';
import type { Evaluator } from '../evaluator.ts';
import { type Node, stepNode } from '../graph.ts';
import type { Reduction } from './looks/kind.ts';
import { kindLookOf } from './looks/kinds.ts';

/** `count` cells along one axis of a plane; cell i covers `start + i * size` to the next. */
export interface Cells {
  start: number;
  size: number;
  count: number;
}

const LEVEL_FACTOR = 4;
/** From this share of a picture on, all of it is made, since a pan will soon want the rest. */
const SHARE_FOR_WHOLE = 1 / 3;

export const exactCells = ([start, end]: Span): Cells => ({ start, size: 1, count: end - start });
const cellSpan = ({ start, size }: Cells, index: number): Span => [start + index * size, start + (index + 1) * size];

function meanPlan(cells: Cells, sourceSize: number): AxisPlan {
  return {
    key: JSON.stringify([cells, sourceSize]),
    sourceSize,
    targetSize: cells.count,
    written: [0, cells.count],
    position: (index) => cells.start + (index + 0.5) * cells.size - 0.5,
    taps: (index) => areaTaps(cellSpan(cells, index), sourceSize),
  };
}

/** The resize and the mean over each cell, as one resampling. */
function resizedMeanPlan(cells: Cells, resize: AxisPlan): AxisPlan {
  const [from, to] = resize.written;
  const reached: Span = [Math.floor((from - cells.start) / cells.size), Math.ceil((to - cells.start) / cells.size)];
  const writtenPart = (index: number): Span => {
    const [start, end] = overlap(cellSpan(cells, index), resize.written);
    return end > start ? [start, end] : [clamp(start, from, to - 1), clamp(start, from, to - 1) + 1];
  };
  // Neighbouring cells share the sample that their border cuts.
  let last: { index: number; taps: Taps } | undefined;
  const tapsAt = (index: number): Taps => {
    if (last?.index !== index) last = { index, taps: resize.taps(index) };
    return last.taps;
  };
  return {
    ...meanPlan(cells, resize.sourceSize),
    key: JSON.stringify([cells, resize.key]),
    written: to > from ? overlap(reached, [0, cells.count]) : [0, 0],
    taps: (index) => composeTaps(areaTaps(writtenPart(index), resize.targetSize), tapsAt),
  };
}

/** The samples that a cell touches: at least one, and none outside the plane. */
function samplesUnder([start, end]: Span, extent: number): Span {
  const first = clamp(Math.floor(start), 0, extent - 1);
  return [first, clamp(Math.ceil(end), first + 1, extent)];
}

function sampleAtCentre([start, end]: Span, extent: number): Span {
  const centre = (start + end) / 2;
  return samplesUnder([centre, centre], extent);
}

const reductionOf = (image: ImageInfo): Reduction => kindLookOf(image).reduction ?? 'mean';
const takesMeans = (image: ImageInfo): boolean => reductionOf(image) === 'mean';
const takesPlainMeans = (image: ImageInfo): boolean => takesMeans(image) && image.meaning.invalid === undefined;

function reduce(compute: Compute, image: ImageInfo, plane: Plane, cells: Pair<Cells>): Promise<Plane> {
  const invalid = takesMeans(image) ? invalidOf(image) : undefined;
  if (!takesMeans(image) || invalid !== undefined) {
    const blockOf = reductionOf(image) === 'nearest' ? sampleAtCentre : samplesUnder;
    const blocks = perAxis((axis) =>
      Array.from({ length: cells[axis].count }, (_, i) => blockOf(cellSpan(cells[axis], i), extentOf(plane, axis))),
    );
    return invalid === undefined ? reducePeaks(compute, plane, blocks) : reduceValid(compute, plane, blocks, invalid);
  }
  const axes = perAxis((axis) => meanPlan(cells[axis], extentOf(plane, axis)));
  return resamplePlane(compute, plane, { axes, limits: nominalRangeOf(image) });
}

/** The node at a quarter of its size. A step that keeps means runs on its input's smaller copy. */
function smaller(evaluator: Evaluator, node: Node): Node {
  const { key, info, from } = node;
  if (
    'step' in from &&
    [info, from.inputs[0].info].every(takesPlainMeans) &&
    definitionOf(from.step).keepsMeans?.(from.step, from.inputs[0].info)
  ) {
    return stepNode(from.step, [smaller(evaluator, from.inputs[0])]);
  }
  const [width, height] = perAxis((axis) => Math.ceil(extentOf(info, axis) / LEVEL_FACTOR));
  const level = atSize({ ...info, written: undefined, window: undefined }, { width, height });
  const blocksOf = (plane: PlaneInfo): Pair<Cells> =>
    perAxis((axis) => ({ start: 0, size: LEVEL_FACTOR, count: Math.ceil(extentOf(plane, axis) / LEVEL_FACTOR) }));
  return {
    key: `${key} smaller`,
    info: level,
    from: {
      async make(compute) {
        const image = await evaluator.puller.pull(compute, node);
        return { ...level, planes: await mapPlanes(image, (plane) => reduce(compute, info, plane, blocksOf(plane))) };
      },
    },
  };
}

function drawnSmaller({ from }: Node, by: number): Node | undefined {
  if (!('step' in from)) return undefined;
  const step = definitionOf(from.step).coarser?.(from.step, by);
  return step && stepNode(step, from.inputs);
}

/** The pixels that cells of a plane touch. */
function pixelsUnder(image: ImageInfo, index: number, cells: Pair<Cells>): Rect {
  const plane = image.planes[index] as PlaneInfo;
  const spans = perAxis((axis): Span => {
    const { start, size, count } = cells[axis];
    const [first, end] = samplesUnder([start, start + count * size], extentOf(plane, axis));
    return [first * plane.subsampling[axis], end * plane.subsampling[axis]];
  });
  return inWholeSamples(rectOf(spans), [image]);
}

/** One plane under a region, and where in the plane it starts. The region grows to a grid, so a pan finds it kept. */
async function planeAround(evaluator: Evaluator, node: Node, index: number, wanted: Rect): Promise<[Plane, Rect]> {
  const { compute, puller } = evaluator;
  const { info } = node;
  const grid = perAxis((axis) => 2 ** Math.max(Math.floor(Math.log2(extentOf(wanted, axis))) - 2, 0));
  const grown = inWholeSamples(wanted, [info], 0, grid);
  const isMost = grown.width * grown.height >= SHARE_FOR_WHOLE * info.width * info.height;
  const region = isMost || puller.has(compute, node) ? wholeOf(info) : grown;
  const plane = (await puller.pull(compute, node, region)).planes[index] as Plane;
  return [plane, subsampledRect(region, plane.subsampling)];
}

/** A last resize is never made for a view. Its weights and the cells' become one table. */
export function unmadeResize({ info, from }: Node): { step: StepOf<'resize'>; input: Node } | undefined {
  if (!('step' in from) || from.step.op !== 'resize' || !takesMeans(info)) return undefined;
  return { step: from.step, input: from.inputs[0] };
}

/** One sample per cell of one of a node's planes. Cells of size 1 give the samples themselves. */
export async function sampleCells(evaluator: Evaluator, node: Node, index: number, cells: Pair<Cells>): Promise<Plane> {
  const { compute, puller } = evaluator;
  const resize = unmadeResize(node);
  if (resize) {
    const { step, input } = resize;
    const need = puller.has(compute, input)
      ? undefined
      : definitionOf(step).needs(step, pixelsUnder(node.info, index, cells), [input.info]);
    const [plane, at] = await planeAround(evaluator, input, index, need?.input ?? wholeOf(input.info));
    const plans = resizeAxes(step, input.info)[index] as Pair<AxisPlan>;
    const axes = perAxis((axis) =>
      partOfAxis(resizedMeanPlan(cells[axis], plans[axis]), [0, cells[axis].count], spanOf(at, axis)),
    );
    return resizePlane(compute, input.info, plane, step, axes);
  }
  const finest = Math.min(cells[0].size, cells[1].size);
  const onSmaller = (copy: Node, by: number): Promise<Plane> =>
    sampleCells(
      evaluator,
      copy,
      index,
      perAxis((axis) => ({ ...cells[axis], start: cells[axis].start / by, size: cells[axis].size / by })),
    );
  const by = 2 ** Math.floor(Math.log2(finest));
  const redrawn = by > 1 ? drawnSmaller(node, by) : undefined;
  if (redrawn) return onSmaller(redrawn, by);
  if (finest >= 2 * LEVEL_FACTOR) return onSmaller(smaller(evaluator, node), LEVEL_FACTOR);
  const [plane, at] = await planeAround(evaluator, node, index, pixelsUnder(node.info, index, cells));
  const within = perAxis((axis) => ({ ...cells[axis], start: cells[axis].start - spanOf(at, axis)[0] }));
  if (within.some(({ size }) => size !== 1)) return reduce(compute, node.info, plane, within);
  return cropPlane(plane, rectOf(perAxis((axis) => [within[axis].start, within[axis].start + within[axis].count])));
}
