import { perAxis } from '../model/geometry.ts';
import { step as makeStep, type StepOf } from '../model/steps.ts';
import { planTexture, TEXTURE_STEPS } from '../model/texture-plan.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { mapPlanes } from '../runtime/planes.ts';
import { convert } from './samples.ts';

/** A texture fetch gives floats, which is how a 16 becomes 16.25. */
export async function texture(compute: Compute, image: Image, step: StepOf<'texture'>): Promise<Image> {
  const floats = await convert(compute, image, makeStep('convert', { type: 'f32' }));
  const planes = await mapPlanes(floats, async (source) => {
    const axes = planTexture(source, step);
    const [columns, rows] = perAxis((axis) => {
      const { targetSize: length, position } = axes[axis];
      return compute.table(Int32Array.from({ length }, (_, index) => position(index) * TEXTURE_STEPS));
    });
    const target = compute.plane(source);
    await compute.run('texture', { source, target, columns, rows });
    return target;
  });
  return { ...floats, planes };
}
