// Where two images differ: a map of changed pixels, its regions, and a picture of it.

import type { Tolerance } from '../model/checks/tolerance.ts';
import type { Region, Verdict } from '../model/checks/verdict.ts';
import { UserError } from '../model/errors.ts';
import { ALPHA, channelOf, nominalRangeOf, RGB } from '../model/image.ts';
import { step } from '../model/steps.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { figuresPlane, interleave, readPlane } from '../runtime/planes.ts';
import { toRgb } from '../steps/colour.ts';
import { bytePlane } from '../steps/masks.ts';
import type { ImagePair } from '../steps/pairing.ts';

const LISTED_REGIONS = 100;
const REGION_COLUMNS = ['x', 'y', 'width', 'height', 'pixels'] as const;

/** A pair from `pairUp`, and the part of it that is compared. */
export interface Scope extends ImagePair {
  channels: string[];
  mask: Plane | undefined;
}

/** The compared channels as one plane of grey or RGB, with alpha last. */
async function asSeen(compute: Compute, image: Image, channels: string[]): Promise<Image> {
  const inColour = channels.filter((name) => name !== ALPHA).length > 1;
  if (inColour && image.meaning.model === 'data') {
    throw new UserError(
      'invalid',
      `A perceptual threshold needs colour or grey, but the channels are ${channels.join(', ')}.`,
    );
  }
  const decodes = inColour && image.meaning.model === 'ycbcr';
  const shown = decodes ? await toRgb(compute, image, step('rgb', { depth: 'float' })) : image;
  const names = inColour ? [...RGB, ...channels.filter((name) => name === ALPHA)] : channels;
  const sources = names.map((name) => channelOf(shown, name));
  if (sources.some(({ subsampling: [x, y] }) => x * y > 1)) {
    throw new UserError(
      'invalid',
      `A perceptual threshold needs the whole picture, not the subsampled channel ${names.join()}.`,
    );
  }
  return { ...shown, planes: [await interleave(compute, sources, names)] };
}

export async function mapChanges(compute: Compute, scope: Scope, tolerance: Tolerance): Promise<Plane> {
  const { channels, mask } = scope;
  const map = bytePlane(compute, scope.reference);
  let clear = true;
  for (const [index, reference] of scope.reference.planes.entries()) {
    const wanted = reference.channels.reduce((bits, name, bit) => bits | (Number(channels.includes(name)) << bit), 0);
    if (wanted === 0) continue;
    const actual = scope.actual.planes[index] as Plane;
    await compute.run('markChanges', {
      actual,
      reference,
      wanted,
      subsampling: reference.subsampling,
      clear,
      mask,
      map,
    });
    clear = false;
  }
  if (tolerance.perceptual === undefined) return map;
  const reference = await asSeen(compute, scope.reference, channels);
  // Unnamed channels have taken the reference's names, and take their meaning too.
  const { meaning } = scope.actual.meaning.model === 'data' ? scope.reference : scope.actual;
  const actual = await asSeen(compute, { ...scope.actual, meaning }, channels);
  await compute.run('perceive', {
    actual: actual.planes[0] as Plane,
    reference: reference.planes[0] as Plane,
    range: nominalRangeOf(reference),
    threshold: tolerance.perceptual,
    antialiasing: !tolerance.countAntialiasing,
    map,
  });
  return map;
}

export type Changes = Pick<Verdict, 'pixels' | 'regions' | 'regionCount'>;

export const noChanges = (compared: number): Changes => ({
  pixels: { compared, changed: 0, antialiased: 0, imperceptible: 0 },
  regions: [],
  regionCount: 0,
});

export async function countChanges(compute: Compute, map: Plane, compared: number): Promise<Changes> {
  const job = {
    map,
    counts: figuresPlane(compute, 5),
    regions: figuresPlane(compute, REGION_COLUMNS.length, LISTED_REGIONS),
  };
  await compute.run('findRegions', job);
  const [counts, rows] = await Promise.all([readPlane(compute, job.counts), readPlane(compute, job.regions)]);
  const [, changed = 0, antialiased = 0, imperceptible = 0, regionCount = 0] = counts;
  const regions = Array.from({ length: Math.min(regionCount, LISTED_REGIONS) }, (_, row) => {
    const fields = REGION_COLUMNS.map((column, place) => [column, rows[row * REGION_COLUMNS.length + place]]);
    return Object.fromEntries(fields) as Region;
  });
  return { pixels: { compared, changed, antialiased, imperceptible }, regions, regionCount };
}
