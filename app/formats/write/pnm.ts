import { UserError } from '../../model/errors.ts';
import { nominalRangeOf, rowBytes, sampleTypeOf } from '../../model/image.ts';
import { interleaved, storedPlane } from '../../model/raw/fields.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { extensionOf } from '../containers.ts';
import { contentOf, type Prepared } from '../output.ts';
import { packPlanes } from '../packing.ts';
import { type Capacity, fitTo } from './fit.ts';

const PNM: Capacity = { label: 'PNM', types: ['u8', 'u16'], channelCounts: [1, 3], anyDepth: true };

export async function prepare(compute: Compute, given: Image, path: string): Promise<Prepared> {
  if (extensionOf(path) === 'pbm')
    throw new UserError('invalid', `${path}: PBM can be read but not written; use .pgm.`);
  const { image, channels, notes } = await fitTo(compute, given, PNM, path);
  const { width, height } = image;
  const type = sampleTypeOf(image);
  // The maximum tells a reader the size of a sample.
  const maximum = Math.max(nominalRangeOf(image)[1], type === 'u16' ? 256 : 1);
  const pitch = rowBytes({ width, channels, type });
  const stored = storedPlane(image, interleaved(channels, type, true), pitch);
  const header = Buffer.from(`${channels.length > 1 ? 'P6' : 'P5'}\n${width} ${height}\n${maximum}\n`);
  return { content: contentOf(header, await packPlanes(compute, image, [stored], pitch * height)), notes };
}
