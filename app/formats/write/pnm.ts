import { nominalRangeOf, rowBytes, sampleTypeOf } from '../../model/image.ts';
import { interleaved, storedPlane } from '../../model/raw/fields.ts';
import { step } from '../../model/steps.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { convert } from '../../steps/samples.ts';
import { contentOf, type Prepared, type Target } from '../output.ts';
import { packPlanes } from '../packing.ts';
import { CAPACITIES } from './capacities.ts';
import { fitTo } from './fit.ts';

const PNM = CAPACITIES.pnm;

export async function prepare(compute: Compute, given: Image, target: Target): Promise<Prepared> {
  const { image: fitted, channels } = await fitTo(compute, given, PNM, target);
  const maximum = nominalRangeOf(fitted)[1];
  // The maximum tells a reader the size of a sample.
  const type = maximum > 255 ? 'u16' : 'u8';
  const image = type === sampleTypeOf(fitted) ? fitted : await convert(compute, fitted, step('convert', { type }));
  const { width, height } = image;
  const pitch = rowBytes({ width, channels, type });
  const stored = storedPlane(image, interleaved(channels, type, true), pitch);
  const header = Buffer.from(`${channels.length > 1 ? 'P6' : 'P5'}\n${width} ${height}\n${maximum}\n`);
  return {
    content: contentOf(header, await packPlanes(compute, image, [stored], pitch * height)),
    image,
    keeping: PNM,
  };
}
