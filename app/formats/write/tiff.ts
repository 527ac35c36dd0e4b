import { ALPHA } from '../../model/image.ts';
import { SAMPLE_TYPES } from '../../model/samples.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { arrange } from '../../runtime/planes.ts';
import { codecs } from '../codecs.ts';
import type { Prepared } from '../output.ts';
import { type Capacity, fitTo } from './fit.ts';

const TIFF: Capacity = { label: 'TIFF', types: SAMPLE_TYPES, channelCounts: [1, 2, 3, 4] };

export async function prepare(compute: Compute, given: Image, path: string): Promise<Prepared> {
  const { image, channels, notes } = await fitTo(compute, given, TIFF, path);
  const [plane] = (await arrange(compute, image, [channels])).planes as [Image['planes'][0]];
  const job = {
    plane,
    rgb: image.meaning.model === 'rgb',
    alpha: channels.length > 1 && channels.at(-1) === ALPHA,
    orientation: image.file?.orientation ?? 1,
  };
  return { content: (file) => codecs.encodeTiff({ ...job, descriptor: file.fd }), notes };
}
