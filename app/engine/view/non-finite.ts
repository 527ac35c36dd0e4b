// Keeps NaN and infinities in sight: those of channels that give no colour, and those too small to see.
// It reads only the samples that the frame is drawn from. A NaN survives their reduction, so none is missed.
import type { Display } from '../../model/display.ts';
import { type Pair, type Point, perAxis, sameSize } from '../../model/geometry.ts';
import { ALPHA, channelNames, hasChannel, type ImageInfo, sampleTypeOf } from '../../model/image.ts';
import type { Speck } from '../../model/queries.ts';
import { isFloat } from '../../model/samples.ts';
import type { Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import type { RenderLayer } from '../../runtime/jobs.ts';
import { findNonFinite, type NonFinite } from '../../runtime/non-finite.ts';
import { combine, onlyChannel } from '../../runtime/planes.ts';
import type { Cells } from './cells.ts';

/** One plane's samples for a frame. */
export interface Sampled {
  plane: Plane;
  cells: Pair<Cells>;
  subsampling: Pair;
}

/** Of an image with more, only the channels on show are watched. */
const MOST_WATCHED = 8;
/** In screen pixels: what is smaller is easily missed. */
const LEAST_SEEN = 12;
const MOST_SPECKS = 48;
/** It leaves nothing of a finite sample, and NaN and infinities as they are. */
const VANISHING_GAIN = 1e-300;

/** The channels whose NaN and infinities a frame marks. */
export function watchedChannels(image: ImageInfo, display: Display, shown: readonly string[]): readonly string[] {
  if (!display.flagNonFinite || !isFloat(sampleTypeOf(image))) return [];
  if (display.channel !== undefined && hasChannel(image, display.channel)) return shown;
  const all = channelNames(image);
  return all.length <= MOST_WATCHED ? all : all.filter((name) => name === ALPHA || shown.includes(name));
}

/** The layer, with the NaN and infinities of others that give no colour. */
export async function withNonFiniteOf(
  compute: Compute,
  layer: RenderLayer,
  hidden: RenderLayer[],
): Promise<RenderLayer> {
  let { source } = layer;
  for (const other of hidden.filter((each) => sameSize(each.source, source))) {
    const sum = onlyChannel(compute.plane({ ...source, channels: ['sum'], type: 'f64' }));
    await combine(compute, [source, other.source], sum, { gains: [1, VANISHING_GAIN] });
    source = sum;
  }
  return { ...layer, source };
}

/** One of each square of a grid. The grid grows until few enough are left to keep the picture in view. */
function thinned(found: NonFinite[], side: number): NonFinite[] {
  const squareOf = ({ x, y }: Point): number => Math.floor(y / side) * 2 ** 16 + Math.floor(x / side);
  const kept = [...new Map(found.map((each) => [squareOf(each), each])).values()];
  return kept.length > MOST_SPECKS ? thinned(kept, 2 * side) : kept;
}

/** Those that lie neither in nor beside an area large enough to see. */
function loneOnes(found: NonFinite[], block: Pair): NonFinite[] {
  const keyOf = ({ x, y }: Point, right = 0, down = 0): number =>
    (Math.floor(y / block[1]) + down) * 2 ** 16 + Math.floor(x / block[0]) + right;
  const isDense = ({ count }: NonFinite): boolean => 2 * count >= block[0] * block[1];
  const dense = new Set(found.filter(isDense).map((each) => keyOf(each)));
  const around = [-1, 0, 1];
  const touchesDense = (at: Point): boolean =>
    around.some((down) => around.some((right) => dense.has(keyOf(at, right, down))));
  return found.filter((each) => !isDense(each) && !touchesDense(each));
}

/** Whether any watched sample is not finite, and those that need pointing at. `scale` is in screen pixels to a pixel. */
export async function specksIn(
  compute: Compute,
  { plane, cells, subsampling }: Sampled,
  watched: readonly string[],
  scale: Pair,
): Promise<{ any: boolean; specks: Speck[] }> {
  const block = perAxis((axis) => Math.ceil(LEAST_SEEN / Math.max(scale[axis] * subsampling[axis], 1)));
  const found = await findNonFinite(compute, plane, watched, block);
  const inPicture = (cell: number, axis: 0 | 1): number =>
    (cells[axis].start + (cell + 0.5) * cells[axis].size) * subsampling[axis];
  const specks = thinned(loneOnes(found, block), Math.max(...block));
  return {
    any: found.length > 0,
    specks: specks.map(({ x, y, isNan }) => ({ x: inPicture(x, 0), y: inPicture(y, 1), isNan })),
  };
}
