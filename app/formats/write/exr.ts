import { wholeOf } from '../../model/geometry.ts';
import { channelOf } from '../../model/image.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import type { Prepared, Target } from '../output.ts';
import { CAPACITIES } from './capacities.ts';
import { encoders } from './encoders.ts';
import { fitTo } from './fit.ts';
import { statedLight } from './statements.ts';

const EXR = CAPACITIES.exr;

export async function prepare(compute: Compute, given: Image, target: Target): Promise<Prepared> {
  const { image, channels: names } = await fitTo(compute, given, EXR, target);
  const lone = names.length === 1 && image.meaning.model === 'grey';
  const channels = names.map((name) => ({
    name: lone ? 'Y' : name.replace(/^[rgbay]$/, (letter) => letter.toUpperCase()),
    samples: channelOf(image, name),
  }));
  const whole = wholeOf(image);
  const { display, ...origin } = image.window ?? { display: whole };
  const job = { channels, data: { ...whole, ...origin }, display, primaries: statedLight(image).primaries };
  return {
    content: (file) => compute.call(() => encoders.encodeExr({ ...job, descriptor: file.fd })),
    image,
    keeping: EXR,
  };
}
