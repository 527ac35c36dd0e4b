// Steps that undo, or repeat, the usual mistakes.

import { legalCodes, lumaWeights } from '../model/colour.ts';
import { perAxis, sameSize, wholeOf } from '../model/geometry.ts';
import { ALPHA, channelOf, depthOf, nominalRangeOf, RGB, rowBytes } from '../model/image.ts';
import { meaningOf } from '../model/meaning.ts';
import { bytesPerSample } from '../model/samples.ts';
import * as steps from '../model/steps/corrections.ts';
import { step as makeStep, type OptionsOf, type StepOf } from '../model/steps.ts';
import { curveOf } from '../model/transfer.ts';
import type { Channel, Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import type { Mapping } from '../runtime/jobs.ts';
import { channelsOf, combine, combinePlanes, flattened, mapPlanes, nameOf, onlyChannel } from '../runtime/planes.ts';
import { resize } from './resampling.ts';
import { type Runner, runnerOf } from './runner.ts';
import { convert } from './samples.ts';

const isChroma = (name: string): boolean => name === 'cb' || name === 'cr';

/** `write` makes each channel that `changes`. The others are copied, or shared where a whole plane stays. */
async function changeChannels(
  compute: Compute,
  image: Image,
  changes: (name: string) => boolean,
  write: (mapping: Mapping) => Promise<void>,
  { alike = false } = {},
): Promise<Plane[]> {
  const limits = nominalRangeOf(image);
  return mapPlanes(image, async (plane) => {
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
}

/** Resizes one plane as if it were a whole image. */
async function resizeAlone(compute: Compute, image: Image, plane: Plane, how: OptionsOf<'resize'>): Promise<Plane> {
  const alone: Image = {
    ...wholeOf(plane),
    planes: [{ ...plane, subsampling: [1, 1] }],
    meaning: meaningOf('data', 'user', { depth: depthOf(image) }),
    notes: [],
  };
  const { planes } = await resize(compute, alone, makeStep('resize', { ...how, extend: true }));
  return { ...(planes[0] as Plane), subsampling: plane.subsampling };
}

export const flip: Runner<StepOf<'flip'>> = runnerOf(steps.flip, ({ compute, image, step }) => {
  const [horizontal, vertical] = steps.flippedAxes(step);
  return mapPlanes(image, async (source) => {
    const target = compute.plane(source);
    await compute.run('flip', { source, target, horizontal, vertical });
    const shift = steps.driftOfFlip(step, image, source);
    return shift.some((each) => each !== 0) ? resizeAlone(compute, image, target, { shift, filter: 'linear' }) : target;
  });
});

export const shear: Runner<StepOf<'shear'>> = runnerOf(steps.shear, ({ compute, image, step: { slope } }) =>
  mapPlanes(image, async (source) => {
    const target = compute.plane(source);
    await compute.run('shear', { source, target, slope });
    return target;
  }),
);

export const mix: Runner<StepOf<'mix'>> = runnerOf(steps.mix, ({ compute, image, step }) => {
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
});

export const transfer: Runner<StepOf<'transfer'>> = runnerOf(
  steps.transfer,
  async ({ compute, image: given, step }) => {
    const first = steps.beforeTransfer(step, given);
    const image = first ? await convert(compute, given, first) : given;
    const limited = 'range' in image.meaning && image.meaning.range === 'limited';
    const [black, white] = limited ? legalCodes('luma', depthOf(image)) : [0, nominalRangeOf(image)[1]];
    const curve = { ...curveOf(step.curve, step.direction), black, swing: white - black };
    const changes = (name: string): boolean => name !== ALPHA && !isChroma(name);
    return changeChannels(compute, image, changes, (mapping) => compute.run('curve', { ...mapping, ...curve }), {
      alike: true,
    });
  },
);

export const premultiply: Runner<StepOf<'premultiply'>> = runnerOf(steps.premultiply, ({ compute, image, step }) => {
  const by = { alpha: channelOf(image, ALPHA), opaque: nominalRangeOf(image)[1], undo: step.undo };
  const changes = (name: string): boolean => name !== ALPHA;
  return changeChannels(compute, image, changes, (mapping) => compute.run('premultiply', { ...mapping, ...by }));
});

export const repitch: Runner<StepOf<'repitch'>> = runnerOf(steps.repitch, async ({ compute, image, step, result }) => {
  const plane = image.planes[0] as Plane;
  const packed = compute.plane(plane, rowBytes(plane));
  await combinePlanes(compute, [plane], packed);
  return [{ ...packed, pitch: packed.pitch + step.padding * bytesPerSample(plane.type), height: result.height }];
});

export const shiftChroma: Runner<StepOf<'shiftChroma'>> = runnerOf(
  steps.shiftChroma,
  async ({ compute, image, step }) => {
    const { shift, filter } = step;
    if (image.meaning.model === 'ycbcr') {
      return mapPlanes(image, async (plane) => {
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
    }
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
  },
);
