import { kernelOf } from './filters.ts';
import { extentOf, type Pair, perAxis } from './geometry.ts';
import type { PlaneInfo } from './image.ts';
import type { StepOf } from './steps.ts';
import { type AxisPlan, kernelTaps } from './taps.ts';

/** Texture hardware keeps 8 bits of a position's fraction. */
export const TEXTURE_STEPS = 256;

/** tex2D(x + dx, y + dy) with linear filtering and clamped edges. Each plane is a texture of its own. */
export function planTexture(plane: PlaneInfo, step: StepOf<'texture'>): Pair<AxisPlan> {
  const linear = kernelOf('linear', 1);
  return perAxis((axis) => {
    const size = extentOf(plane, axis);
    const offset = step.shift[axis] / plane.subsampling[axis] + (step.centre ? 0.5 : 0);
    const position = (index: number): number =>
      Math.round((Math.fround(index + Math.fround(offset)) - 0.5) * TEXTURE_STEPS) / TEXTURE_STEPS;
    return {
      key: `texture ${size} ${offset}`,
      sourceSize: size,
      targetSize: size,
      written: [0, size],
      position,
      taps: (index) => kernelTaps(linear, position(index), 1, size, 'clamp'),
    };
  });
}
