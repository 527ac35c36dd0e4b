// Listing a file's layers, and finding the one that a source names.
import { UserError } from '../model/errors.ts';
import { ALL_CHANNELS, findNamed, type LayerInfo, MAIN_LAYER, someNames } from '../model/layers.ts';
import type { Contents, Layer, Picture } from './reader.ts';

const OFFERED_LAYERS = 3;

/** A layer of one frame. */
export const layerOf = (name: string, picture: Picture): Layer => ({
  name,
  width: picture.width,
  height: picture.height,
  channels: picture.planes.flatMap(({ channels }) => channels),
  frames: 1,
  picture: () => picture,
});

/** For a file whose frames are those of its first layer. */
export function layered(layers: readonly Layer[], end: number): Contents {
  const [first] = layers as [Layer];
  return { frames: first.frames, picture: (...given) => first.picture(...given), layers, unread: [], end };
}

/** Later ones of a name that is taken get a number. */
export function withDistinctNames<Item extends { name: string }>(items: readonly Item[]): Item[] {
  const taken = new Set<string>();
  return items.map((item) => {
    let { name } = item;
    for (let count = 2; taken.has(name); count++) name = `${item.name} (${count})`;
    taken.add(name);
    return { ...item, name };
  });
}

/** `Combined` will do for `ViewLayer.Combined` if it fits no other, and `left` for the first of `left.rgba` and `left.Z`. */
function findLayer(layers: readonly Layer[], wanted: string): Layer | undefined {
  const lower = wanted.toLowerCase();
  const [ending, other] = layers.filter(({ name }) => name.toLowerCase().endsWith(`.${lower}`));
  return (
    findNamed(layers, ({ name }) => name, wanted) ??
    (other ? undefined : ending) ??
    layers.find(({ name, frame }) => frame !== undefined && name.toLowerCase().startsWith(`${lower}.`))
  );
}

export const infoOfLayer = ({ picture: _, ...info }: Layer): LayerInfo => info;

/** The frames that a source's layer gives. */
export type Chosen = Pick<Layer, 'frames' | 'frame' | 'picture'> & { name: string | undefined };

export function chooseLayer(path: string, contents: Contents, wanted: string | undefined, frame: number): Chosen {
  const { frames, layers = [], allChannels } = contents;
  if (wanted === undefined) {
    const name = (layers.find((layer) => layer.frame === frame) ?? layers[0])?.name;
    return { name, frames, picture: (...given) => contents.picture(...given) };
  }
  const found = findLayer(layers, wanted);
  if (found) return found;
  const isOnlyPicture = layers.length === 0 && wanted === MAIN_LAYER;
  if (isOnlyPicture || (wanted === ALL_CHANNELS && (allChannels || layers.length <= 1)))
    return { name: wanted, frames, picture: allChannels ?? ((...given) => contents.picture(...given)) };

  const names = layers.map(({ name }) => name);
  const has = names.length > 0 ? `it has ${someNames(names)}` : 'it holds one picture, which has no name';
  const alike = names.filter((name) => name.toLowerCase().includes(wanted.toLowerCase()));
  throw new UserError(
    'no-layer',
    `${path} has no layer ${wanted}; ${has}.`,
    { path, layer: wanted },
    (alike.length > 0 ? alike : names)
      .slice(0, OFFERED_LAYERS)
      .map((layer) => ({ kind: 'read', path, settings: { layer } })),
  );
}

/** A picture that is alone in its file has no name. */
export function layeredIfMany(layers: readonly Layer[], end: number): Contents {
  const { layers: _, ...alone } = layered(layers, end);
  return layers.length > 1 ? { ...alone, layers } : alone;
}

/** Numbers the second and later of names that are the same. */
export function distinctNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    let free = name;
    for (let number = 2; taken.has(free); number++) free = `${name}${number}`;
    taken.add(free);
    return free;
  });
}
