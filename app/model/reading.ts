// What a recipe leaves open about how its source is read, and its steps settle.
import { hasCode } from './errors.ts';
import type { ImageInfo } from './image.ts';
import { layersWithChannel } from './layers.ts';
import { describeStep, type Recipe, referenceOf } from './recipe.ts';
import type { Source } from './source.ts';

/** The first channel that the steps name and that the image lacks. */
function missingChannel({ steps }: Recipe, stored: ImageInfo): string | undefined {
  try {
    steps.reduce((info, step) => describeStep(step, info, referenceOf(step) && info), stored);
  } catch (error) {
    if (hasCode(error, 'no-channel')) return error.facts.channel;
  }
  return undefined;
}

/** A leading axis of one changes nothing. */
const sidesOf = ({ file }: ImageInfo): string => String(file?.shape).replace(/^(1,)+/, '');
export const haveOneShape = (a: ImageInfo, b: ImageInfo): boolean => sidesOf(a) === sidesOf(b);

/** Two arrays of one shape are read with the same axes: those that the user gave for either, or else the reference's. */
export function withAxesOf(source: Source, ours: ImageInfo, other: Source, theirs: ImageInfo, leads = false): Source {
  const [a, b] = [ours.file, theirs.file];
  const follows = source.axes === undefined && (other.axes !== undefined || !leads);
  const differs = a?.axes && b?.axes && !a.axes.endsWith(b.axes) && !b.axes.endsWith(a.axes);
  return follows && differs && haveOneShape(ours, theirs) ? { ...source, axes: b?.axes } : source;
}

/** The recipe's own source, unless its main layer lies elsewhere, a step names a channel of another layer, or subtracts an array with other axes. */
export async function settledSource(
  recipe: Recipe,
  stored: ImageInfo,
  describe: (source: Source) => Promise<ImageInfo>,
): Promise<Source> {
  const { source, steps } = recipe;
  const { layers = [], shape } = stored.file ?? {};
  const channel = source.layer === undefined && layers.length > 1 ? missingChannel(recipe, stored) : undefined;
  const [owner] = channel === undefined ? [] : layersWithChannel(layers, channel);
  if (owner) return { ...source, layer: owner.name };
  // The main layer of a file with parts need not lie in the first.
  if (layers[0]?.frame && (source.layer ?? source.frame) === undefined) return { ...source, layer: layers[0].name };
  const other = shape && steps.map(referenceOf).find(Boolean)?.source;
  const theirs = other && (await describe(other).catch(() => undefined));
  return other && theirs ? withAxesOf(source, stored, other, theirs) : source;
}
