import { cositing } from './colour.ts';
import { UserError } from './errors.ts';
import { kernelOf } from './filters.ts';
import {
  type Axis,
  checkInside,
  clamp,
  extentOf,
  overlap,
  type Pair,
  perAxis,
  type Rect,
  rectOf,
  type Size,
  type Span,
  spanOf,
  subsampledSpan,
  wholeOf,
} from './geometry.ts';
import type { ImageInfo, PlaneInfo } from './image.ts';
import { checkSize } from './limits.ts';
import { type Note, note } from './notes.ts';
import { type AxisSampling, beyondAdvanced, checkNppResize, nppSampling } from './npp/resize.ts';
import type { ResizeStep as Resize } from './steps/resampling.ts';
import { type AxisPlan, areaTaps, kernelTaps, singleTap, type Taps } from './taps.ts';

export interface ResizePlan extends Size {
  factor: Pair;
  written: Rect;
  /** For each plane of the source. */
  planes: Pair<AxisPlan>[];
  notes: Note[];
}

/** Absorbs the rounding of decimal factors, so that 10 x 0.3 lands on 3. */
function snap(value: number): number {
  const half = Math.round(value * 2) / 2;
  return Math.abs(value - half) < 1e-9 ? half : value;
}

/** The result pixels whose centres fall in the source span, its borders included. */
function coveredSpan([start, end]: Span, factor: number, shift: number): Span {
  return [Math.ceil(snap(start * factor + shift - 0.5)), Math.floor(snap(end * factor + shift - 0.5)) + 1];
}

/** Only a tiny factor with a far larger `size` gets here; no resize of the image alone needs more than 9 million. */
const MAX_WEIGHTS = 2 ** 25;

function checkWeights(step: Resize, factor: number, [start, end]: Span): void {
  if (((end - start) * 2 * (step.filter === 'sinc' ? step.lobes : 3)) / Math.min(factor, 1) <= MAX_WEIGHTS) return;
  throw new UserError(
    'too-large',
    `A factor of ${factor} with so large a size needs over ${MAX_WEIGHTS} weights; lower the size.`,
  );
}

function filterTaps(step: Resize, factor: number, size: number): (position: number) => Taps {
  const { filter } = step;
  const widening = (step.antialias || filter === 'lanczos-advanced') && factor < 1 ? 1 / factor : 1;
  if (filter === 'super' || (filter === 'nearest' && widening > 1)) {
    const reach = 0.5 / factor;
    return (position) => areaTaps([snap(position + 0.5 - reach), snap(position + 0.5 + reach)], size);
  }
  if (filter === 'nearest') return (position) => singleTap(Math.floor(position + 0.5), size);
  const kernel = kernelOf(filter, step.lobes);
  return (position) => kernelTaps(kernel, position, widening, size, filter === 'lanczos-advanced' ? 'drop' : 'clamp');
}

/** Where a plane's sample lies within the pixels that it stands for: 0.5 is their middle. */
function sampleCentre(image: ImageInfo, plane: PlaneInfo, axis: Axis): number {
  const cosited = image.meaning.model === 'ycbcr' && cositing(image.meaning.siting)[axis];
  return cosited ? 0.5 / plane.subsampling[axis] : 0.5;
}

export function planResize(image: ImageInfo, step: Resize): ResizePlan {
  const { size } = step;
  const factor = step.factor ?? perAxis((axis) => (size ? extentOf(size, axis) / extentOf(image, axis) : 1));
  const [width, height] = perAxis((axis) =>
    size ? extentOf(size, axis) : Math.round(snap(extentOf(image, axis) * factor[axis])),
  );
  checkSize(size ? 'The size' : `At factor ${factor.join(',')} the result`, width, height);
  const sourceRoi = step.srcRoi ?? wholeOf(image);
  const targetRoi = step.dstRoi ?? wholeOf({ width, height });
  checkInside('The source ROI', sourceRoi, image);
  checkInside('The destination ROI', targetRoi, { width, height });

  const covered = perAxis((axis) => coveredSpan(spanOf(sourceRoi, axis), factor[axis], step.shift[axis]));
  const written = perAxis((axis) =>
    step.extend ? spanOf(targetRoi, axis) : overlap(covered[axis], spanOf(targetRoi, axis)),
  );

  if (step.match) checkNppResize(image, step, factor);
  const beyondNpp = step.match && beyondAdvanced(image, step);
  const asNpp = step.match && !beyondNpp;

  function exactSampling(plane: PlaneInfo, axis: Axis): AxisSampling {
    const subsampling = plane.subsampling[axis];
    const centre = sampleCentre(image, plane, axis);
    return {
      covered: subsampledSpan(covered[axis], subsampling),
      position: (index) => snap((index + centre - step.shift[axis] / subsampling) / factor[axis] - centre),
      tapsAt: filterTaps(step, factor[axis], extentOf(plane, axis)),
    };
  }

  function planAxis(plane: PlaneInfo, axis: Axis): AxisPlan {
    const subsampling = plane.subsampling[axis];
    const sourceSize = extentOf(plane, axis);
    const from = subsampledSpan(spanOf(sourceRoi, axis), subsampling);
    const to = subsampledSpan(spanOf(targetRoi, axis), subsampling);
    // To NPP each plane is an image of its own, with no siting.
    const shift = step.shift[axis] / subsampling;
    const sampling = asNpp
      ? nppSampling({ step, plane, axis, factor: factor[axis], shift, sourceSize, sourceRoi: from, targetRoi: to })
      : exactSampling(plane, axis);
    const [coveredStart, coveredEnd] = sampling.covered;
    const position = (index: number): number => {
      const unlimited = sampling.position(index);
      return index >= coveredStart && index < coveredEnd ? unlimited : clamp(unlimited, from[0], from[1] - 1);
    };
    const span = asNpp && !step.extend ? sampling.covered : subsampledSpan(written[axis], subsampling);
    checkWeights(step, factor[axis], span);
    const centre = sampleCentre(image, plane, axis);
    const targetSize = Math.ceil((axis ? height : width) / subsampling);
    // A drag along one axis leaves the other's table as it was.
    const settings = asNpp ? JSON.stringify(step) : `${step.filter} ${step.lobes} ${step.antialias} ${from} ${shift}`;
    const sizes = `${extentOf(image, axis)} ${subsampling} ${centre} ${targetSize} ${span}`;
    return {
      key: `${settings} ${axis} ${factor[axis]} ${sizes} ${sampling.covered}`,
      sourceSize,
      targetSize,
      written: span,
      position,
      taps: (index) => sampling.tapsAt(position(index)),
    };
  }

  const planes = image.planes.map((plane) => perAxis((axis) => planAxis(plane, axis)));
  const [fullSized] = planes as [Pair<AxisPlan>];
  return {
    width,
    height,
    factor,
    written: rectOf(asNpp ? perAxis((axis) => fullSized[axis].written) : written),
    planes,
    notes: beyondNpp ? [note('beyond-npp', `${beyondNpp} This is the exact result instead.`)] : [],
  };
}
