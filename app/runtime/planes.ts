// Views of planes, and the sample-by-sample work that every step shares.
import { isEmpty, type Rect, subsampledRect } from '../model/geometry.ts';
import { channelOf, type ImageInfo, rowBytes } from '../model/image.ts';
import { MAX_SIDE } from '../model/limits.ts';
import {
  bytesPerSample,
  type Interval,
  nominalRange,
  SAMPLE_ARRAYS,
  type Samples,
  type SampleType,
} from '../model/samples.ts';
import type { Channel, Image, Memory, Plane } from './addon.ts';
import { type Compute, together } from './compute.ts';
import type { Jobs } from './jobs.ts';

export const channelsOf = (plane: Plane): Channel[] => plane.channels.map((_, index) => ({ ...plane, index }));
export const nameOf = (channel: Channel): string => channel.channels[channel.index] as string;
export const onlyChannel = (plane: Plane): Channel => ({ ...plane, index: 0 });

/** A part of a plane, in its own coordinates. Nothing is copied. */
export function cropPlane<P extends Plane>(plane: P, { x, y, width, height }: Rect): P {
  if (width === plane.width && height === plane.height) return plane;
  return { ...plane, width, height, offset: plane.offset + y * plane.pitch + rowBytes({ ...plane, width: x }) };
}

/** The samples of a plane that lie under a rectangle of the picture. */
export const cropUnder = <P extends Plane>(plane: P, rect: Rect): P =>
  cropPlane(plane, subsampledRect(rect, plane.subsampling));

/** All the samples of same-shaped planes, in as few channels as possible: one, if a row is not then too long. */
export function flattened(plane: Plane): Channel[] {
  const width = plane.width * plane.channels.length;
  return width <= MAX_SIDE ? [{ ...plane, width, channels: ['all'], index: 0 }] : channelsOf(plane);
}

type Combination = Partial<Omit<Jobs['combine'], 'sources' | 'target'>>;

/** By default, copies one source; integer targets round and saturate. */
export function combine(compute: Compute, sources: Channel[], target: Channel, how: Combination = {}): Promise<void> {
  const defaults = { gains: sources.map(() => 1), offset: 0, limits: nominalRange(target.type) };
  return compute.run('combine', { combination: 'sum', ...defaults, ...how, sources, target });
}

/** `combine` for every channel of planes that have the target's shape. */
export async function combinePlanes(
  compute: Compute,
  sources: Plane[],
  target: Plane,
  how?: Combination,
): Promise<void> {
  for (const [index, channel] of flattened(target).entries()) {
    await combine(
      compute,
      sources.map((source) => flattened(source)[index] as Channel),
      channel,
      how,
    );
  }
}

/** Sets each channel to the value for its name. */
export async function fill(compute: Compute, plane: Plane, valueFor: (channel: string) => number): Promise<void> {
  const values = plane.channels.map(valueFor);
  const targets = new Set(values).size === 1 ? flattened(plane) : channelsOf(plane);
  for (const target of targets) await combine(compute, [], target, { offset: values[target.index] as number });
}

/** Fills the part of a plane that lies outside a rectangle, which may be empty. */
export async function fillAround(
  compute: Compute,
  plane: Plane,
  { x, y, width, height }: Rect,
  valueFor: (channel: string) => number,
): Promise<void> {
  const margins = [
    { x: 0, y: 0, width: plane.width, height: y },
    { x: 0, y: y + height, width: plane.width, height: plane.height - y - height },
    { x: 0, y, width: x, height },
    { x: x + width, y, width: plane.width - x - width, height },
  ];
  for (const margin of margins) {
    if (!isEmpty(margin)) await fill(compute, cropPlane(plane, margin), valueFor);
  }
}

/** One plane that interleaves these channels under these names. A plane that already does is not copied. */
export async function interleave(
  compute: Compute,
  sources: Channel[],
  channels: readonly string[],
  type: SampleType = (sources[0] as Channel).type,
): Promise<Plane> {
  const { index: _, ...first } = sources[0] as Channel;
  const inPlace = sources.every(
    (source, index) => source.memory === first.memory && source.offset === first.offset && source.index === index,
  );
  if (inPlace && first.channels.length === sources.length && first.type === type) return { ...first, channels };
  const plane = compute.plane({ ...first, channels, type });
  for (const [index, source] of sources.entries()) await combine(compute, [source], { ...plane, index });
  return plane;
}

/** The image with its channels grouped into planes as `layout` lists them. */
export async function arrange(compute: Compute, image: Image, layout: readonly (readonly string[])[]): Promise<Image> {
  const planes: Plane[] = [];
  for (const names of layout) {
    planes.push(
      await interleave(
        compute,
        names.map((name) => channelOf(image, name)),
        names,
      ),
    );
  }
  return { ...image, planes };
}

/** Runs `change` on all planes at once, so that no thread waits between them. */
export function mapPlanes(image: Image, change: (plane: Plane, index: number) => Promise<Plane>): Promise<Plane[]> {
  return together(image.planes.map(change));
}

/** A copy of a plane's samples, with its rows packed. */
export async function readPlane(compute: Compute, plane: Plane): Promise<Samples> {
  const { buffer, byteOffset, byteLength } = await compute.download(plane);
  return new SAMPLE_ARRAYS[plane.type](buffer as ArrayBuffer, byteOffset, byteLength / bytesPerSample(plane.type));
}

/** A plane for a kernel to write its figures into. */
export const figuresPlane = (compute: Compute, width: number, height = 1): Plane =>
  compute.plane({ width, height, channels: ['figures'], type: 'f64' });

const KEPT_ANSWERS = 16;
const knownAnswers = new WeakMap<Memory, Map<string, unknown>>();

/** Every frame drawn and every move of a threshold asks the same of a finished channel again. */
export async function remembered<Answer>(
  source: Channel,
  question: string,
  find: () => Promise<Answer>,
): Promise<Answer> {
  const { memory, offset, width, height, index, type } = source;
  const key = String([question, offset, width, height, index, type, source.channels.length]);
  const known = knownAnswers.get(memory);
  if (known?.has(key)) return known.get(key) as Answer;
  const answer = await find();
  const answers = knownAnswers.get(memory) ?? new Map<string, unknown>();
  if (answers.size < KEPT_ANSWERS) knownAnswers.set(memory, answers.set(key, answer));
  return answer;
}

/** The least and greatest finite samples, if there are any. */
export function finiteRange(compute: Compute, source: Channel): Promise<Interval | undefined> {
  return remembered(source, 'range', async () => {
    const totals = figuresPlane(compute, 2);
    await compute.run('range', { source, totals });
    const [low = 0, high = 0] = await readPlane(compute, totals);
    return low <= high ? [low, high] : undefined;
  });
}

export async function rangeOfAll(compute: Compute, channels: readonly Channel[]): Promise<Interval | undefined> {
  const ends: number[] = [];
  for (const channel of channels) ends.push(...((await finiteRange(compute, channel)) ?? []));
  return ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : undefined;
}

/** The description alone, which can cross to another process. */
export function infoOf({ planes, meaning, ...rest }: ImageInfo): ImageInfo {
  return {
    ...rest,
    meaning: meaning.profile ? { ...meaning, profile: { ...meaning.profile, data: undefined } } : meaning,
    planes: planes.map(({ width, height, channels, type, pitch, subsampling }) => {
      return { width, height, channels, type, pitch, subsampling };
    }),
  };
}
