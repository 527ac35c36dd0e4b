import type { Viewport } from '../../model/display.ts';
import {
  type Axis,
  clamp,
  extentOf,
  isEmpty,
  overlap,
  type Pair,
  perAxis,
  rectOf,
  type Span,
  spanOf,
  wholeOf,
} from '../../model/geometry.ts';
import { ALPHA, hasChannel, legalRangeOf, nominalRangeOf, type PlaneInfo } from '../../model/image.ts';
import { channelStoredAs, layersWithChannel } from '../../model/layers.ts';
import type { Note } from '../../model/notes.ts';
import type { Frame, Query, Speck } from '../../model/queries.ts';
import type { RenderLayer } from '../../runtime/jobs.ts';
import type { Evaluator } from '../evaluator.ts';
import type { Node } from '../graph.ts';
import { type Cells, exactCells, sampleCells } from './cells.ts';
import { shownInfo } from './describe.ts';
import { lookOf, PALETTE_SIZE, paletteOf } from './look.ts';
import type { RenderJob, Scene } from './looks/kind.ts';
import { kindLookOf } from './looks/kinds.ts';
import { type Sampled, specksIn, watchedChannels, withNonFiniteOf } from './non-finite.ts';

type Showing = Omit<Query<'render'>, 'recipe'>;

/** One axis of a viewport. */
interface Line {
  origin: number;
  scale: number;
}

const lineOf = (view: Viewport, axis: Axis): Line =>
  axis ? { origin: view.top, scale: view.scaleY } : { origin: view.left, scale: view.scaleX };

/** The screen pixels that show a span of the picture: by their centres, but when zoomed out by any part. */
function onScreen({ origin, scale }: Line, [start, end]: Span): Span {
  const [from, to] = [(start - origin) * scale, (end - origin) * scale];
  if (scale >= 1 || end === start) return [Math.ceil(from - 0.5), Math.ceil(to - 0.5)];
  return [Math.floor(from + 1e-6), Math.ceil(to - 1e-6)];
}

/** The cells of a plane that these screen pixels need, and which cell each one shows. */
function cellsFor(
  { origin, scale }: Line,
  [start, end]: Span,
  plane: PlaneInfo,
  axis: Axis,
): { cells: Cells; shown: Int32Array } {
  const planeAt = (screen: number): number => (origin + screen / scale) / plane.subsampling[axis];
  const size = 1 / (scale * plane.subsampling[axis]);
  const length = end - start;
  if (size > 1) {
    return { cells: { start: planeAt(start), size, count: length }, shown: Int32Array.from({ length }, (_, i) => i) };
  }
  const sampleAt = (i: number): number => clamp(Math.floor(planeAt(start + i + 0.5)), 0, extentOf(plane, axis) - 1);
  const first = sampleAt(0);
  return {
    cells: exactCells([first, sampleAt(length - 1) + 1]),
    shown: Int32Array.from({ length }, (_, i) => sampleAt(i) - first),
  };
}

async function layersOf(
  evaluator: Evaluator,
  node: Node,
  names: readonly string[],
  query: Showing,
  screen: Pair<Span>,
): Promise<{ layers: Map<string, RenderLayer>; planes: Sampled[] }> {
  const layers = new Map<string, RenderLayer>();
  const planes: Sampled[] = [];
  for (const [planeIndex, info] of node.info.planes.entries()) {
    if (!info.channels.some((name) => names.includes(name))) continue;
    const [x, y] = perAxis((axis) => cellsFor(lineOf(query.viewport, axis), screen[axis], info, axis));
    const plane = await sampleCells(evaluator, node, planeIndex, [x.cells, y.cells]);
    planes.push({ plane, cells: [x.cells, y.cells], subsampling: info.subsampling });
    const [columns, rows] = [evaluator.compute.table(x.shown), evaluator.compute.table(y.shown)];
    for (const [index, name] of info.channels.entries()) {
      const legal = query.display.flagIllegal ? legalRangeOf(node.info, name) : ([-Infinity, Infinity] as const);
      layers.set(name, { source: { ...plane, index }, columns, rows, legal });
    }
  }
  return { layers, planes };
}

const named = (layers: Map<string, RenderLayer>, names: readonly string[]): RenderLayer[] =>
  names.map((name) => layers.get(name) as RenderLayer);

