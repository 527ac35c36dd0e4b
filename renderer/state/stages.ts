// What each recipe gives, worked out here from the descriptions of its sources.

import { UserError } from '../../app/model/errors.ts';
import type { ImageInfo } from '../../app/model/image.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import { definitionOf, describeStep, referenceOf, sourcesOf } from '../../app/model/recipe.ts';
import { sourceKey } from '../../app/model/source.ts';
import type { Placement } from './view/placement.ts';
import { placementAfter, placementOf } from './view/placement.ts';

/** What a recipe gives, and where that lies in the picture that it started from. */
export interface Stage {
  recipe: Recipe;
  image: ImageInfo;
  placement: Placement;
}

/** By `sourceKey`. */
export type Descriptions = ReadonlyMap<string, ImageInfo>;

/** It throws the error of a step that cannot run. */
export function stageFrom(recipe: Recipe, descriptions: Descriptions): Stage {
  let image = descriptions.get(sourceKey(recipe.source)) as ImageInfo;
  let placement = placementOf(image);
  for (const step of recipe.steps) {
    const reference = referenceOf(step);
    const result = describeStep(step, image, reference && stageFrom(reference, descriptions).image);
    const { movement, isChart } = definitionOf(step);
    placement = isChart ? placementOf(result) : placementAfter(placement, movement?.(step, image, result), result);
    image = result;
  }
  return { recipe, image, placement };
}

/** For those that leave errors to the pane that shows the recipe. */
export function stageIfAny(recipe: Recipe | undefined, descriptions: Descriptions): Stage | undefined {
  if (!recipe || !sourcesOf(recipe).every((source) => descriptions.has(sourceKey(source)))) return undefined;
  try {
    return stageFrom(recipe, descriptions);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
