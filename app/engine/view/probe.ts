// Numbers for the window. They come from samples, never from the screen.
import { locateSample } from '../../formats/index.ts';
import {
  checkInside,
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
import { channelNames, type PlaneInfo } from '../../model/image.ts';
import type { ChannelSamples, Probe, Profile, Query } from '../../model/queries.ts';
import { type Recipe, withoutLastStep, withSteps } from '../../model/recipe.ts';
import { step as makeStep } from '../../model/steps.ts';
import type { AxisPlan } from '../../model/taps.ts';
import { planTexture } from '../../model/texture-plan.ts';
import { readPlane } from '../../runtime/planes.ts';
import type { Session } from '../session.ts';
import { exactCells, type Subject, sampleCells, subjectOf } from './subject.ts';

/** A line is read in pieces, so that a diagonal does not fetch the whole picture. */
const PROFILE_PIECE = 256;

const pixelAt = (at: Point): Rect => ({ ...at, width: 1, height: 1 });

/** The samples under the part of a region that lies in the picture. */
export async function samplesOf(session: Session, subject: Subject, region: Rect): Promise<ChannelSamples[]> {
  const inside = clipTo(region, subject.info);
  const channels: ChannelSamples[] = [];
  if (isEmpty(inside)) return channels;
  for (const [planeIndex, { channels: names, subsampling }] of subject.info.planes.entries()) {
    const rect = subsampledRect(inside, subsampling);
    const cells = perAxis((axis) => exactCells(spanOf(rect, axis)));
    const samples = await readPlane(await sampleCells(session, subject, planeIndex, cells));
    for (const [index, name] of names.entries()) {
      const values = new Float64Array(rect.width * rect.height).map(
        (_, i) => samples[i * names.length + index] as number,
      );
      channels.push({ name, subsampling, ...rect, values });
    }
  }
  return channels;
}

/** The file's name for each channel of the result that still holds the file's own samples, in their places. */
async function storedNames(session: Session, recipe: Recipe): Promise<Map<string, string>> {
  const unsplit = recipe.steps.at(-1)?.op === 'plane' ? withoutLastStep(recipe) : recipe;
  if (unsplit.steps.some(({ op }) => op !== 'assume' && op !== 'ycbcr')) return new Map();
  const [file, image] = [(await session.read(recipe.source)).image, await session.evaluate(unsplit)];
  const untouched = image.planes.every((plane, index) => plane.memory === file.planes[index]?.memory);
  return new Map(
    untouched ? channelNames(image).map((name, index) => [name, channelNames(file)[index] as string]) : [],
  );
}

function resamplingOf({ pending, info }: Subject, recipe: Recipe, at: Pair): Probe['resampling'] {
  const last = recipe.steps.at(-1);
  const axes: Pair<AxisPlan> | undefined =
    last?.op === 'texture' ? planTexture(info.planes[0] as PlaneInfo, last) : pending?.plan.planes[0];
  const written = axes?.every(
    ({ written: [start, end] }, axis) => at[axis as 0 | 1] >= start && at[axis as 0 | 1] < end,
  );
  if (!axes || !written) return undefined;
  return {
    position: perAxis((axis) => axes[axis].position(at[axis])),
    taps: perAxis((axis) => axes[axis].taps(at[axis])),
  };
}

async function nearestOf(session: Session, { info }: Subject, recipe: Recipe, at: Point): Promise<Point | undefined> {
  const last = recipe.steps.at(-1);
  if (last?.op !== 'distance') return undefined;
  const sites = makeStep('voronoi', { plane: last.plane, threshold: info.threshold?.value });
  if (last.allowEmpty && info.notes.length > 0) return undefined;
  const [x, y] = await samplesOf(
    session,
    await subjectOf(session, withSteps(withoutLastStep(recipe), sites)),
    pixelAt(at),
  );
  return { x: x?.values[0] as number, y: y?.values[0] as number };
}

export async function probe(session: Session, { recipe, at }: Query<'probe'>): Promise<Probe> {
  const subject = await subjectOf(session, recipe);
  const samples = await samplesOf(session, subject, pixelAt(at));
  if (samples.length === 0) return { channels: [] };
  const { file } = subject.info;
  const names = await storedNames(session, recipe);
  const channels: Probe['channels'] = [];
  for (const { name, x, y, values } of samples) {
    const storedName = names.get(name);
    const stored = file && storedName ? await locateSample(file, storedName, { x, y }) : undefined;
    channels.push({ name, x, y, value: values[0] as number, stored });
  }
  return {
    channels,
    resampling: resamplingOf(subject, recipe, [at.x, at.y]),
    nearest: await nearestOf(session, subject, recipe, at),
  };
}

/** The nearest samples along a line, one per pixel of its longer axis. */
export async function profile(session: Session, { recipe, from, to }: Query<'profile'>): Promise<Profile> {
  const subject = await subjectOf(session, recipe);
  for (const end of [from, to]) checkInside('The end of the line', pixelAt(end), subject.info);
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const last = Math.max(Math.abs(dx), Math.abs(dy));
  const shares = Array.from({ length: last + 1 }, (_, i) => (last ? i / last : 0));
  const points = shares.map((share): Pair => [Math.round(from.x + share * dx), Math.round(from.y + share * dy)]);
  const channels = channelNames(subject.info).map((name) => ({ name, values: [] as number[] }));
  for (let start = 0; start < points.length; start += PROFILE_PIECE) {
    session.signal?.throwIfAborted();
    const piece = points.slice(start, start + PROFILE_PIECE);
    const bounds = perAxis((axis) => {
      const along = piece.map((point) => point[axis]);
      return [Math.min(...along), Math.max(...along) + 1] as const;
    });
    for (const [index, { x, y, width, subsampling, values }] of (
      await samplesOf(session, subject, rectOf(bounds))
    ).entries()) {
      const valueAt = ([px, py]: Pair): number =>
        values[(Math.floor(py / subsampling[1]) - y) * width + Math.floor(px / subsampling[0]) - x] as number;
      channels[index]?.values.push(...piece.map(valueAt));
    }
  }
  return { distances: shares.map((share) => share * Math.hypot(dx, dy)), channels };
}
