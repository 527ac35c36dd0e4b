// The descriptions of sources, which are all that the page must ask for to know what a recipe gives.

import { LRUCache } from 'lru-cache';
import { useMemo } from 'react';
import type { ImageInfo } from '../../app/model/image.ts';
import { settledSource } from '../../app/model/reading.ts';
import { type Recipe, referenceOf, sourcesOf } from '../../app/model/recipe.ts';
import { type Source, sourceId, sourceKey } from '../../app/model/source.ts';
import { query } from '../host/bridge.ts';
import { asStored } from '../state/recipes.ts';
import { useSession } from '../state/session.ts';
import { type Descriptions, type Stage, stageFrom, stageIfAny } from '../state/stages.ts';
import { questionKey } from '../state/versions.ts';
import { type Task, useTask } from './tasks.ts';

const described = new LRUCache<string, ImageInfo, Source>({
  max: 1024,
  // Being pushed out while it is on its way must not fail those who wait for it.
  ignoreFetchAbort: true,
  fetchMethod(_key, _stale, { context: source }) {
    // A file that has changed may be half written, and only reading it tells whether its last good picture stands in.
    const measured = sourceId(source) in useSession.getState().versions;
    return query('describe', { recipe: asStored({ source }), measured });
  },
});

const describe = (source: Source): Promise<ImageInfo> =>
  described.forceFetch(questionKey({ source }), { context: source });

const recipesIn = (recipe: Recipe): Recipe[] => [
  recipe,
  ...recipe.steps.flatMap((step) => referenceOf(step) ?? []).flatMap(recipesIn),
];

/** Each as the engine will read it for its steps. */
export async function describeSources(recipe: Recipe): Promise<Descriptions> {
  const entries = recipesIn(recipe).map(async (each) => {
    const settled = await settledSource(each, await describe(each.source), describe);
    return [sourceKey(each.source), await describe(settled)] as const;
  });
  return new Map(await Promise.all(entries));
}

export const stageOf = async (recipe: Recipe): Promise<Stage> => stageFrom(recipe, await describeSources(recipe));

/** Without waiting, where the recipe's sources have been described already. */
export function knownStage(recipe: Recipe): Stage | undefined {
  const entries = sourcesOf(recipe).flatMap((source) => {
    const image = described.get(questionKey({ source }));
    return image ? [[sourceKey(source), image] as const] : [];
  });
  return stageIfAny(recipe, new Map(entries));
}

/** A change of steps asks nothing. */
function useDescribed(recipe: Recipe | undefined): Task<{ asked: Recipe; descriptions: Descriptions }> {
  const sources = recipe && sourcesOf(recipe).map((source) => ({ source }));
  const asked = recipe as Recipe;
  return useTask(sources, async () => ({ asked, descriptions: await describeSources(asked) }));
}

export const useDescriptions = (recipe: Recipe | undefined): Descriptions =>
  useDescribed(recipe).value?.descriptions ?? new Map();

/** While other sources are being described, that of the earlier ones. */
export function useStage(recipe: Recipe | undefined): Stage | undefined {
  const { value, busy } = useDescribed(recipe);
  const text = JSON.stringify(busy ? value?.asked : recipe);
  return useMemo(() => value && stageIfAny(JSON.parse(text), value.descriptions), [text, value]);
}
