// Which of the usual normalisations made an array of a picture, from a sample of its values.
import { channelOf, RGB } from '../../model/image.ts';
import { type Meaning, withFacts } from '../../model/meaning.ts';
import { SCALINGS, type Scaling } from '../../model/normalisation.ts';
import type { Image } from '../../runtime/addon.ts';
import { type Compute, together } from '../../runtime/compute.ts';
import { patchesOf } from '../../runtime/sampling.ts';

const PLACES = 64;
/** Light and filters' undershoot go only a little below zero. */
const CLEARLY_NEGATIVE = -0.2;
/** As shares of black to white: how far a filter may overshoot, and how near a clipped sample lies to the end. */
const [OVERSHOOT, AT_THE_END] = [0.06, 0.002];
/** In codes of 8 bits. Half floats are this exact, and chance would give a quarter. */
const ON_A_CODE = 0.1;

interface Fit {
  isWithin: boolean;
  /** The mean distance from a whole code. */
  offCodes: number;
  /** Of the channels' six extremes, those that are black or white. */
  ends: number;
}

function fitOf(channels: number[][], { mean, deviation }: Scaling): Fit {
  const pictures = channels.map((values, c) =>
    values.map((value) => value * (deviation[c] as number) + (mean[c] as number)),
  );
  const excesses = pictures.flatMap((values) => [-Math.min(...values), Math.max(...values) - 1]);
  const all = pictures.flat();
  return {
    isWithin: excesses.every((excess) => excess < OVERSHOOT),
    offCodes: all.reduce((sum, value) => sum + Math.abs(255 * value - Math.round(255 * value)), 0) / all.length,
    ends: excesses.filter((excess) => Math.abs(excess) < AT_THE_END).length,
  };
}

/** Codes of 8 bits prove one. Failing that, clipped samples tell, and then the order of `SCALINGS`. */
export async function withNormalisation(compute: Compute, image: Image): Promise<Meaning> {
  const patches = await together(RGB.map((name) => patchesOf(compute, channelOf(image, name), PLACES)));
  const channels = patches.map(({ samples }) => [...samples].filter(Number.isFinite));
  if (!channels.some((values) => values.some((value) => value < CLEARLY_NEGATIVE))) return image.meaning;
  const fits = (Object.keys(SCALINGS) as (keyof typeof SCALINGS)[])
    .map((name) => ({ name, ...fitOf(channels, SCALINGS[name]) }))
    .filter(({ isWithin }) => isWithin);
  const [coded] = fits.filter(({ offCodes }) => offCodes < ON_A_CODE).sort((a, b) => a.offCodes - b.offCodes);
  const best = coded ?? fits.sort((a, b) => b.ends - a.ends)[0];
  return withFacts(image.meaning, 'guess', { normalisation: best?.name });
}
