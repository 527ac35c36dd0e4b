import { triple } from '../model/colour.ts';
import { extentOf, type Pair, perAxis } from '../model/geometry.ts';
import { nominalRangeOf, type PlaneInfo, sampleTypeOf } from '../model/image.ts';
import type { Pattern } from '../model/meaning.ts';
import { patternOf, siteOf } from '../model/mosaic.ts';
import { nominalRange } from '../model/samples.ts';
import { demosaic as definition } from '../model/steps/demosaic.ts';
import { planeOf } from '../model/steps/results.ts';
import type { StepOf } from '../model/steps.ts';
import { type AxisPlan, singleTap, type Taps } from '../model/taps.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { onlyChannel } from '../runtime/planes.ts';
import { resamplePlane } from '../runtime/resample.ts';
import { type Runner, runnerOf } from './runner.ts';

export const demosaic: Runner<StepOf<'demosaic'>> = runnerOf(definition, async ({ compute, image, step, result }) => {
  const { blackLevel = 0, whiteLevel = nominalRangeOf(image)[1], balance: [red, blue] = [1, 1] } = image.meaning;
  const scale = nominalRangeOf(result)[1] / (whiteLevel - blackLevel);
  const target = compute.plane(result.planes[0] as PlaneInfo);
  await compute.run('demosaic', {
    source: onlyChannel(image.planes[0] as Plane),
    target: triple((index) => ({ ...target, index })),
    red: siteOf(patternOf(image.meaning) as Pattern, 'r'),
    black: blackLevel,
    gains: [scale * red, scale, scale * blue],
    green: step.method === 'edge-aware' ? compute.plane(planeOf(image, ['g'], 'f32')) : undefined,
    limits: nominalRangeOf(result),
  });
  return [target];
});

/** The samples from `first` on that lie `stride` apart, exactly as they are stored. */
export function everyNth(compute: Compute, image: Image, first: Pair, stride: Pair): Promise<Plane> {
  const axes = perAxis((axis): AxisPlan => {
    const sourceSize = extentOf(image, axis);
    const targetSize = Math.ceil((sourceSize - first[axis]) / stride[axis]);
    const position = (index: number): number => first[axis] + index * stride[axis];
    const taps = (index: number): Taps => singleTap(position(index), sourceSize);
    const key = `every ${stride[axis]} from ${first[axis]} of ${sourceSize}`;
    return { key, sourceSize, targetSize, written: [0, targetSize], position, taps };
  });
  return resamplePlane(compute, image.planes[0] as Plane, { axes, limits: nominalRange(sampleTypeOf(image)) });
}
