import type { ImageInfo } from '../../app/model/image.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import type { Placement } from './view/placement.ts';

/** What a recipe gives, and where that lies in the picture that it started from. */
export interface Stage {
  recipe: Recipe;
  image: ImageInfo;
  placement: Placement;
}
