import { UserError } from '../model/errors.ts';
import { FILTERS } from '../model/filters.ts';
import { extentOf, formatSize, type Pair, perAxis, type Rect, rectOf } from '../model/geometry.ts';
import type { ChannelNorms } from '../model/norms.ts';
import type { FilterRank } from '../model/queries.ts';
import { type ImageStep, step } from '../model/steps.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { pairUp } from '../steps/pairing.ts';
import { applyStep, applySteps } from '../steps/run.ts';
import { normsOf } from './norms.ts';

/** The middle of a large image ranks filters as well as the whole, and lets a slider do it live. */
const MOST_SIDE = 512;
/** Twice the reach of the widest filter, so that the border plays no part. */
const MARGIN = 32;

type Shifter = (shift: Pair) => ImageStep;

const SHIFTERS: [name: string, shifter: Shifter][] = [
  ...FILTERS.map((filter): [string, Shifter] => [filter, (shift) => step('resize', { shift, filter, extend: true })]),
  ['tex2D + 0.5', (shift) => step('texture', { shift, centre: true })],
  ['tex2D', (shift) => step('texture', { shift })],
];

function middleOf(image: Image): Rect {
  return rectOf(
    perAxis((axis) => {
      const extent = extentOf(image, axis);
      const start = Math.floor(Math.max(extent - MOST_SIDE, 0) / 24) * 12; // A multiple of every subsampling
      return [start, Math.min(start + MOST_SIDE, extent)];
    }),
  );
}

function interiorOf(image: Image, shift: Pair): Rect {
  return rectOf(
    perAxis((axis) => {
      const extent = extentOf(image, axis);
      const margin = Math.ceil(Math.abs(shift[axis])) + Math.min(MARGIN, Math.floor(extent / 4));
      if (2 * margin >= extent)
        throw new UserError('unsuitable-image', `The shift leaves nothing of ${formatSize(image)} pixels to compare.`);
      return [margin, extent - margin];
    }),
  );
}

function overall(name: string, channels: ChannelNorms[]): FilterRank {
  if (channels.some(({ mse }) => mse === null)) return { name, rmse: null, maxAbs: null };
  const squares = channels.reduce((sum, { mse, counted }) => sum + Number(mse) * counted, 0);
  const count = channels.reduce((sum, { counted }) => sum + counted, 0);
  return { name, rmse: Math.sqrt(squares / count), maxAbs: Math.max(...channels.map(({ maxAbs }) => Number(maxAbs))) };
}

/** Shifts there and back with each filter, and ranks what that loses. */
export async function rankFilters(compute: Compute, whole: Image, shift: Pair): Promise<FilterRank[]> {
  const image = await applyStep(compute, whole, step('crop', { rect: middleOf(whole) }));
  const roi = interiorOf(image, shift);
  const ranks: FilterRank[] = [];
  for (const [name, shifter] of SHIFTERS) {
    const back = await applySteps(compute, image, [shifter(shift), shifter([-shift[0], -shift[1]])]);
    ranks.push(overall(name, await normsOf(compute, await pairUp(compute, back, image), { roi })));
  }
  return ranks.sort((a, b) => (a.rmse ?? Number.MAX_VALUE) - (b.rmse ?? Number.MAX_VALUE));
}
