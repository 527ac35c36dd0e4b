import type { PlaneInfo } from '../model/image.ts';
import { difference as definition } from '../model/steps/difference.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { combinePlanes, mapPlanes } from '../runtime/planes.ts';
import { pairUp } from './pairing.ts';
import { type Runner, runnerOf } from './runner.ts';

export const subtract: Runner<{ op: 'difference'; signed: boolean }> = runnerOf(definition, async (work) => {
  const { compute, image, second, step, result } = work;
  const { actual, reference } = await pairUp(compute, image, second as Image);
  const combination = step.signed ? 'difference' : 'absoluteDifference';
  return mapPlanes(actual, async (plane, index) => {
    const target = compute.plane(result.planes[index] as PlaneInfo);
    await combinePlanes(compute, [plane, reference.planes[index] as Plane], target, { combination });
    return target;
  });
});

export const difference = (compute: Compute, image: Image, second: Image, signed: boolean): Promise<Image> =>
  subtract(compute, image, { op: 'difference', signed }, { second });
