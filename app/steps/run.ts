import type { Step } from '../model/recipe.ts';
import type { ImageStep } from '../model/steps.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { toRgb, toYcbcr } from './colour.ts';
import { flip, mix, premultiply, repitch, shear, shiftChroma, transfer } from './corrections.ts';
import { demosaic } from './demosaic.ts';
import { subtract } from './difference.ts';
import { distance, voronoi } from './distance.ts';
import { takePlane } from './plane.ts';
import { resize, texture } from './resampling.ts';
import type { Extras, Runner } from './runner.ts';
import { assume, convert, crop } from './samples.ts';
import { vectorscope, waveform } from './scopes.ts';
import { mask } from './threshold.ts';
import { tone } from './tone.ts';

const RUNNERS: { [Op in Step['op']]: Runner<Extract<Step, { op: Op }>> } = {
  assume,
  ycbcr: toYcbcr,
  rgb: toRgb,
  demosaic,
  tone,
  waveform,
  vectorscope,
  plane: takePlane,
  crop,
  convert,
  resize,
  texture,
  mask,
  distance,
  voronoi,
  examine: async (...given) => (await import('./field/examine.ts')).examine(...given),
  shade: async (...given) => (await import('./field/shade.ts')).shade(...given),
  difference: subtract,
  flip,
  mix,
  transfer,
  premultiply,
  repitch,
  shear,
  shiftChroma,
};

/** Frees at once whatever the step took beside its result. */
export function applyStep(outer: Compute, image: Image, step: Step, extras?: Extras): Promise<Image> {
  return outer.step((compute) => (RUNNERS[step.op] as Runner<Step>)(compute, image, step, extras));
}

/** Each image on the way is freed as soon as the next is made. */
export async function applySteps(outer: Compute, image: Image, steps: readonly ImageStep[]): Promise<Image> {
  const last = steps.at(-1);
  if (!last) return image;
  return outer.step(async (compute) => applyStep(compute, await applySteps(compute, image, steps.slice(0, -1)), last));
}
