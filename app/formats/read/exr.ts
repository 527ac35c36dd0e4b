import { MAIN_LAYER } from '../../model/layers.ts';
import { together } from '../../runtime/compute.ts';
import { codecs, type ExrPart, surveyed } from '../codecs.ts';
import { unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { layerOf, withDistinctNames } from '../layers.ts';
import type { Contents, Layer, Picture } from '../reader.ts';
import { allChannelsOf, escaped, groupsOf, isLuminanceAndChroma, nameInPart, rankAsMain } from './exr-layers.ts';
import { colourPicture, decodeStored, type Level, type StoredPicture, storedPicture } from './exr-pictures.ts';

const LEVEL_NUMBERS = 4;
const STORED_CHROMA = 'luminance-chroma';

const dotted = (...words: string[]): string => words.filter(Boolean).join('.');

function levelsOf(file: InputFile, part: ExrPart, partIndex: number): (Level & { name: string })[] {
  const all = Array.from({ length: part.levels.length / LEVEL_NUMBERS }, (_, index) => {
    const [x = 0, y = 0, width = 0, height = 0] = part.levels.slice(LEVEL_NUMBERS * index);
    return { file, part, partIndex, index, x, y, width, height };
  });
  const isRip = all.some(({ x, y }) => x !== y);
  return all.map(({ x, y, ...level }) => ({ ...level, name: x + y === 0 ? '' : isRip ? `rip${x}x${y}` : `mip${x}` }));
}

function layersIn(level: Level & { name: string }): Layer[] {
  const groups = groupsOf(level.part);
  return groups.flatMap((group) => {
    const name = dotted(nameInPart(escaped(level.part.name ?? ''), group.name), level.name);
    const storedNames = group.channels.map(({ storedName }) => storedName);
    const stored = { ...layerOf(name, storedPicture(level, group.channels)), storedNames };
    // The library's RGBA interface reads only the first part.
    if (level.partIndex > 0 || !isLuminanceAndChroma(group))
      return [groups.length > 1 ? { ...stored, group: `${level.partIndex} ${level.index}` } : stored];
    const colours = layerOf(name, colourPicture(level, group));
    return [colours, { ...stored, name: dotted(name, STORED_CHROMA), repeats: true }];
  });
}

function mainFirst(layers: Layer[]): Layer[] {
  const ranks = layers.map(({ name, channels }) => rankAsMain(name, channels));
  const main = layers[ranks.indexOf(Math.min(...ranks))] as Layer;
  return [main, ...layers.filter((layer) => layer !== main)];
}

/** A picture of channels as they are stored can share a pass with others of its level. */
const isStored = (picture: Picture): picture is StoredPicture => 'stored' in picture;

/** The parts of a multi-part file are its frames, and their layers are the file's. */
export async function open(file: InputFile): Promise<Contents> {
  const { items, end } = await surveyed(() => codecs.surveyExr(file.part()));
  const parts = items.flatMap((part, index) => (part.deep ? [] : [levelsOf(file, part, index)]));
  if (parts.length === 0) throw unsupported('it holds deep data');
  const layersOfParts = parts.map((levels, frame) =>
    levels.map((level) => mainFirst(layersIn(level)).map((layer) => (parts.length > 1 ? { ...layer, frame } : layer))),
  );
  const mainOfParts = layersOfParts.map((levels) => levels[0]?.[0]);
  const fullSize = mainFirst(layersOfParts.flatMap(([full = []]) => full));
  const all = [...fullSize, ...layersOfParts.flatMap((levels) => levels.slice(1).flat())];
  const isPlain = all.length === 1 && all[0]?.name === '';
  return {
    frames: parts.length,
    picture: (frame) => (mainOfParts[frame] as Layer).picture(0),
    ...(!isPlain && { layers: withDistinctNames(all.map((layer) => ({ ...layer, name: layer.name || MAIN_LAYER }))) }),
    allChannels(frame) {
      const level = parts[frame]?.[0] as Level;
      return storedPicture(level, allChannelsOf(level.part));
    },
    decodeTogether: (compute, pictures) =>
      pictures.every(isStored) && new Set(pictures.map(({ level }) => level)).size === 1
        ? decodeStored(compute, pictures)
        : together(pictures.map((picture) => picture.decode(compute))),
    unread: [{ what: 'of deep data', spans: items.flatMap(({ deep = [] }) => deep) }],
    end,
  };
}
