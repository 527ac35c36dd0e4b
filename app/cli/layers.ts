// Which layer a verb works on, where the user names none.
import { extname } from 'node:path';
import type { Evaluator } from '../engine/evaluator.ts';
import type { Comparison } from '../model/checks/tolerance.ts';
import { type ImageInfo, isSubsampled } from '../model/image.ts';
import { ALL_CHANNELS, layersAt, someNames } from '../model/layers.ts';
import { type Note, note } from '../model/notes.ts';
import type { Recipe } from '../model/recipe.ts';
import { together } from '../runtime/compute.ts';
import type { Options } from './schema-options.ts';

const OFFERED_LAYERS = 2;

const inLayer = (recipe: Recipe, layer: string | undefined): Recipe => ({
  ...recipe,
  source: { ...recipe.source, layer },
});

/** From OpenEXR to OpenEXR, a verb that works on any channels keeps them all, under their names. */
export async function withAllChannels(evaluator: Evaluator, recipe: Recipe, options: Options): Promise<Recipe> {
  const { output = '', as = extname(output).slice(1) } = options as { output?: string; as?: string };
  if (as.toLowerCase() !== 'exr' || (recipe.source.layer ?? options.to ?? options.plane) !== undefined) return recipe;
  const all = inLayer(recipe, ALL_CHANNELS);
  const { file } = await evaluator.describe(recipe);
  const isLayered = file?.format === 'exr' && file.layers && (file.frames > 1 || !file.layers[0]?.frame);
  return isLayered && !isSubsampled(await evaluator.describe(all)) ? all : recipe;
}

/** For work that takes only one of its input's layers. */
export function firstLayerNotes({ source }: Recipe, { file }: ImageInfo): Note[] {
  if (!file?.layers || (source.layer !== undefined && source.layer !== ALL_CHANNELS)) return [];
  const isTaken = ({ name, width, height }: (typeof file.layers)[0]): boolean =>
    source.layer === ALL_CHANNELS
      ? width === file.layers?.[0]?.width && height === file.layers[0].height
      : name === file.layer;
  const left = layersAt(file.layers, source.frame).filter((layer) => !isTaken(layer) && !layer.repeats);
  if (left.length === 0) return [];
  const taken = source.layer === ALL_CHANNELS ? 'not all' : `the layer ${file.layer}`;
  const text = `This is ${taken} of ${file.path}, which also has ${someNames(left.map(({ name }) => name))}.`;
  const remedies = left
    .slice(0, OFFERED_LAYERS)
    .map(({ name }) => ({ kind: 'read', path: file.path, settings: { layer: name } }) as const);
  return [note('first-layer', text, { path: file.path }, remedies)];
}

/** A layer is often compared with a plain picture, so one name is for the file that has layers. */
export async function withLayerWhereItFits(evaluator: Evaluator, comparison: Comparison): Promise<Comparison> {
  const { actual, reference } = comparison;
  if (actual.source.layer === undefined || actual.source.layer !== reference.source.layer) return comparison;
  const hasLayers = async ({ source }: Recipe): Promise<boolean> =>
    (await evaluator.sources.describe({ ...source, layer: undefined, frame: undefined })).file?.layers !== undefined;
  const [ours, theirs] = await together([hasLayers(actual), hasLayers(reference)]);
  if (ours === theirs) return comparison;
  return {
    ...comparison,
    ...(ours ? { reference: inLayer(reference, undefined) } : { actual: inLayer(actual, undefined) }),
  };
}
