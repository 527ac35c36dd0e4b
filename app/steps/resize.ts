import { blackCodes } from '../model/colour.ts';
import { UserError } from '../model/errors.ts';
import { type Pair, sameSize } from '../model/geometry.ts';
import { ALPHA, depthOf, type ImageInfo, nominalRangeOf, rowBytes, sampleTypeOf } from '../model/image.ts';
import { planResize, type ResizePlan } from '../model/resize-plan.ts';
import { isFloat } from '../model/samples.ts';
import type { StepOf } from '../model/steps.ts';
import type { AxisPlan } from '../model/taps.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { combine, mapPlanes } from '../runtime/planes.ts';
import { resamplePlane } from '../runtime/resample.ts';

type Resize = StepOf<'resize'>;

function fillOf(image: ImageInfo, { fill, ignoreAlpha }: Resize): (channel: string) => number {
  const [low, high] = nominalRangeOf(image);
  if (fill !== undefined && !isFloat(sampleTypeOf(image)) && !(Number.isInteger(fill) && fill >= low && fill <= high)) {
    throw new UserError(`The fill is ${fill}, but these samples are whole numbers from ${low} to ${high}.`);
  }
  const range = 'range' in image.colour && image.colour.range;
  const [y, cb, cr] = range ? blackCodes(range, depthOf(image)) : [];
  const black: Record<string, number | undefined> = { y, cb, cr, [ALPHA]: ignoreAlpha ? high : 0 };
  return (channel) => fill ?? black[channel] ?? 0;
}

/** What the result will be, without computing it. */
export function resizedInfo(image: ImageInfo, plan: ResizePlan): ImageInfo {
  const planes = image.planes.map(({ channels, type, subsampling }, index) => {
    const [{ targetSize: width }, { targetSize: height }] = plan.planes[index] as Pair<AxisPlan>;
    return { channels, type, subsampling, width, height, pitch: rowBytes({ width, channels, type }) };
  });
  const { width, height, written } = plan;
  const notes = written.width * written.height > 0 ? [] : ['No pixel of the result comes from the source.'];
  const partly = sameSize(written, plan) ? undefined : written;
  return { ...image, width, height, planes, written: partly, notes: [...image.notes, ...plan.notes, ...notes] };
}

/** One plane of a resize, or with other `axes` just a view of it. */
export async function resizePlane(
  compute: Compute,
  image: Image,
  source: Plane,
  step: Resize,
  axes: Pair<AxisPlan>,
): Promise<Plane> {
  const fill = fillOf(image, step);
  const result = await resamplePlane(compute, source, { axes, limits: nominalRangeOf(image), fill });
  const index = result.channels.indexOf(ALPHA);
  if (step.ignoreAlpha && index >= 0) await combine(compute, [], { ...result, index }, { offset: fill(ALPHA) });
  return result;
}

export async function resize(compute: Compute, image: Image, step: Resize): Promise<Image> {
  const plan = planResize(image, step);
  const planes = await mapPlanes(image, (plane, index) =>
    resizePlane(compute, image, plane, step, plan.planes[index] as Pair<AxisPlan>),
  );
  return { ...resizedInfo(image, plan), planes };
}
