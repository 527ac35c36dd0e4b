// Steps that change how samples are stored, or what they mean.
import { UserError } from '../model/errors.ts';
import { checkInside, overlap, perAxis, rectOf, spanOf } from '../model/geometry.ts';
import { type Colour, depthOf, nominalRangeOf, RGB, sampleTypeOf, subsamplingOf, summarise } from '../model/image.ts';
import { fullDepth, isFloat, isSigned, nominalRange, type SampleType } from '../model/samples.ts';
import type { StepOf } from '../model/steps.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { combinePlanes, cropUnder, mapPlanes } from '../runtime/planes.ts';

function checkDepth(depth: number | undefined, type: SampleType): void {
  if (depth !== undefined && depth > (fullDepth(type) ?? depth)) {
    throw new UserError(`A depth of ${depth} bits does not fit ${type} samples.`);
  }
}

export async function assume(_: Compute, image: Image, step: StepOf<'assume'>): Promise<Image> {
  let colour: Colour = { ...image.colour, depth: step.depth ?? image.colour.depth };
  checkDepth(step.depth, sampleTypeOf(image));
  for (const key of ['matrix', 'range', 'siting'] as const) {
    if (step[key] === undefined) continue;
    if (colour.model !== 'ycbcr') throw new UserError(`Only Y'CbCr has a ${key}; this image is ${summarise(image)}.`);
    colour = { ...colour, [key]: step[key], assumed: colour.assumed.filter((assumed) => assumed !== key) };
  }
  const { order } = step;
  if (!order) return { ...image, colour };
  if (colour.model !== 'rgb') throw new UserError(`Only RGB has a channel order; this image is ${summarise(image)}.`);
  const names = [...order];
  const rename = (name: string): string => (RGB.some((known) => known === name) ? (names.shift() as string) : name);
  return {
    ...image,
    colour,
    planes: image.planes.map((plane) => ({ ...plane, channels: plane.channels.map(rename) })),
  };
}

export async function crop(_: Compute, image: Image, { rect }: StepOf<'crop'>): Promise<Image> {
  checkInside('The crop', rect, image);
  const [across, down] = subsamplingOf(image);
  if (rect.x % across || rect.y % down) {
    throw new UserError(`The crop starts inside a chroma sample: x must be a multiple of ${across}, and y of ${down}.`);
  }
  const before = image.written;
  const within = before && rectOf(perAxis((axis) => overlap(spanOf(before, axis), spanOf(rect, axis))));
  const written = within && { ...within, x: within.x - rect.x, y: within.y - rect.y };
  const planes = image.planes.map((plane) => cropUnder(plane, rect));
  return { ...image, width: rect.width, height: rect.height, planes, written };
}

/** Values that are kept as they are keep their depth too, if the new type holds those codes. */
function keptDepth(image: Image, type: SampleType): number | undefined {
  const depth = depthOf(image);
  const fits = depth !== undefined && depth <= (fullDepth(type) ?? depth);
  return fits && isSigned(type) === isSigned(sampleTypeOf(image)) ? depth : fullDepth(type);
}

export async function convert(compute: Compute, image: Image, step: StepOf<'convert'>): Promise<Image> {
  const { type, rescale } = step;
  checkDepth(step.depth, type);
  const unchanged = !rescale && step.gain === 1 && step.offset === 0;
  const depth = step.depth ?? (unchanged ? keptDepth(image, type) : fullDepth(type));
  const limits = nominalRange(type, depth);
  const [low, high] = nominalRangeOf(image);
  const scale = rescale ? (limits[1] - limits[0]) / (high - low) : 1;
  const gain = step.gain * scale;
  const offset = step.offset + (rescale ? step.gain * (limits[0] - low * scale) : 0);
  const copies = gain === 1 && offset === 0 && (isFloat(type) || depth === depthOf(image));
  const planes = await mapPlanes(image, async (plane) => {
    if (copies && plane.type === type) return plane;
    const target = compute.plane({ ...plane, type });
    await combinePlanes(compute, [plane], target, { gains: [gain], offset, limits });
    return target;
  });
  return { ...image, planes, colour: { ...image.colour, depth }, role: unchanged ? image.role : undefined };
}
