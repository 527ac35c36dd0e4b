// Steps that change how samples are stored, or what they mean.
import { blackCodes, legalCodes } from '../model/colour.ts';
import { ALPHA, depthOf, type ImageInfo, nominalRangeOf, type PlaneInfo, sampleTypeOf } from '../model/image.ts';
import { type Interval, isFloat, isSigned } from '../model/samples.ts';
import * as steps from '../model/steps/samples.ts';
import type { StepOf } from '../model/steps.ts';
import { combine, combinePlanes, cropUnder, mapPlanes } from '../runtime/planes.ts';
import { type Runner, runnerOf } from './runner.ts';

export const assume: Runner<StepOf<'assume'>> = runnerOf(steps.assume, async ({ image, result }) =>
  image.planes.map((plane, index) => ({ ...plane, channels: (result.planes[index] as PlaneInfo).channels })),
);

export const crop: Runner<StepOf<'crop'>> = runnerOf(steps.crop, async ({ image, step, part }) =>
  part ? image.planes : image.planes.map((plane) => cropUnder(plane, step.rect)),
);

/** The two codes that keep their meaning at another depth. Video levels shift, so that 235 becomes 940. */
function anchorsOf(image: ImageInfo, channel: string, isVideo: boolean): Interval {
  const range = isVideo && channel !== ALPHA && 'range' in image.meaning ? image.meaning.range : undefined;
  if (range === 'limited') return legalCodes('luma', depthOf(image));
  const [black, white] = nominalRangeOf(image);
  const grey = range && (channel === 'cb' || channel === 'cr') ? blackCodes(range, depthOf(image))[1] : 0;
  return [black + grey, white + grey];
}

function lineFor(step: StepOf<'convert'>, image: ImageInfo, result: ImageInfo, channel: string): [number, number] {
  if (!step.rescale) return [step.gain, step.offset];
  const isVideo = ![image, result].some((each) => isSigned(sampleTypeOf(each)));
  const [from, to] = [anchorsOf(image, channel, isVideo), anchorsOf(result, channel, isVideo)];
  const scale = (to[1] - to[0]) / (from[1] - from[0]);
  return [step.gain * scale, step.offset + step.gain * (to[0] - from[0] * scale)];
}

export const convert: Runner<StepOf<'convert'>> = runnerOf(steps.convert, ({ compute, image, step, result }) => {
  const { type } = step;
  const limits = nominalRangeOf(result);
  const holdsAll = isFloat(type) || depthOf(result) === depthOf(image);
  return mapPlanes(image, async (plane) => {
    const lines = plane.channels.map((name) => lineFor(step, image, result, name));
    if (holdsAll && plane.type === type && lines.every(([gain, offset]) => gain === 1 && offset === 0)) return plane;
    const target = compute.plane({ ...plane, type });
    const alike = new Set(lines.map(String)).size === 1;
    for (const [index, [gain, offset]] of lines.slice(0, alike ? 1 : undefined).entries()) {
      const how = { gains: [gain], offset, limits };
      await (alike
        ? combinePlanes(compute, [plane], target, how)
        : combine(compute, [{ ...plane, index }], { ...target, index }, how));
    }
    return target;
  });
});
