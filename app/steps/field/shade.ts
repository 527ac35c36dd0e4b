import type { PlaneInfo } from '../../model/image.ts';
import { shade as definition } from '../../model/steps/distance-fields.ts';
import type { StepOf } from '../../model/steps.ts';
import { type Runner, runnerOf } from '../runner.ts';
import { fieldOf } from './convention.ts';

/** RGBA of the background, the glow, the outline and the fill. */
const COLOURS = Uint8Array.of(0, 0, 0, 255, 40, 120, 255, 255, 255, 140, 30, 255, 255, 255, 255, 255);

export const shade: Runner<StepOf<'shade'>> = runnerOf(definition, async ({ compute, image, step, result, part }) => {
  const field = await fieldOf(compute, image, step);
  const target = compute.plane(result.planes[0] as PlaneInfo);
  const { factor, outline, glow } = step;
  await compute.run('shade', {
    ...{ field, factor, outline, glow, target },
    gain: (field.sign === 'inside' ? 1 : -1) / field.scale,
    left: part?.gives.x ?? 0,
    top: part?.gives.y ?? 0,
    nearest: step.filter === 'nearest',
    colours: compute.table(COLOURS),
  });
  return [target];
});
