// Listing a file's layers, and finding the one that a source names.
import { UserError } from '../model/errors.ts';
import { ALL_CHANNELS, findNamed, type LayerInfo, someNames } from '../model/layers.ts';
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
  return { frames: first.frames, picture: (frame) => first.picture(frame), layers, unread: [], end };
}

export const infoOfLayer = ({ picture: _, ...info }: Layer): LayerInfo => info;

/** The frames that a source's layer gives. */
export type Chosen = Pick<Layer, 'frames' | 'frame' | 'picture'> & { name: string | undefined };

export function chooseLayer(path: string, contents: Contents, wanted: string | undefined, frame: number): Chosen {
  const { frames, layers = [], allChannels } = contents;
  if (wanted === undefined) {
    const name = (layers.find((layer) => layer.frame === frame) ?? layers[0])?.name;
    return { name, frames, picture: (at) => contents.picture(at) };
  }
  const found = findNamed(layers, ({ name }) => name, wanted);
  if (found) return found;
  if (wanted === ALL_CHANNELS && (allChannels || layers.length <= 1))
    return { name: wanted, frames, picture: allChannels ?? ((at) => contents.picture(at)) };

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
