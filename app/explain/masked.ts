// Causes are fitted to rectangles. Under a mask they are then judged by the error that counts.

import type { Correction, Explanation } from '../model/corrections.ts';
import { clipTo, isEmpty, type Rect, type Size, sameSize } from '../model/geometry.ts';
import { type ImageStep, step } from '../model/steps.ts';
import type { Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { cropPlane, readPlane } from '../runtime/planes.ts';
import { type ImagePair, pairUp } from '../steps/pairing.ts';
import { corrected, mismatchOf } from './mismatch.ts';
import { gatherPlane, spread } from './sampling.ts';
import { withShare } from './trial.ts';

const GRID_SIDE = 96;
/** Keeps subsampled planes in step. */
const ALIGNMENT = 4;
const LEAST_REMOVED = 0.5;

/** About the largest rectangle that counts whole. */
async function clearRectOf(compute: Compute, mask: Plane): Promise<Rect> {
  const [columns, rows] = [spread(mask.width, GRID_SIDE), spread(mask.height, GRID_SIDE)];
  const counts = await readPlane(compute, await gatherPlane(compute, mask, [columns, rows]));
  const aligned = (place: number): number => Math.ceil(place / ALIGNMENT) * ALIGNMENT;
  // Per column, the first of the clear rows that reach down to this one.
  const tops = columns.map(() => 0);
  let best = { x: 0, y: 0, width: 0, height: 0 };
  for (const [row, bottom] of rows.entries()) {
    for (const column of columns.keys()) if (!counts[row * columns.length + column]) tops[column] = row + 1;
    for (const [first, left] of columns.entries()) {
      for (let last = first, top = 0; last < columns.length; last++) {
        top = Math.max(top, tops[last] as number);
        if (top > row) break;
        const [x, y] = [aligned(left), aligned(rows[top] as number)];
        const [width, height] = [(columns[last] as number) + 1 - x, bottom + 1 - y];
        if (width > 0 && width * height > best.width * best.height) best = { x, y, width, height };
      }
    }
  }
  return best;
}

/** A correction of a part as one of the whole: a last crop keeps its margins. */
function widened({ actual, reference }: Correction, part: Size, whole: Size): Correction {
  const widen = (each: ImageStep): ImageStep => {
    if (each.op !== 'crop') return each;
    const [width, height] = [each.rect.width + whole.width - part.width, each.rect.height + whole.height - part.height];
    return { ...each, rect: { ...each.rect, width, height } };
  };
  return { actual: actual.map(widen), reference: reference.map(widen) };
}

/** Undefined where the correction changes the pitch, and with it what the mask lies over. */
function errorAfter(outer: Compute, images: ImagePair, mask: Plane, steps: Correction): Promise<number | undefined> {
  return outer.scoped(async (compute) => {
    const { actual, reference } = await corrected(compute, images, steps);
    const last = steps.reference.at(-1);
    const kept = last?.op === 'crop' ? cropPlane(mask, clipTo(last.rect, mask)) : mask;
    if (!sameSize(reference, kept)) return undefined;
    const { squares, nonFinite } = await mismatchOf(compute, await pairUp(compute, actual, reference), kept);
    return nonFinite > 0 ? Number.MAX_VALUE : squares;
  });
}

/** Tries the whole images, and then, in case the part left out misled the fit, a part that counts. */
export async function explainUnderMask(
  compute: Compute,
  images: ImagePair,
  mask: Plane,
  explain: (images: ImagePair) => Promise<Explanation[]>,
): Promise<Explanation[]> {
  const before = (await errorAfter(compute, images, mask, { actual: [], reference: [] })) as number;
  async function confirmed(explanations: Explanation[]): Promise<Explanation[]> {
    const kept: Explanation[] = [];
    for (const explanation of explanations) {
      const after = await errorAfter(compute, images, mask, explanation.steps);
      if (after === undefined) kept.push(explanation);
      else if (1 - after / before >= LEAST_REMOVED) kept.push(withShare(explanation, 1 - after / before));
    }
    return kept;
  }

  const ofWhole = await confirmed(await explain(images));
  if (ofWhole.length > 0) return ofWhole;
  const rect = await clearRectOf(compute, mask);
  if (isEmpty(rect) || sameSize(rect, mask)) return [];
  const crop = [step('crop', { rect })];
  const ofPart = await explain(await corrected(compute, images, { actual: crop, reference: crop }));
  // These two speak of the part's own edges.
  const general = ofPart.filter(({ cause }) => cause !== 'pitch' && cause !== 'unwritten-edge');
  return confirmed(general.map((each) => ({ ...each, steps: widened(each.steps, rect, mask) })));
}
