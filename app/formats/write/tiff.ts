import { ALPHA } from '../../model/image.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { arrange } from '../../runtime/planes.ts';
import type { Prepared, Target } from '../output.ts';
import { CAPACITIES } from './capacities.ts';
import { encoders } from './encoders.ts';
import { fitTo } from './fit.ts';
import { profileBytes, statedLight } from './statements.ts';

const TIFF = CAPACITIES.tif;

export async function prepare(compute: Compute, given: Image, target: Target): Promise<Prepared> {
  const { image, channels } = await fitTo(compute, given, TIFF, target);
  const [plane] = (await arrange(compute, image, [channels])).planes as [Image['planes'][0]];
  const { alpha, primaries } = statedLight(image);
  const job = {
    plane,
    rgb: image.meaning.model === 'rgb',
    alpha: channels.length > 1 && channels.at(-1) === ALPHA,
    premultiplied: alpha === 'premultiplied',
    primaries,
    profile: profileBytes(image),
    orientation: image.file?.orientation ?? 1,
  };
  return {
    content: (file) => compute.call(() => encoders.encodeTiff({ ...job, descriptor: file.fd })),
    image,
    keeping: TIFF,
  };
}
