import { rowBytes } from '../../model/image.ts';
import { interleaved, storedPlane } from '../../model/raw/fields.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { contentOf, type Prepared, type Target } from '../output.ts';
import { packPlanes } from '../packing.ts';
import { CAPACITIES } from './capacities.ts';
import { fitTo } from './fit.ts';

export async function prepare(compute: Compute, given: Image, target: Target): Promise<Prepared> {
  const { image, channels } = await fitTo(compute, given, CAPACITIES.flo, target);
  const { width, height } = image;
  const pitch = rowBytes({ width, channels, type: 'f32' });
  const stored = storedPlane(image, interleaved(channels, 'f32'), pitch);
  const header = Buffer.concat([Buffer.from('PIEH'), Buffer.from(Int32Array.of(width, height).buffer)]);
  return {
    content: contentOf(header, await packPlanes(compute, image, [stored], pitch * height)),
    image,
    keeping: CAPACITIES.flo,
  };
}
