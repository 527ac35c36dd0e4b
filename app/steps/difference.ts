import { bytesPerSample, isFloat, type SampleType } from '../model/samples.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { combinePlanes, mapPlanes } from '../runtime/planes.ts';
import { pairUp } from './pairing.ts';

/** The narrowest type that holds every difference. */
function differenceType(type: SampleType, signed: boolean): SampleType {
  if (isFloat(type)) return type;
  if (bytesPerSample(type) === 1) return signed ? 'i16' : 'u8';
  return signed ? 'f32' : 'u16';
}

export async function difference(compute: Compute, image: Image, other: Image, signed: boolean): Promise<Image> {
  const { actual, reference } = await pairUp(compute, image, other);
  const planes = await mapPlanes(actual, async (plane, index) => {
    const target = compute.plane({ ...plane, type: differenceType(plane.type, signed) });
    const combination = signed ? 'difference' : 'absoluteDifference';
    await combinePlanes(compute, [plane, reference.planes[index] as Plane], target, { combination });
    return target;
  });
  return { ...actual, planes, colour: { model: 'data' }, role: 'difference', threshold: undefined };
}
