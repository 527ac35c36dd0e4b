import { rowBytes } from '../../model/image.ts';
import { bottomUp, interleaved, storedPlane } from '../../model/raw/fields.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { contentOf, type Prepared, type Target } from '../output.ts';
import { packPlanes } from '../packing.ts';
import { CAPACITIES } from './capacities.ts';
import { fitTo } from './fit.ts';

const PFM = CAPACITIES.pfm;

export async function prepare(compute: Compute, given: Image, target: Target): Promise<Prepared> {
  const { image, channels } = await fitTo(compute, given, PFM, target);
  const { width, height } = image;
  const pitch = rowBytes({ width, channels, type: 'f32' });
  const stored = bottomUp(storedPlane(image, interleaved(channels, 'f32'), pitch));
  const header = Buffer.from(`${channels.length > 1 ? 'PF' : 'Pf'}\n${width} ${height}\n-1.0\n`);
  return {
    content: contentOf(header, await packPlanes(compute, image, [stored], pitch * height)),
    image,
    keeping: PFM,
  };
}
