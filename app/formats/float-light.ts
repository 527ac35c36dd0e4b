// Whether floats that do not say what they are hold linear light, as a render saved as an array does.
import { channelOf, depthOf } from '../model/image.ts';
import { isGuessed, type Meaning, withFacts } from '../model/meaning.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { readPlane } from '../runtime/planes.ts';

const ROWS = 24;
const MOST_SAMPLES = 20_000;
/** A network or a sharp filter leaves a picture of 0 to 1 within these. */
const OVERSHOOT = { below: -0.25, above: 2 };

/**
 * Light has highlights far above white, yet is mostly below it and never far below black. That sets it apart from
 * pictures of 0 to 1, from codes up to 255, and from a network's normalised input.
 */
export async function withGuessedLight(compute: Compute, image: Image): Promise<Meaning> {
  const { meaning } = image;
  const isOpen = meaning.model === 'rgb' && meaning.transfer === 'srgb' && isGuessed(meaning, 'transfer');
  if (!isOpen || meaning.profile || depthOf(image) !== undefined) return meaning;
  const green = channelOf(image, 'g');
  const apart = Math.ceil(green.height / ROWS);
  const rows = { ...green, height: Math.ceil(green.height / apart), pitch: green.pitch * apart };
  const samples = await readPlane(compute, rows);
  const stride = green.channels.length * Math.ceil((rows.width * rows.height) / MOST_SAMPLES);
  let [least, most, lit, overWhite] = [0, 0, 0, 0];
  for (let at = green.index; at < samples.length; at += stride) {
    const value = samples[at] as number;
    if (!Number.isFinite(value) || value === 0) continue;
    least = Math.min(least, value);
    most = Math.max(most, value);
    lit++;
    overWhite += Number(value > 1);
  }
  const isLight = least > OVERSHOOT.below && most > OVERSHOOT.above && overWhite < lit / 2;
  return isLight ? withFacts(meaning, 'guess', { transfer: 'linear' }) : meaning;
}
