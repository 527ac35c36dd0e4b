import { lumaWeights } from '../model/colour.ts';
import { channelOf, nominalRangeOf, RGB } from '../model/image.ts';
import { PLAIN_RGB } from '../model/steps/colour.ts';
import { findChannel, plane } from '../model/steps/plane.ts';
import type { StepOf } from '../model/steps.ts';
import type { Channel, Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { combine, interleave, nameOf, onlyChannel } from '../runtime/planes.ts';
import { toRgb, toYcbcr } from './colour.ts';
import { everyNth } from './demosaic.ts';
import { type Runner, runnerOf } from './runner.ts';

/** One channel, where it lies if the image stores it. */
export async function takeChannel(compute: Compute, image: Image, wanted: string): Promise<Channel> {
  const { through, site, name } = findChannel(image, wanted);
  if (name === undefined) {
    const sources = RGB.map((each) => channelOf(image, each));
    const target = onlyChannel(compute.plane({ ...channelOf(image, 'r'), channels: ['y'] }));
    await combine(compute, sources, target, { gains: lumaWeights('bt601'), limits: nominalRangeOf(image) });
    return target;
  }
  if (site) return onlyChannel({ ...(await everyNth(compute, image, site, [2, 2])), channels: [name] });
  if (through === 'ycbcr') return channelOf(await toYcbcr(compute, image, { op: 'ycbcr' }), name);
  return channelOf(through === 'rgb' ? await toRgb(compute, image, PLAIN_RGB) : image, name);
}

export const takePlane: Runner<StepOf<'plane'>> = runnerOf(plane, async ({ compute, image, step }) => {
  const channel = await takeChannel(compute, image, step.name);
  return [{ ...(await interleave(compute, [channel], [nameOf(channel)])), subsampling: [1, 1] }];
});
