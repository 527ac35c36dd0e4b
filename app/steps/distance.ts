import { UserError } from '../model/errors.ts';
import { clamp, extentOf, type Pair, perAxis, type Size, sameSize } from '../model/geometry.ts';
import { rowBytes } from '../model/image.ts';
import { nominalRange } from '../model/samples.ts';
import * as steps from '../model/steps/thresholds.ts';
import { step as makeStep, type StepOf } from '../model/steps.ts';
import type { AxisPlan, Taps } from '../model/taps.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import type { Compute, PlaneShape } from '../runtime/compute.ts';
import { combinePlanes } from '../runtime/planes.ts';
import { resamplePlane } from '../runtime/resample.ts';
import { type Runner, runnerOf } from './runner.ts';
import { measured, type Split, split } from './threshold.ts';

const PIXELS_PER_CORE_SECOND = { whole: 2e8, subpixel: 1.6e7 };
const SIGNS = { inside: [1, -1], outside: [-1, 1], none: [1, 1] } as const;

function refuseEmptySide({ file }: Image, { emptySide, threshold }: Split): void {
  if (!emptySide) return;
  const text = file ? `${file.path}: ${emptySide.text}` : emptySide.text;
  throw new UserError('empty-side', text, { threshold: threshold.value }, emptySide.remedies);
}

function planeLike(compute: Compute, { thresholded }: Split, shape: Pick<PlaneShape, 'channels' | 'type'>): Plane {
  return compute.plane({ width: thresholded.source.width, height: thresholded.source.height, ...shape });
}

const nearestPlane = (compute: Compute, found: Split): Plane =>
  planeLike(compute, found, { channels: ['x', 'y'], type: 'u16' });

async function field(compute: Compute, found: Split, step: StepOf<'distance'>, nearest?: Plane): Promise<Plane> {
  const { thresholded } = found;
  const target = planeLike(compute, found, { channels: ['distance'], type: step.type });
  const speed = PIXELS_PER_CORE_SECOND[step.subpixel ? 'subpixel' : 'whole'];
  await compute.expect(
    (target.width * target.height) / speed,
    (rowBytes(thresholded.source) + target.pitch) * target.height,
  );
  const [insideSign, outsideSign] = SIGNS[step.sign];
  await compute.run('distance', { thresholded, insideSign, outsideSign, target, nearest });
  return target;
}

async function subpixelField(compute: Compute, found: Split, step: StepOf<'distance'>): Promise<Plane> {
  const nearest = nearestPlane(compute, found);
  const target = await field(compute, found, step, nearest);
  const edges = planeLike(compute, found, { channels: ['normalX', 'normalY', 'offset'], type: 'i16' });
  const [low, high] = found.threshold.range;
  await compute.run('edges', { thresholded: found.thresholded, low, high, target: edges });
  await compute.run('refine', { edges, nearest, target });
  return target;
}

/** At the centres of another grid's pixels, and in their unit. Bilinear, and past the border it keeps its slope, as distances do. */
function resampled(compute: Compute, plane: Plane, target: Size, shift: Pair, isEmpty: boolean): Promise<Plane> {
  const axes = perAxis((axis): AxisPlan => {
    const [sourceSize, targetSize] = [extentOf(plane, axis), extentOf(target, axis)];
    const ratio = sourceSize / targetSize;
    const position = (index: number): number => (index - shift[axis]) * ratio + (ratio - 1) / 2;
    const gain = 1 / Math.sqrt(ratio);
    const taps = (index: number): Taps => {
      if (sourceSize === 1 || isEmpty) return { first: 0, weights: [gain] };
      const first = clamp(Math.floor(position(index)), 0, sourceSize - 2);
      return { first, weights: [gain * (first + 1 - position(index)), gain * (position(index) - first)] };
    };
    const key = `field ${sourceSize} ${targetSize} ${shift[axis]} ${isEmpty}`;
    return { key, sourceSize, targetSize, written: [0, targetSize], position, taps };
  });
  return resamplePlane(compute, plane, { axes, limits: nominalRange(plane.type) });
}

export const distance: Runner<StepOf<'distance'>> = runnerOf(steps.distance, async (work) => {
  const { compute, image, step, result } = work;
  const found = await split(work);
  if (!step.allowEmpty) refuseEmptySide(image, found);
  const made = await (step.subpixel ? subpixelField : field)(compute, found, step);
  const moves = !found.emptySide && step.shift.some((shift) => shift !== 0);
  const plane =
    moves || !sameSize(made, result)
      ? await resampled(compute, made, result, step.shift, Boolean(found.emptySide))
      : made;
  if (step.spread === undefined) return measured(result, found, plane);
  const codes = compute.plane({ ...plane, type: 'u8' });
  await combinePlanes(compute, [plane], codes, { gains: [127.5 / step.spread], offset: 127.5 });
  return measured(result, found, codes);
});

export const voronoi: Runner<StepOf<'voronoi'>> = runnerOf(steps.voronoi, async (work) => {
  const found = await split(work);
  refuseEmptySide(work.image, found);
  const nearest = nearestPlane(work.compute, found);
  await field(work.compute, found, makeStep('distance', {}), nearest);
  return measured(work.result, found, nearest);
});
