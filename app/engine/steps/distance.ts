import { UserError } from '../../model/errors.ts';
import { rowBytes } from '../../model/image.ts';
import { step as makeStep, type StepOf } from '../../model/steps.ts';
import type { Image, Plane } from '../addon.ts';
import type { Compute, PlaneShape } from '../compute.ts';
import { resize } from './resize.ts';
import { convert } from './samples.ts';
import { type Split, split, thresholded } from './threshold.ts';

const PIXELS_PER_CORE_SECOND = { whole: 2e8, subpixel: 2e7 };
const SIGNS = { inside: [1, -1], outside: [-1, 1], none: [1, 1] } as const;

function planeLike(compute: Compute, { sides }: Split, shape: Pick<PlaneShape, 'channels' | 'type'>): Plane {
  return compute.plane({ width: sides.source.width, height: sides.source.height, ...shape });
}

const nearestPlane = (compute: Compute, found: Split): Plane =>
  planeLike(compute, found, { channels: ['x', 'y'], type: 'u16' });

async function field(compute: Compute, found: Split, step: StepOf<'distance'>, nearest?: Plane): Promise<Plane> {
  const { sides } = found;
  const target = planeLike(compute, found, { channels: ['distance'], type: step.type });
  const speed = PIXELS_PER_CORE_SECOND[step.subpixel ? 'subpixel' : 'whole'];
  await compute.expect((target.width * target.height) / speed, (rowBytes(sides.source) + target.pitch) * target.height);
  const [insideSign, outsideSign] = SIGNS[step.sign];
  await compute.run('distance', { sides, insideSign, outsideSign, target, nearest });
  return target;
}

async function subpixelField(compute: Compute, found: Split, step: StepOf<'distance'>): Promise<Plane> {
  const nearest = nearestPlane(compute, found);
  const target = await field(compute, found, step, nearest);
  const edges = planeLike(compute, found, { channels: ['normalX', 'normalY', 'offset'], type: 'i16' });
  const [low, high] = found.threshold.range;
  await compute.run('edges', { sides: found.sides, low, high, target: edges });
  await compute.run('refine', { edges, nearest, target });
  return target;
}

export async function distance(compute: Compute, image: Image, step: StepOf<'distance'>): Promise<Image> {
  const found = await split(compute, image, step);
  if (found.emptySide && !step.allowEmpty) throw new UserError(found.emptySide);
  const plane = await (step.subpixel ? subpixelField : field)(compute, found, step);
  let result = thresholded(image, found, plane, 'distance');
  if (step.shift.some((shift) => shift !== 0)) {
    result = await resize(compute, result, makeStep('resize', { shift: step.shift, filter: 'linear', extend: true }));
  }
  if (step.spread === undefined) return result;
  const codes = await convert(
    compute,
    result,
    makeStep('convert', { type: 'u8', gain: 127.5 / step.spread, offset: 127.5 }),
  );
  return { ...codes, colour: { model: 'grey' } };
}

export async function voronoi(compute: Compute, image: Image, step: StepOf<'voronoi'>): Promise<Image> {
  const found = await split(compute, image, step);
  if (found.emptySide) throw new UserError(found.emptySide);
  const nearest = nearestPlane(compute, found);
  await field(compute, found, makeStep('distance', {}), nearest);
  return thresholded(image, found, nearest);
}