export async function render(evaluator: Evaluator, query: Query<'render'>): Promise<Frame> {
  const began = performance.now();
  const { recipe, display } = query;
  const node = await evaluator.plan(recipe);
  // A channel may be asked for by the file's name for it, in whichever layer.
  const wanted = display.channel !== undefined && !hasChannel(node.info, display.channel) ? display.channel : '';
  const [layer] =
    wanted && recipe.source.layer === undefined ? layersWithChannel(node.info.file?.layers ?? [], wanted) : [];
  const channel = layer && channelStoredAs(layer, wanted);
  if (!channel) return renderNode(evaluator, node, query, began);
  const owner = await evaluator.plan({ ...recipe, source: { ...recipe.source, layer: layer.name } });
  return renderNode(evaluator, owner, { ...query, display: { ...display, channel } }, began);
}

export async function renderNode(
  evaluator: Evaluator,
  planned: Node,
  query: Showing,
  began = performance.now(),
): Promise<Frame> {
  const { compute } = evaluator;
  const { display, viewport } = query;
  const node = (await kindLookOf(planned.info).standIn?.(planned, display, evaluator)) ?? planned;
  const { info } = node;
  const image = shownInfo(evaluator, planned);
  const look = await lookOf(evaluator, node, display, query.counted);
  const { channels, matrix, range, colourMap, legend } = look;
  const screen = perAxis((axis) =>
    overlap(onScreen(lineOf(viewport, axis), [0, extentOf(info, axis)]), [0, extentOf(viewport, axis)]),
  );
  const rect = rectOf(screen);
  const notes: Note[] = [];
  const frame = (pixels: Uint8Array, specks: Speck[] = []): Frame => {
    return {
      image: notes.length > 0 ? { ...image, notes: [...image.notes, ...notes] } : image,
      rect,
      pixels,
      specks,
      range,
      colourMap,
      legend,
      backend: compute.status.backend,
      computeMs: performance.now() - began,
    };
  };
  if (isEmpty(rect)) return frame(new Uint8Array());

  const sample: Scene['sample'] = async (from, names) =>
    named((await layersOf(evaluator, from, names, query, screen)).layers, names);
  const whole = display.channel === undefined;
  const blends =
    whole && display.alpha && info.meaning.model !== 'data' && hasChannel(info, ALPHA) && !channels.includes(ALPHA);
  const watched = watchedChannels(info, display, channels);
  const sampled = await layersOf(evaluator, node, [...channels, ...watched, ...(blends ? [ALPHA] : [])], query, screen);
  const layers = named(sampled.layers, channels);
  const specks: Speck[] = [];
  for (const part of watched.length > 0 ? sampled.planes : []) {
    const found = await specksIn(compute, part, watched, [viewport.scaleX, viewport.scaleY]);
    specks.push(...found.specks);
    const hidden = part.plane.channels.filter((name) => watched.includes(name) && !channels.includes(name));
    if (found.any) layers[0] = await withNonFiniteOf(compute, layers[0] as RenderLayer, named(sampled.layers, hidden));
  }

  const [[left, right], [top, bottom]] = perAxis((axis): Span => {
    const [start, end] = overlap(
      onScreen(lineOf(viewport, axis), spanOf(info.written ?? wholeOf(info), axis)),
      screen[axis],
    );
    return [start - screen[axis][0], end - screen[axis][0]];
  });
  const target = compute.plane({ ...rect, channels: ['r', 'g', 'b', ALPHA], type: 'u8' });
  const job: RenderJob = {
    layers,
    alpha: blends ? sampled.layers.get(ALPHA) : undefined,
    opaque: nominalRangeOf(info)[1],
    premultiplied: info.meaning.alpha === 'premultiplied',
    matrix,
    palette: compute.table(paletteOf(colourMap ?? 'grey', display.gamma)),
    paletteSize: PALETTE_SIZE,
    flagNonFinite: display.flagNonFinite,
    contour: display.contour ?? false,
    isoSpacing: display.isoSpacing,
    written: [left, top, right, bottom],
    target,
  };
  const [{ stage, paint }, scene] = [kindLookOf(info), { ...look, viewport, rect, notes, sample }];
  const staged = (await stage?.(scene, job)) ?? job;
  await (paint ? paint(scene, staged) : compute.run('render', staged));
  return frame(await compute.download(target), specks);
}
