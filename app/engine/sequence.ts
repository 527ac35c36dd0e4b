// A recipe that stands for all the frames of its file.

import type { ImageInfo } from '../model/image.ts';
import { mapSources, type Recipe, sourcesOf } from '../model/recipe.ts';
import type { Source } from '../model/source.ts';
import type { Evaluator } from './evaluator.ts';

/** How many frames a source stands for, given an image that was made of it. */
export const framesOf = ({ frame }: Source, { file }: ImageInfo): number =>
  frame === undefined ? (file?.frames ?? 1) : 1;

/** Gives the recipe of any one frame. Sequences that it subtracts follow, unless they name a frame of their own. */
export async function frameRecipes(evaluator: Evaluator, recipe: Recipe): Promise<(frame: number) => Recipe> {
  const following = new Set<Source>([recipe.source]);
  for (const source of sourcesOf(recipe).slice(1)) {
    if (source.frame !== undefined) continue;
    const { file } = await evaluator.describe({ source, steps: [] });
    if (file && file.frames > 1) following.add(source);
  }
  return (frame) => mapSources(recipe, (source) => (following.has(source) ? { ...source, frame } : source));
}
