import { type Pair, perAxis, spanOf, subsampledSpan } from '../model/geometry.ts';
import { ALPHA, type ImageInfo, nominalRangeOf, type PlaneInfo } from '../model/image.ts';
import * as steps from '../model/steps/resampling.ts';
import type { StepOf } from '../model/steps.ts';
import { type AxisPlan, partOfAxis } from '../model/taps.ts';
import { TEXTURE_STEPS } from '../model/texture-plan.ts';
import type { Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { combine, mapPlanes } from '../runtime/planes.ts';
import { resamplePlane } from '../runtime/resample.ts';
import { type Part, type Runner, runnerOf } from './runner.ts';
import { convert } from './samples.ts';

/** Each plane's weights, from the samples that are given to those that are wanted. */
function axesWithin(all: Pair<AxisPlan>[], part: Part | undefined): Pair<AxisPlan>[] {
  if (!part) return all;
  return all.map((axes, index) => {
    const { subsampling } = part.whole.planes[index] as PlaneInfo;
    return perAxis((axis) => {
      const samplesOf = (rect: Part['input']): Pair => subsampledSpan(spanOf(rect, axis), subsampling[axis]);
      return partOfAxis(axes[axis], samplesOf(part.gives), samplesOf(part.input));
    });
  });
}

/** One plane of a resize, or with other `axes` just a view of it. */
export async function resizePlane(
  compute: Compute,
  image: ImageInfo,
  source: Plane,
  step: StepOf<'resize'>,
  axes: Pair<AxisPlan>,
): Promise<Plane> {
  const fill = steps.fillOf(image, step);
  const result = await resamplePlane(compute, source, { axes, limits: nominalRangeOf(image), fill });
  const index = result.channels.indexOf(ALPHA);
  if (step.ignoreAlpha && index >= 0) await combine(compute, [], { ...result, index }, { offset: fill(ALPHA) });
  return result;
}

export const resize: Runner<StepOf<'resize'>> = runnerOf(steps.resize, ({ compute, image, step, part }) => {
  const axes = axesWithin(steps.resizeAxes(step, part?.whole ?? image), part);
  return mapPlanes(image, (plane, index) => resizePlane(compute, image, plane, step, axes[index] as Pair<AxisPlan>));
});

export const texture: Runner<StepOf<'texture'>> = runnerOf(steps.texture, async (work) => {
  const { compute, image, step, result, part } = work;
  const axes = axesWithin(steps.textureAxes(step, part?.whole ?? image), part);
  return mapPlanes(await convert(compute, image, steps.TO_FLOATS), async (source, index) => {
    const [columns, rows] = perAxis((axis) => {
      const { targetSize: length, position } = (axes[index] as Pair<AxisPlan>)[axis];
      return compute.table(Int32Array.from({ length }, (_, sample) => position(sample) * TEXTURE_STEPS));
    });
    const target = compute.plane(result.planes[index] as PlaneInfo);
    await compute.run('texture', { source, target, columns, rows });
    return target;
  });
});
