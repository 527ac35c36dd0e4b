import { channelOf } from '../../model/image.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { codecs } from '../codecs.ts';
import type { Prepared } from '../output.ts';
import { type Capacity, fitTo } from './fit.ts';

const EXR: Capacity = { label: 'OpenEXR', types: ['f32'], anyNames: true };

export async function prepare(compute: Compute, given: Image, path: string): Promise<Prepared> {
  const { image, channels: names, notes } = await fitTo(compute, given, EXR, path);
  const lone = names.length === 1 && image.meaning.model === 'grey';
  const channels = names.map((name) => ({
    name: lone ? 'Y' : name.replace(/^[rgbay]$/, (letter) => letter.toUpperCase()),
    samples: channelOf(image, name),
  }));
  return { content: (file) => codecs.encodeExr({ channels, descriptor: file.fd }), notes };
}
