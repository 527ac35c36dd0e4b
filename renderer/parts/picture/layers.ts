// Fetches what a pane draws: its own frame, and its overlay's.

import type { ChannelSamples, Counted, Frame, Priority } from '../../../app/model/queries.ts';
import { query } from '../../host/bridge.ts';
import type { Picture } from '../../state/recipes.ts';
import type { Stage } from '../../state/stages.ts';
import { type Framing, Projection } from '../../state/view/projection.ts';
import { knownStage, stageOf } from '../stages.ts';

export interface Layer {
  stage: Stage;
  frame: Frame;
  /** The one that the frame was made for. The view may have moved on since. */
  projection: Projection;
  /** The visible samples, once pixels are large enough to write on. */
  samples?: ChannelSamples[] | undefined;
}

export interface LayersRequest extends Picture {
  framing: Framing;
  numbers: boolean;
  counted?: Counted | undefined;
  priority?: Priority;
}

/** In CSS pixels. */
const LEAST_NUMBERED_SCALE = 20;

async function fetchLayer(
  { recipe, display, framing, numbers, counted, priority }: LayersRequest,
  signal: AbortSignal,
): Promise<Layer> {
  // In a drag nothing is awaited here, so the query leaves before the page renders.
  const { placement } = knownStage(recipe) ?? (await stageOf(recipe));
  const options = { signal, priority };
  const projection = new Projection(placement, framing);
  const region = numbers && projection.scale >= LEAST_NUMBERED_SCALE * devicePixelRatio && projection.visible;

  const [frame, samples] = await Promise.all([
    query('render', { recipe, display, viewport: projection.viewport, counted }, options),
    region ? query('samples', { recipe, region, channel: display.channel }, options) : undefined,
  ]);
  const stage = { recipe, image: frame.image, placement };
  const alone = samples?.filter(({ name }) => name === display.channel);
  return { stage, frame, projection, samples: alone?.length ? alone : samples };
}

export async function fetchLayers(request: LayersRequest, signal: AbortSignal): Promise<[own: Layer, overlay?: Layer]> {
  const own = fetchLayer(request, signal);
  if (!request.overlay) return [await own];
  if (request.labels) {
    const over = { ...request, recipe: request.overlay, display: request.labels, numbers: false };
    return Promise.all([own, fetchLayer(over, signal)]);
  }
  let { display } = request;
  if (display.autoRange) {
    // Ranged each on its own, a darker image would look the same as the other.
    const [black, white] = (await own).frame.range;
    display = { ...display, black, white, exposure: 0 };
  }
  return Promise.all([own, fetchLayer({ ...request, recipe: request.overlay, display }, signal)]);
}
