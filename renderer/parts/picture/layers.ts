// Fetches what a pane draws: its own frame, and its overlay's.

import type { Display } from '../../../app/model/display.ts';
import type { ChannelSamples, Frame } from '../../../app/model/queries.ts';
import type { Recipe } from '../../../app/model/recipe.ts';
import { query } from '../../host/bridge.ts';
import type { Stage } from '../../state/stages.ts';
import { type Framing, Projection } from '../../state/view/projection.ts';
import { placementFor } from '../stages.ts';

export interface Layer {
  stage: Stage;
  frame: Frame;
  /** The one that the frame was made for. The view may have moved on since. */
  projection: Projection;
  /** The visible samples, once pixels are large enough to write on. */
  samples?: ChannelSamples[] | undefined;
}

export interface LayersRequest {
  recipe: Recipe;
  overlay?: Recipe | undefined;
  display: Display;
  framing: Framing;
  numbers: boolean;
}

/** In CSS pixels. */
const LEAST_NUMBERED_SCALE = 20;

async function fetchLayer({ recipe, display, framing, numbers }: LayersRequest, signal: AbortSignal): Promise<Layer> {
  const placement = await placementFor(recipe, signal);
  const projection = new Projection(placement, framing);
  const region = numbers && projection.scale >= LEAST_NUMBERED_SCALE * devicePixelRatio && projection.visible;

  const [frame, samples] = await Promise.all([
    query('render', { recipe, display, viewport: projection.viewport }, { signal }),
    region ? query('samples', { recipe, region }, { signal }) : undefined,
  ]);
  const stage = { recipe, image: frame.image, placement };
  const alone = samples?.filter(({ name }) => name === display.channel);
  return { stage, frame, projection, samples: alone?.length ? alone : samples };
}

export async function fetchLayers(request: LayersRequest, signal: AbortSignal): Promise<[own: Layer, overlay?: Layer]> {
  const own = fetchLayer(request, signal);
  if (!request.overlay) return [await own];
  let { display } = request;
  if (display.autoRange) {
    // Ranged each on its own, a darker image would look the same as the other.
    const [black, white] = (await own).frame.range;
    display = { ...display, black, white, exposure: 0 };
  }
  return Promise.all([own, fetchLayer({ ...request, recipe: request.overlay, display }, signal)]);
}
