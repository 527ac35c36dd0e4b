import { nominalRangeOf, sampleTypeOf } from '../../../model/image.ts';
import { isFloat, isSigned } from '../../../model/samples.ts';
import type { Levels, Viewing } from './kind.ts';

/** Black to white, unless the samples have no such bounds or the user asks for their own range. */
export async function plainLevels({ node: { info }, channels, display, rangeOf }: Viewing): Promise<Levels> {
  const type = sampleTypeOf(info);
  const nominal = nominalRangeOf(info);
  const unbounded = info.meaning.model === 'data' || isSigned(type) || (isFloat(type) && channels.length === 1);
  if (!unbounded && !display.autoRange) return { range: nominal };
  const [low, high] = await rangeOf(channels);
  const fitsNominal = isFloat(type) && low >= nominal[0] && high <= nominal[1];
  return { range: (fitsNominal && !display.autoRange) || low === high ? nominal : [low, high] };
}

/** From 0 to the greatest magnitude, and as far below 0 if the samples have signs. */
export async function magnitudeLevels({ node, rangeOf }: Viewing, names: readonly string[]): Promise<Levels> {
  const [low, high] = await rangeOf(names);
  const most = Math.max(-low, high) || 1;
  const signed = low < 0 || isSigned(sampleTypeOf(node.info));
  return signed ? { range: [-most, most], signed, colourMap: 'diverging' } : { range: [0, most] };
}
