import { readImage } from '../formats/index.ts';
import type { Recipe, Step } from '../model/recipe.ts';
import type { StepName, StepOf } from '../model/steps.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { toRgb, toYcbcr } from '../steps/colour.ts';
import { flip, mix, premultiply, repitch, shear, shiftChroma, transfer } from '../steps/correct.ts';
import { difference } from '../steps/difference.ts';
import { distance, voronoi } from '../steps/distance.ts';
import { takePlane } from '../steps/plane.ts';
import { resize } from '../steps/resize.ts';
import { assume, convert, crop } from '../steps/samples.ts';
import { texture } from '../steps/texture.ts';
import { mask } from '../steps/threshold.ts';

type Operation<Name extends StepName> = (compute: Compute, image: Image, step: StepOf<Name>) => Promise<Image>;

const OPERATIONS: { [Name in StepName]: Operation<Name> } = {
  assume,
  ycbcr: toYcbcr,
  rgb: toRgb,
  plane: takePlane,
  crop,
  convert,
  resize,
  texture,
  mask,
  distance,
  voronoi,
  flip,
  mix,
  transfer,
  premultiply,
  repitch,
  shear,
  shiftChroma,
};

/** `referenceOf` evaluates the second recipe of a difference. */
export function applyStep(
  outer: Compute,
  image: Image,
  step: Step,
  referenceOf: (recipe: Recipe) => Promise<Image> = (recipe) => evaluate(outer, recipe),
): Promise<Image> {
  return outer.step(async (compute) => {
    if (step.op === 'difference') return difference(compute, image, await referenceOf(step.reference), step.signed);
    return (OPERATIONS[step.op] as Operation<StepName>)(compute, image, step);
  });
}

export async function applySteps(compute: Compute, image: Image, steps: readonly Step[]): Promise<Image> {
  let result = image;
  for (const step of steps) result = await applyStep(compute, result, step);
  return result;
}

/** Evaluates a recipe once, keeping nothing. */
export async function evaluate(compute: Compute, { source, steps }: Recipe): Promise<Image> {
  return applySteps(compute, await compute.step((inner) => readImage(inner, source)), steps);
}
