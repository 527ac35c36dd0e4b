// What a person would see of a difference. docs/checks.md gives the rule.

import type { Tolerance } from '../model/checks/tolerance.ts';
import type { Shift } from '../model/checks/verdict.ts';
import { UserError } from '../model/errors.ts';
import { ALPHA, channelOf, depthOf, nominalRangeOf, RGB, sampleTypeOf } from '../model/image.ts';
import { isMeasure, type Meaning } from '../model/meaning.ts';
import { isFloat } from '../model/samples.ts';
import { step } from '../model/steps.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { figuresPlane, interleave, readPlane } from '../runtime/planes.ts';
import type { ImagePair } from '../steps/pairing.ts';
import { applySteps } from '../steps/run.ts';
import { LISTED_REGIONS, REGION_COLUMNS, regionOf, type Scope } from './changes.ts';

/** A little over 5 grey levels of 255, which is about the least step that shows between two flat areas. */
const VISIBLE_SHIFT = 0.02;
const SIZEABLE_PIXELS = 256;
/** In a picture too small for a sizeable area, half of it will do, down to this. */
const FEWEST_PIXELS = 32;

/** Whether samples are ready for a display, or are linear light. */
export type Reading = 'encoded' | 'linear';

const readingOf = ({ transfer }: Meaning): Reading => (transfer === 'linear' || transfer === 1 ? 'linear' : 'encoded');

/** The ways in which a pair must pass. There are two where nothing settles which is meant. */
export function readingsOf({ actual, reference }: ImagePair): Reading[] {
  for (const origins of [['user'], ['file', 'name']]) {
    const stated = [actual.meaning, reference.meaning].filter((each) => origins.includes(each.origins.transfer ?? ''));
    if (stated.length > 0) return [...new Set(stated.map(readingOf))].sort();
  }
  const { meaning } = reference;
  const mayBeLight = depthOf(reference) === undefined && meaning.model !== 'ycbcr' && !isMeasure(meaning);
  return mayBeLight ? ['encoded', 'linear'] : ['encoded'];
}

/** The compared channels as one plane of grey or RGB, with alpha last. */
async function asSeen(compute: Compute, image: Image, channels: string[], reading: Reading): Promise<Image> {
  const inColour = channels.filter((name) => name !== ALPHA).length > 1;
  const unsuitable = (need: string): UserError =>
    new UserError('unsuitable-image', `A perceptual threshold needs ${need} ${channels.join(', ')}.`);
  if (inColour && image.meaning.model === 'data') throw unsuitable('colour or grey, but the channels are');
  const decodes = inColour && image.meaning.model === 'ycbcr';
  const shown = await applySteps(compute, image, decodes ? [step('rgb', { depth: 'float' })] : []);
  const names = inColour ? [...RGB, ...channels.filter((name) => name === ALPHA)] : channels;
  const sources = names.map((name) => channelOf(shown, name));
  if (sources.some(({ subsampling: [x, y] }) => x * y > 1)) {
    throw unsuitable('the whole picture, not the subsampled channel');
  }
  const stored = { ...shown, planes: [await interleave(compute, sources, names)] };
  if (reading === 'encoded') return stored;
  // Floats are not clipped, so the curve goes on above white.
  return applySteps(compute, stored, [
    ...(isFloat(sampleTypeOf(stored)) ? [] : [step('convert', { type: 'f32' })]),
    step('transfer', { curve: 'srgb', direction: 'encode' }),
  ]);
}

export interface Perceived {
  shifts: Shift[];
  /** Of the images as they were seen, which say what that rested on. */
  notes: Image['notes'];
}

/** Excuses in `map` the changes that nobody would see, except where a sizeable area of them goes one way. */
export function perceive(
  outer: Compute,
  scope: Scope,
  map: Plane,
  { perceptual: threshold = 0, countAntialiasing }: Tolerance,
  reading: Reading,
): Promise<Perceived> {
  return outer.scoped(async (compute) => {
    const reference = await asSeen(compute, scope.reference, scope.channels, reading);
    // Unnamed channels have taken the reference's names, and take their meaning too.
    const { meaning } = scope.actual.meaning.model === 'data' ? scope.reference : scope.actual;
    const actual = await asSeen(compute, { ...scope.actual, meaning }, scope.channels, reading);
    const seen = {
      actual: actual.planes[0] as Plane,
      reference: reference.planes[0] as Plane,
      range: nominalRangeOf(reference),
      premultiplied: [actual, reference].some((image) => image.meaning.alpha === 'premultiplied'),
      map,
    };
    await compute.run('perceive', { ...seen, threshold, antialiasing: !countAntialiasing });

    const columns = REGION_COLUMNS + 4;
    const found = { count: figuresPlane(compute, 1), areas: figuresPlane(compute, columns, LISTED_REGIONS) };
    const leastPixels = Math.min(SIZEABLE_PIXELS, Math.max(Math.ceil(scope.compared / 2), FEWEST_PIXELS));
    await compute.run('findShifts', { ...seen, ...found, visible: VISIBLE_SHIFT, leastPixels, mask: scope.mask });
    const [[count = 0], rows] = await Promise.all([readPlane(compute, found.count), readPlane(compute, found.areas)]);
    const shifts = Array.from({ length: Math.min(count, LISTED_REGIONS) }, (_, row): Shift => {
      const figures = [...rows.subarray(row * columns, (row + 1) * columns)];
      const [r = 0, g = 0, b = 0, a = 0] = figures.slice(REGION_COLUMNS).map((move) => 255 * move);
      return { ...regionOf(figures), levels: { r, g, b, a } };
    });
    return { shifts, notes: [...actual.notes, ...reference.notes] };
  });
}
