// The pictures that a file holds side by side: an EXR's layers, an archive's arrays, mip levels.
import type { Size } from './geometry.ts';

/** Of a picture that its file gives no name. */
export const MAIN_LAYER = 'main';
/** In place of a layer's name: all the channels of an OpenEXR part at once, under the file's names. */
export const ALL_CHANNELS = '*';

export interface LayerInfo extends Size {
  name: string;
  channels: readonly string[];
  /** The file's own name for each channel, such as `View.R`. */
  storedNames?: readonly string[] | undefined;
  frames: number;
  /** The one frame of the file that it belongs to, as the parts of an OpenEXR file are its frames too. */
  frame?: number | undefined;
  /** Layers of one group are compressed together, so that reading them all costs little more than reading one. */
  group?: string | undefined;
  /** It is another layer's picture as it is stored, so a file that has only the picture lacks nothing. */
  repeats?: boolean | undefined;
}

/** A name as the user may give it: exactly, or in any letter case. */
export const findNamed = <Item>(items: readonly Item[], nameOf: (item: Item) => string, wanted: string) =>
  items.find((item) => nameOf(item) === wanted) ??
  items.find((item) => nameOf(item).toLowerCase() === wanted.toLowerCase());

/** Our name for the channel that a layer's file calls so. */
export function channelStoredAs({ channels, storedNames = [] }: LayerInfo, wanted: string): string | undefined {
  const found = findNamed(storedNames, (name) => name, wanted);
  return found === undefined ? undefined : channels[storedNames.indexOf(found)];
}

/** The layers that a channel's name stands for: those whose file calls a channel so, or else all that have it. */
export function layersWithChannel(layers: readonly LayerInfo[], wanted: string): LayerInfo[] {
  const exact = layers.filter(({ storedNames }) => storedNames?.includes(wanted));
  const stored = exact.length > 0 ? exact : layers.filter((layer) => channelStoredAs(layer, wanted) !== undefined);
  if (stored.length > 0) return stored;
  const isIndex = /^\d+$/.test(wanted);
  return layers.filter(({ channels }) =>
    isIndex ? Number(wanted) < channels.length : findNamed(channels, (name) => name, wanted) !== undefined,
  );
}

/** The layers that have something of a frame, or all of them. */
export const layersAt = <Layer extends LayerInfo>(layers: readonly Layer[], frame: number | undefined): Layer[] =>
  layers.filter(
    (layer) => frame === undefined || (layer.frame === undefined ? frame < layer.frames : layer.frame === frame),
  );

/** Such as `a, b and 12 more`. */
export function someNames(names: readonly string[], most = 8): string {
  if (names.length > most + 1) return `${names.slice(0, most).join(', ')} and ${names.length - most} more`;
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)}` : names.join('');
}
