// Steps that undo, or repeat, the usual mistakes.
import { legalCodes, lumaWeights } from '../model/colour.ts';
import { UserError } from '../model/errors.ts';
import { perAxis, sameSize, wholeOf } from '../model/geometry.ts';
import {
  ALPHA,
  channelOf,
  depthOf,
  hasChannel,
  nominalRangeOf,
  RGB,
  rowBytes,
  subsamplingOf,
  summarise,
} from '../model/image.ts';
import { bytesPerSample, type Interval } from '../model/samples.ts';
import { step as makeStep, type OptionsOf, type StepOf } from '../model/steps.ts';
import { type Curve, curveOf } from '../model/transfer.ts';
import { addon, type Channel, type Image, type Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { channelsOf, combine, combinePlanes, flattened, mapPlanes, nameOf, onlyChannel } from '../runtime/planes.ts';
import { resize } from './resize.ts';

interface Mapping {
  source: Channel;
  target: Channel;
  limits: Interval;
}

/** native/checks/correct.h says what each computes. */
const loops = addon as unknown as {
  flip(job: { source: Plane; target: Plane; horizontal: boolean; vertical: boolean }): Promise<void>;
  shear(job: { source: Plane; target: Plane; slope: number }): Promise<void>;
  curve(job: Mapping & Curve & { black: number; swing: number }): Promise<void>;
  premultiply(job: Mapping & { alpha: Channel; opaque: number }): Promise<void>;
};

const isChroma = (name: string): boolean => name === 'cb' || name === 'cr';

/** `write` makes each channel that `changes`. The others are copied, or shared where a whole plane stays. */
async function changeChannels(
  compute: Compute,
  image: Image,
  changes: (name: string) => boolean,
  write: (mapping: Mapping) => Promise<void>,
  { alike = false } = {},
): Promise<Image> {
  const limits = nominalRangeOf(image);
  const planes = await mapPlanes(image, async (plane) => {
    if (!plane.channels.some(changes)) return plane;
    const result = compute.plane(plane);
    const together = alike && plane.channels.every(changes);
    const split = together ? flattened : channelsOf;
    for (const [index, source] of split(plane).entries()) {
      const target = split(result)[index] as Channel;
      await (together || changes(nameOf(source))
        ? write({ source, target, limits })
        : combine(compute, [source], target));
    }
    return result;
  });
  return { ...image, planes };
}

/** Resizes one plane as if it were a whole image. */
async function resizeAlone(compute: Compute, image: Image, plane: Plane, how: OptionsOf<'resize'>): Promise<Plane> {
  const alone: Image = {
    ...wholeOf(plane),
    planes: [{ ...plane, subsampling: [1, 1] }],
    colour: { model: 'data', depth: depthOf(image) },
    notes: [],
  };
  const { planes } = await resize(compute, alone, makeStep('resize', { ...how, extend: true }));
  return { ...(planes[0] as Plane), subsampling: plane.subsampling };
}

export async function flip(compute: Compute, image: Image, { axis }: StepOf<'flip'>): Promise<Image> {
  const planes = await mapPlanes(image, async (source) => {
    const target = compute.plane(source);
    await loops.flip({ source, target, horizontal: axis !== 'vertical', vertical: axis !== 'horizontal' });
    return target;
  });
  return { ...image, planes, written: undefined };
}

export async function shear(compute: Compute, image: Image, { slope }: StepOf<'shear'>): Promise<Image> {
  if (subsamplingOf(image).some((factor) => factor > 1)) {
    throw new UserError(`A shear needs planes of one size, not ${summarise(image)}.`);
  }
  const planes = await mapPlanes(image, async (source) => {
    const target = compute.plane(source);
    await loops.shear({ source, target, slope });
    return target;
  });
  return { ...image, planes, written: undefined };
}

export function mix(compute: Compute, image: Image, step: StepOf<'mix'>): Promise<Image> {
  const rows = new Map(step.channels.map((row) => [nameOf(channelOf(image, row.name)), row]));
  async function sizedLike(target: Channel, name: string): Promise<Channel> {
    const source = channelOf(image, name);
    if (sameSize(source, target)) return source;
    const factor = perAxis((axis) => source.subsampling[axis] / target.subsampling[axis]);
    const size = { width: target.width, height: target.height };
    return { ...(await resizeAlone(compute, image, source, { factor, size, filter: 'linear' })), index: source.index };
  }
  return changeChannels(
    compute,
    image,
    (name) => rows.has(name),
    async ({ target, limits }) => {
      const { from = [], gains = [], offset = 0 } = rows.get(nameOf(target)) ?? {};
      const sources: Channel[] = [];
      for (const name of from) sources.push(await sizedLike(target, name));
      await combine(compute, sources, target, { gains, offset, limits });
    },
  );
}

export function transfer(compute: Compute, image: Image, step: StepOf<'transfer'>): Promise<Image> {
  const limited = 'range' in image.colour && image.colour.range === 'limited';
  const [black, white] = limited ? legalCodes('luma', depthOf(image)) : [0, nominalRangeOf(image)[1]];
  const curve = { ...curveOf(step.curve, step.direction), black, swing: white - black };
  const changes = (name: string): boolean => name !== ALPHA && !isChroma(name);
  return changeChannels(compute, image, changes, (mapping) => loops.curve({ ...mapping, ...curve }), { alike: true });
}

export async function premultiply(compute: Compute, image: Image): Promise<Image> {
  if (!hasChannel(image, ALPHA) || image.colour.model === 'ycbcr') {
    throw new UserError(`Premultiplying needs RGB or grey with alpha, not ${summarise(image)}.`);
  }
  const by = { alpha: channelOf(image, ALPHA), opaque: nominalRangeOf(image)[1] };
  const changes = (name: string): boolean => name !== ALPHA;
  return changeChannels(compute, image, changes, (mapping) => loops.premultiply({ ...mapping, ...by }));
}

/** The rows that a plane's packed samples fill at a greater pitch. */
export const rowsAtPitch = (plane: Plane, pitch: number): number =>
  Math.floor((rowBytes(plane) * (plane.height - 1)) / pitch) + 1;

/** Rows that the samples no longer fill are dropped. */
export async function repitch(compute: Compute, image: Image, { padding }: StepOf<'repitch'>): Promise<Image> {
  const [plane, ...others] = image.planes;
  if (!plane || others.length > 0) {
    throw new UserError(`A new pitch needs an image of one plane, but this one has ${image.planes.length}.`);
  }
  const row = rowBytes(plane);
  const packed = compute.plane(plane, row);
  await combinePlanes(compute, [plane], packed);
  const pitch = row + padding * bytesPerSample(plane.type);
  const height = rowsAtPitch(plane, pitch);
  return { ...image, height, planes: [{ ...packed, pitch, height }], written: undefined };
}

export async function shiftChroma(compute: Compute, image: Image, step: StepOf<'shiftChroma'>): Promise<Image> {
  const { shift, filter } = step;
  if (image.colour.model === 'ycbcr') {
    const planes = await mapPlanes(image, async (plane) => {
      if (!plane.channels.some(isChroma)) return plane;
      const moved = await resizeAlone(compute, image, plane, {
        shift: perAxis((axis) => shift[axis] / plane.subsampling[axis]),
        filter,
      });
      for (const kept of channelsOf(plane).filter((channel) => !isChroma(nameOf(channel)))) {
        await combine(compute, [kept], { ...moved, index: kept.index });
      }
      return moved;
    });
    return { ...image, planes };
  }
  if (image.colour.model !== 'rgb') throw new UserError(`There is no chroma to shift in ${summarise(image)}.`);
  // Everything moves, and then gets its own luma back.
  const moved = await resize(compute, image, makeStep('resize', { shift, filter, extend: true }));
  const [before, after] = perAxis(() =>
    onlyChannel(compute.plane({ ...wholeOf(image), channels: ['y'], type: 'f32' })),
  );
  const gains = lumaWeights(step.matrix);
  const rgbOf = (of: Image): Channel[] => RGB.map((name) => channelOf(of, name));
  await combine(compute, rgbOf(image), before, { gains });
  await combine(compute, rgbOf(moved), after, { gains });
  return changeChannels(
    compute,
    image,
    (name) => name !== ALPHA,
    ({ target, limits }) =>
      combine(compute, [channelOf(moved, nameOf(target)), before, after], target, { gains: [1, 1, -1], limits }),
  );
}
