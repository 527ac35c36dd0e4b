import { type ImageInfo, planesAreFullSize } from '../../app/model/image.ts';
import { type Recipe, type Step, withoutLastStep } from '../../app/model/recipe.ts';
import { planResize } from '../../app/model/resize-plan.ts';
import { query } from '../host/bridge.ts';
import { useSession } from '../state/session.ts';
import type { Stage } from '../state/stages.ts';
import { type Placement, placementAfter, placementOf } from '../state/view/placement.ts';

const MAX_KEPT = 256;
const described = new Map<string, ImageInfo>();

async function describe(recipe: Recipe, signal?: AbortSignal): Promise<ImageInfo> {
  const key = JSON.stringify([recipe, useSession.getState().revision]);
  const image = described.get(key) ?? (await query('describe', { recipe, measured: true }, { signal }));
  described.delete(key);
  described.set(key, image);
  if (described.size > MAX_KEPT) described.delete(described.keys().next().value as string);
  return image;
}

export async function stageOf(recipe: Recipe, signal?: AbortSignal): Promise<Stage> {
  const { source, steps } = recipe;
  const images = await Promise.all(
    Array.from({ length: steps.length + 1 }, (_, count) => describe({ source, steps: steps.slice(0, count) }, signal)),
  );
  return { recipe, image: images.at(-1) as ImageInfo, placement: placementOf(steps, images) };
}

/** Steps with sliders, whose result has the size of the plane that they take. */
const KEEPING_SIZE: Step['op'][] = ['mask', 'distance', 'voronoi', 'texture'];

/** Where the size after the last step is known here, a drag of its sliders is spared a round trip before each frame. */
export async function placementFor(recipe: Recipe, signal: AbortSignal): Promise<Placement> {
  const last = recipe.steps.at(-1);
  if (last && (last.op === 'resize' || KEEPING_SIZE.includes(last.op))) {
    const { image, placement } = await stageOf(withoutLastStep(recipe), signal);
    if (last.op === 'resize') return placementAfter(placement, last, planResize(image, last));
    if (planesAreFullSize(image)) return placement;
  }
  return (await stageOf(recipe, signal)).placement;
}
