// Numbers for the window. They come from samples, never from the screen.

import { listedChannels } from '../../model/channel-summary.ts';
import {
  type Axis,
  checkInside,
  clamp,
  clipTo,
  isEmpty,
  type Pair,
  type Point,
  perAxis,
  type Rect,
  rectOf,
  spanOf,
  subsampledRect,
} from '../../model/geometry.ts';
import { channelNames } from '../../model/image.ts';
import type { ChannelSamples, Probe, Profile, Query } from '../../model/queries.ts';
import { definitionOf, describeStep, type Recipe, withoutLastStep, withSteps } from '../../model/recipe.ts';
import { step as makeStep } from '../../model/steps.ts';
import type { AxisPlan } from '../../model/taps.ts';
import { readPlane } from '../../runtime/planes.ts';
import type { Evaluator } from '../evaluator.ts';
import type { Node } from '../graph.ts';
import { exactCells, sampleCells } from './cells.ts';

/** A line is read in pieces, so that a diagonal does not fetch the whole picture. */
const PROFILE_PIECE = 256;

const pixelAt = (at: Point): Rect => ({ ...at, width: 1, height: 1 });

/** The samples under the part of a region that lies in the picture. */
export async function samplesOf(
  evaluator: Evaluator,
  node: Node,
  region: Rect,
  channel?: string,
): Promise<ChannelSamples[]> {
  const listed = listedChannels(node.info, channel);
  const inside = clipTo(region, node.info);
  const channels: ChannelSamples[] = [];
  if (isEmpty(inside)) return channels;
  for (const [planeIndex, { channels: names, subsampling }] of node.info.planes.entries()) {
    if (!names.some((name) => listed.includes(name))) continue;
    const rect = subsampledRect(inside, subsampling);
    const cells = perAxis((axis) => exactCells(spanOf(rect, axis)));
    const samples = await readPlane(evaluator.compute, await sampleCells(evaluator, node, planeIndex, cells));
    for (const [index, name] of names.entries()) {
      if (!listed.includes(name)) continue;
      const values = new Float64Array(rect.width * rect.height).map(
        (_, i) => samples[i * names.length + index] as number,
      );
      channels.push({ name, subsampling, ...rect, values });
    }
  }
  return channels;
}

/** The file's name for each channel of the result that still holds the file's own samples, in their places. */
async function storedNames(evaluator: Evaluator, recipe: Recipe): Promise<Map<string, string>> {
  const { info: file } = await evaluator.plan({ source: recipe.source, steps: [] });
  let names = new Map(channelNames(file).map((name) => [name, name]));
  let image = file;
  for (const step of recipe.steps) {
    const kept = definitionOf(step).keptChannels?.(step, image);
    if (!kept) return new Map();
    const before = names;
    names = new Map(kept.map(([name, was]) => [name, before.get(was) as string]));
    image = describeStep(step, image);
  }
  return names;
}

function resamplingOf({ from }: Node, at: Pair): Probe['resampling'] {
  const [axes] = ('step' in from && definitionOf(from.step).axes?.(from.step, from.inputs[0].info)) || [];
  const isWritten = ({ written: [start, end] }: AxisPlan, axis: number): boolean =>
    at[axis as Axis] >= start && at[axis as Axis] < end;
  if (!axes?.every(isWritten)) return undefined;
  return {
    position: perAxis((axis) => axes[axis].position(at[axis])),
    taps: perAxis((axis) => axes[axis].taps(at[axis])),
  };
}

/** In a shifted field, the edge has moved with it. */
async function nearestOf(evaluator: Evaluator, { info }: Node, recipe: Recipe, at: Point): Promise<Point | undefined> {
  const last = recipe.steps.at(-1);
  if (last?.op !== 'distance' || last.size || info.notes.some(({ code }) => code === 'empty-side')) return undefined;
  const sites = makeStep('voronoi', { plane: last.plane, threshold: info.threshold?.value });
  const [dx, dy] = last.shift;
  const unshifted = {
    x: clamp(Math.round(at.x - dx), 0, info.width - 1),
    y: clamp(Math.round(at.y - dy), 0, info.height - 1),
  };
  const node = await evaluator.plan(withSteps(withoutLastStep(recipe), sites));
  const [x, y] = await samplesOf(evaluator, node, pixelAt(unshifted));
  return { x: (x?.values[0] as number) + dx, y: (y?.values[0] as number) + dy };
}

export async function probe(evaluator: Evaluator, { recipe, at, channel }: Query<'probe'>): Promise<Probe> {
  const node = await evaluator.plan(recipe);
  const samples = await samplesOf(evaluator, node, pixelAt(at), channel);
  if (samples.length === 0) return { channels: [] };
  const { file } = node.info;
  const names = await storedNames(evaluator, recipe);
  const channels: Probe['channels'] = [];
  for (const { name, x, y, values } of samples) {
    const storedName = names.get(name);
    const stored = file && storedName ? await evaluator.sources.locateSample(file, storedName, { x, y }) : undefined;
    channels.push({ name, x, y, value: values[0] as number, stored });
  }
  return {
    channels,
    resampling: resamplingOf(node, [at.x, at.y]),
    nearest: await nearestOf(evaluator, node, recipe, at),
  };
}

/** The nearest samples along a line, one per pixel of its longer axis. */
export async function profile(evaluator: Evaluator, { recipe, from, to, channel }: Query<'profile'>): Promise<Profile> {
  const node = await evaluator.plan(recipe);
  for (const end of [from, to]) checkInside('The end of the line', pixelAt(end), node.info);
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const last = Math.max(Math.abs(dx), Math.abs(dy));
  const shares = Array.from({ length: last + 1 }, (_, i) => (last ? i / last : 0));
  const points = shares.map((share): Pair => [Math.round(from.x + share * dx), Math.round(from.y + share * dy)]);
  const channels = listedChannels(node.info, channel).map((name) => ({ name, values: [] as number[] }));
  for (let start = 0; start < points.length; start += PROFILE_PIECE) {
    evaluator.compute.context.signal?.throwIfAborted();
    const piece = points.slice(start, start + PROFILE_PIECE);
    const bounds = perAxis((axis) => {
      const along = piece.map((point) => point[axis]);
      return [Math.min(...along), Math.max(...along) + 1] as const;
    });
    for (const [index, { x, y, width, subsampling, values }] of (
      await samplesOf(evaluator, node, rectOf(bounds), channel)
    ).entries()) {
      const valueAt = ([px, py]: Pair): number =>
        values[(Math.floor(py / subsampling[1]) - y) * width + Math.floor(px / subsampling[0]) - x] as number;
      channels[index]?.values.push(...piece.map(valueAt));
    }
  }
  return { distances: shares.map((share) => share * Math.hypot(dx, dy)), channels };
}
