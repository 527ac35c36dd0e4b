// A mosaic shows in colour. Levels and a balance that nothing states are estimated, for the screen alone.

import { LRUCache } from 'lru-cache';
import { extentOf, perAxis } from '../../../model/geometry.ts';
import { depthOf, nominalRangeOf } from '../../../model/image.ts';
import type { Pattern } from '../../../model/meaning.ts';
import { FILTER_PLANES, patternOf, siteOf } from '../../../model/mosaic.ts';
import { PLAIN_DEMOSAIC } from '../../../model/steps/demosaic.ts';
import type { OptionsOf } from '../../../model/steps.ts';
import type { Image } from '../../../runtime/addon.ts';
import type { Compute } from '../../../runtime/compute.ts';
import { readPlane } from '../../../runtime/planes.ts';
import { everyNth } from '../../../steps/demosaic.ts';
import { stepNode } from '../../graph.ts';
import type { KindLook } from './kind.ts';

type Estimate = Pick<OptionsOf<'assume'>, 'blackLevel' | 'whiteLevel' | 'balance'>;

const SAMPLED_SIDE = 64;
/** Unbalanced sensors see far more green than red or blue. A picture that does not has been balanced already. */
const LEAST_CAST = 1.15;
const MOST_GAIN = 4;

const estimates = new LRUCache<string, Estimate>({ max: 64 });

async function estimate(compute: Compute, image: Image): Promise<Estimate> {
  const { meaning } = image;
  const stride = perAxis((axis) => 2 * Math.ceil(extentOf(image, axis) / 2 / SAMPLED_SIDE));
  const filters: number[][] = [];
  for (const filter of FILTER_PLANES) {
    const plane = await everyNth(compute, image, siteOf(patternOf(meaning) as Pattern, filter), stride);
    filters.push([...(await readPlane(compute, plane))].filter(Number.isFinite));
  }
  const all = Float64Array.from(filters.flat()).sort();
  const [dark = 0, brightest = 0] = [all[Math.floor(all.length / 500)], all.at(-1)];
  // Words of 16 bits often hold codes of fewer, and most sensors put black at a sixteenth of their range.
  const bits = depthOf(image) === 16 ? [10, 12, 14].find((each) => brightest < 2 ** each) : undefined;
  const white = meaning.whiteLevel ?? (bits ? 2 ** bits - 1 : nominalRangeOf(image)[1]);
  const pedestal = Math.round(white / 16);
  const black = meaning.blackLevel ?? (dark >= 0.8 * pedestal && (depthOf(image) ?? 0) > 8 ? pedestal : 0);
  if (!(white > black)) return {};
  const [red = 0, gr = 0, gb = 0, blue = 0] = filters.map(
    (samples) => samples.reduce((sum, sample) => sum + sample, 0) / samples.length - black,
  );
  const gains = perAxis((axis) => Math.min((gr + gb) / 2 / (axis ? blue : red), MOST_GAIN));
  const balance = meaning.balance ?? (gains.every((gain) => gain >= LEAST_CAST) ? gains : undefined);
  return { blackLevel: black, whiteLevel: white, balance };
}

export const mosaicLook: KindLook = {
  async standIn(node, { channel }, { compute, puller }) {
    if (channel !== undefined || Math.min(node.info.width, node.info.height) < 2) return undefined;
    const found = estimates.get(node.key) ?? (await estimate(compute, await puller.pull(compute, node)));
    if (node.key) estimates.set(node.key, found);
    return stepNode(PLAIN_DEMOSAIC, [stepNode({ op: 'assume', ...found }, [node])]);
  },
};
