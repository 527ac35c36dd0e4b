// Gets just the samples that a view needs, so that its cost follows the screen and not the image.
import { clamp, extentOf, overlap, type Pair, perAxis, rectOf, type Span } from '../../model/geometry.ts';
import { type ImageInfo, nominalRangeOf } from '../../model/image.ts';
import { type Recipe, withoutLastStep } from '../../model/recipe.ts';
import { planResize, type ResizePlan } from '../../model/resize-plan.ts';
import type { StepOf } from '../../model/steps.ts';
import { type AxisPlan, areaTaps, composeTaps, type Taps } from '../../model/taps.ts';
import type { Image, Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { reducePeaks } from '../../runtime/peaks.ts';
import { cropPlane, infoOf } from '../../runtime/planes.ts';
import { resamplePlane } from '../../runtime/resample.ts';
import { resizedInfo, resizePlane } from '../../steps/resize.ts';
import type { Evaluated, Session } from '../session.ts';

/** A recipe's result, or the image before its last step if that is a resize that is yet to be done. */
export interface Subject extends Evaluated {
  info: ImageInfo;
  pending?: { step: StepOf<'resize'>; plan: ResizePlan };
}

/** `count` cells along one axis of a plane; cell i covers `start + i * size` to the next. */
export interface Cells {
  start: number;
  size: number;
  count: number;
}

const LEVEL_FACTOR = 4;

export const exactCells = ([start, end]: Span): Cells => ({ start, size: 1, count: end - start });
const cellSpan = ({ start, size }: Cells, index: number): Span => [start + index * size, start + (index + 1) * size];

function withStaleFiles(info: ImageInfo, { faults }: Session): ImageInfo {
  return faults.size > 0 ? { ...info, stale: Array.from(faults, ([path, fault]) => ({ path, fault })) } : info;
}

export async function subjectOf(session: Session, recipe: Recipe): Promise<Subject> {
  const step = recipe.steps.at(-1);
  const before = step?.op === 'resize' ? await session.resolve(withoutLastStep(recipe)) : undefined;
  if (step?.op === 'resize' && before && before.image.role !== 'difference') {
    const plan = planResize(before.image, step);
    return { ...before, info: withStaleFiles(resizedInfo(before.image, plan), session), pending: { step, plan } };
  }
  const whole = await session.resolve(recipe);
  return { ...whole, info: withStaleFiles(infoOf(whole.image), session) };
}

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

function wholeSamples(cells: Cells, extent: number): Span[] {
  return Array.from({ length: cells.count }, (_, index) => {
    const [start, end] = cellSpan(cells, index);
    const first = clamp(Math.floor(start), 0, extent - 1);
    return [first, clamp(Math.ceil(end), first + 1, extent)];
  });
}

/** A difference keeps the greatest of each cell, so that one wrong pixel shows however far one zooms out. */
function reduce(compute: Compute, image: Image, plane: Plane, cells: Pair<Cells>): Promise<Plane> {
  if (image.role === 'difference') {
    return reducePeaks(
      compute,
      plane,
      perAxis((axis) => wholeSamples(cells[axis], extentOf(plane, axis))),
    );
  }
  const axes = perAxis((axis) => meanPlan(cells[axis], extentOf(plane, axis)));
  return resamplePlane(compute, plane, { axes, limits: nominalRangeOf(image) });
}

/** Far out, a kept smaller copy stands in for the plane. */
async function reduceThroughLevels(
  session: Session,
  { key, image }: Evaluated,
  index: number,
  cells: Pair<Cells>,
): Promise<Plane> {
  const plane = image.planes[index] as Plane;
  if (cells.some(({ size }) => size < 2 * LEVEL_FACTOR)) return reduce(session.compute, image, plane, cells);
  const level = await session.cached(`${key} level of ${index}`, async (compute) => {
    const blocks = perAxis((axis) => ({
      start: 0,
      size: LEVEL_FACTOR,
      count: Math.ceil(extentOf(plane, axis) / LEVEL_FACTOR),
    }));
    return { ...image, planes: [await reduce(compute, image, plane, blocks)] };
  });
  const smaller = perAxis((axis) => {
    const { start, size, count } = cells[axis];
    return { start: start / LEVEL_FACTOR, size: size / LEVEL_FACTOR, count };
  });
  return reduceThroughLevels(session, level, 0, smaller);
}

/** One sample per cell of one of the subject's planes. Cells of size 1 give the samples themselves. */
export async function sampleCells(
  session: Session,
  subject: Subject,
  index: number,
  cells: Pair<Cells>,
): Promise<Plane> {
  const { image, pending } = subject;
  const plane = image.planes[index] as Plane;
  if (pending) {
    const resize = pending.plan.planes[index] as Pair<AxisPlan>;
    const axes = perAxis((axis) => resizedMeanPlan(cells[axis], resize[axis]));
    return resizePlane(session.compute, image, plane, pending.step, axes);
  }
  if (cells.some(({ size }) => size !== 1)) return reduceThroughLevels(session, subject, index, cells);
  return cropPlane(plane, rectOf(perAxis((axis) => [cells[axis].start, cells[axis].start + cells[axis].count])));
}
