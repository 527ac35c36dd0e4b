// The one measure of error that all causes are ranked by.

import { imageNode, type Node, Puller, stepNode } from '../engine/graph.ts';
import type { Correction } from '../model/corrections.ts';
import { type Point, sameSize, wholeOf } from '../model/geometry.ts';
import { NORMS_COLUMNS } from '../model/norms.ts';
import { definitionOf } from '../model/recipe.ts';
import { inWholeSamples } from '../model/steps/definition.ts';
import type { ImageStep } from '../model/steps.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import { type Compute, together } from '../runtime/compute.ts';
import { figuresPlane, readPlane } from '../runtime/planes.ts';
import { maskFor } from '../steps/masks.ts';
import { type ImagePair, pairUp } from '../steps/pairing.ts';
import { applySteps } from '../steps/run.ts';

/** Each sum, and the column of the norms kernel that it adds up. Pairs with NaN or Inf are only counted. */
const COLUMNS = {
  squares: 'errorSquares',
  magnitudes: 'errorSum',
  nonFinite: 'nonFinite',
  differing: 'differing',
  samples: 'counted',
} as const;
const SUMS = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];

/** Sums over every sample of every channel. */
export interface Mismatch extends Record<keyof typeof COLUMNS, number> {
  /** The pixel with the greatest error, if any differs. */
  worst?: Point;
}

const noMismatch = (): Mismatch => ({ squares: 0, magnitudes: 0, nonFinite: 0, differing: 0, samples: 0 });

/** Takes a pair from `pairUp`. */
export async function mismatchOf(compute: Compute, { actual, reference }: ImagePair, mask?: Plane): Promise<Mismatch> {
  const sums = noMismatch();
  let greatest = -1;
  for (const [index, plane] of reference.planes.entries()) {
    const totals = figuresPlane(compute, NORMS_COLUMNS.length, plane.channels.length);
    await compute.run('norms', {
      actual: actual.planes[index] as Plane,
      reference: plane,
      mask: mask && (await maskFor(compute, mask, plane)),
      totals,
    });
    const values = await readPlane(compute, totals);
    for (const row of plane.channels.keys()) {
      const total = (name: (typeof NORMS_COLUMNS)[number]): number =>
        values[row * NORMS_COLUMNS.length + NORMS_COLUMNS.indexOf(name)] as number;
      for (const key of SUMS) sums[key] += total(COLUMNS[key]);
      if (total('differing') === 0 || total('errorMax') <= greatest) continue;
      greatest = total('errorMax');
      const [across, down] = plane.subsampling;
      const place = total('worstIndex');
      sums.worst = { x: (place % plane.width) * across, y: Math.floor(place / plane.width) * down };
    }
  }
  return sums;
}

export async function corrected(compute: Compute, images: ImagePair, steps: Correction): Promise<ImagePair> {
  const [actual, reference] = [
    await applySteps(compute, images.actual, steps.actual),
    await applySteps(compute, images.reference, steps.reference),
  ];
  return { actual, reference };
}

const BAND_PIXELS = 2 ** 21;

/** The node of an image after some steps, and whether each can make a part of its result from a part of its input. */
function planned(image: Image, steps: readonly ImageStep[]): { node: Node; inParts: boolean } {
  let [node, inParts] = [imageNode('', image), true];
  for (const step of steps) {
    const next = stepNode(step, [node]);
    inParts &&= definitionOf(step).needs(step, wholeOf(next.info), [node.info]) !== undefined;
    node = next;
  }
  return { node, inParts };
}

/** What a correction leaves. It is applied in bands where it can be, and freed at once, to bound memory. */
export async function mismatchAfter(outer: Compute, images: ImagePair, steps: Correction): Promise<Mismatch> {
  const [actual, reference] = [planned(images.actual, steps.actual), planned(images.reference, steps.reference)];
  const infos = [actual.node.info, reference.node.info] as const;
  const { width, height } = infos[1];
  const banded = actual.inParts && reference.inParts && sameSize(...infos);
  const rows = banded
    ? inWholeSamples({ x: 0, y: 0, width, height: Math.ceil(BAND_PIXELS / width) }, infos).height
    : height;
  const puller = new Puller();
  const sums = noMismatch();
  for (let y = 0; y < height; y += rows) {
    const band = banded ? { x: 0, y, width, height: Math.min(rows, height - y) } : undefined;
    const part = await outer.scoped(async (compute) => {
      const pair = await together([
        puller.pull(compute, actual.node, band),
        puller.pull(compute, reference.node, band),
      ]);
      return mismatchOf(compute, await pairUp(compute, ...pair));
    });
    for (const key of SUMS) sums[key] += part[key];
  }
  return sums;
}
