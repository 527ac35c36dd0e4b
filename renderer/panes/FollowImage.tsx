import { useLayoutEffect } from 'react';
import { useStage } from '../parts/stages.ts';
import { useDocument } from '../state/document.ts';
import { CURRENT } from '../state/presets.ts';
import { operandRecipe } from '../state/recipes.ts';
import { followImage } from '../state/stored-planes.ts';

/** Keeps the Planes workspace to the planes that the current file has. */
export function FollowImage(): null {
  const document = useDocument();
  const arrangement = document.tab === 'planes' && document.arrangements.planes;
  const recipe = arrangement ? operandRecipe(document, CURRENT) : undefined;
  const stage = useStage(recipe);
  const image = JSON.stringify(stage?.recipe) === JSON.stringify(recipe) ? stage?.image : undefined;
  useLayoutEffect(() => {
    if (image && arrangement) followImage(image);
  }, [image, arrangement]);
  return null;
}
