// AVIF and HEIF, which differ only in their codec.
import { type Rect, sameSize, wholeOf } from '../../model/geometry.ts';
import { ALPHA, type PlaneInfo } from '../../model/image.ts';
import { MAIN_LAYER } from '../../model/layers.ts';
import { together } from '../../runtime/compute.ts';
import { cropUnder } from '../../runtime/planes.ts';
import { damaged, unsupported } from '../faults.ts';
import { gapsIn, type InputFile } from '../input.ts';
import { distinctNames, layeredIfMany, layerOf } from '../layers.ts';
import type { Contents, Picture } from '../reader.ts';
import { BoxReader, boxesOfFile } from './boxes.ts';
import { codingOf } from './heif-codecs.ts';
import { coloursOf } from './heif-colours.ts';
import { type Item, itemsIn, propertyOf } from './heif-items.ts';
import { decodeTiles, planesOf, type Tiled, tiledOf, workingBytesOf } from './heif-tiles.ts';

const [MAX_META_BYTES, MAX_PADDING_BYTES] = [64 << 20, 16];
const METADATA_ITEMS = ['Exif', 'mime', 'uri '];
const PLAIN_BOXES = ['ftyp', 'meta', 'free', 'skip'];
/** EXIF's orientation for each anticlockwise quarter turn: alone, and before each of the two mirrorings. */
const ORIENTATIONS = [
  [1, 8, 3, 6],
  [4, 5, 2, 7],
  [2, 7, 4, 5],
];

const targetsOf = ({ references }: Item, kind: string): Item[] => references.get(kind) ?? [];

/** Such as `alpha`, `depth` or Apple's `hdrgainmap`: the last word of the name that an auxiliary picture has. */
function roleOf(item: Item): string | undefined {
  const name = propertyOf(item, 'auxC')?.text().slice(4).split('\0')[0];
  const word = name?.match(/[\w.-]{1,40}$/)?.[0];
  return name?.includes(':auxid:') ? ([undefined, 'alpha', 'depth'][Number(word)] ?? 'auxiliary') : word;
}

function orientationOf(item: Item): number {
  const [turn, mirror] = ['irot', 'imir'].map((type) => propertyOf(item, type));
  const mirrorsFirst = turn && mirror && item.properties.find(({ type }) => /^i(rot|mir)$/.test(type))?.type === 'imir';
  const turns = (mirrorsFirst ? -1 : 1) * (turn?.number(1) ?? 0);
  return ORIENTATIONS[mirror ? 1 + (mirror.number(1) & 1) : 0]?.[turns & 3] as number;
}

/** The part that is meant to be seen. Encoders use it to hide the padding of an odd size. */
function apertureOf(item: Item, coded: Tiled): Rect {
  const box = propertyOf(item, 'clap');
  if (!box) return wholeOf(coded);
  const [width = 0, height = 0, across = 0, down = 0] = box.list(4, () => (box.number(4) | 0) / box.number(4));
  const [x, y] = [Math.floor(across + (coded.width - width) / 2), Math.floor(down + (coded.height - height) / 2)];
  const rect = { x, y, width: Math.round(width), height: Math.round(height) };
  if (
    !(x >= 0 && y >= 0 && width >= 1 && height >= 1 && x + rect.width <= coded.width && y + rect.height <= coded.height)
  )
    throw damaged('its crop lies outside its picture');
  return rect;
}

interface Part {
  item: Item;
  tiled: Tiled;
}

async function pictureOf(file: InputFile, { item, tiled }: Part, alpha: Part | undefined): Promise<Picture> {
  const kind = alpha && (targetsOf(item, 'prem').length > 0 ? 'premultiplied' : 'straight');
  const { names, meaning, colourTags } = await coloursOf(file, item, tiled, kind);
  const parts = [{ tiled, names }, ...(alpha ? [{ tiled: alpha.tiled, names: [ALPHA, 'c1', 'c2'] }] : [])];
  // Some encoders code alpha with blank chroma.
  const kept = <Each>([colours = [], alphas = []]: Each[][]): Each[] => [...colours, ...alphas.slice(0, 1)];

  // A crop that would split a sample of chroma is only shown.
  const display = apertureOf(item, tiled);
  const [across, down] = tiled.coding.chroma ?? [1, 1];
  const splits = display.x % across !== 0 || display.y % down !== 0;
  const rect = splits ? wholeOf(tiled) : display;
  const cropped = ({ coding }: Tiled, channels: readonly string[]): PlaneInfo[] =>
    planesOf(coding, rect, channels).map((plane, index) => ({
      ...plane,
      pitch: planesOf(coding, tiled, channels)[index]?.pitch as number,
    }));
  const grid = tiled.tiles.length > 1 && { tiles: `${tiled.tiles.length} of ${tiled.tile.width}x${tiled.tile.height}` };
  return {
    ...{ width: rect.width, height: rect.height, meaning, ...(splits && { window: { x: 0, y: 0, display } }) },
    planes: kept(parts.map((part) => cropped(part.tiled, part.names))),
    facts: {
      orientation: orientationOf(item),
      colourTags,
      tags: { compression: tiled.coding.name.split(',')[0] as string, ...grid },
    },
    workingBytes: parts.reduce((sum, part) => sum + workingBytesOf(part.tiled), 0),
    async decode(compute) {
      const planes = kept(await together(parts.map((part) => decodeTiles(compute, file, part.tiled, part.names))));
      return { planes: planes.map((plane) => cropUnder(plane, rect)) };
    },
  };
}

/** Thumbnails, with their tiles and auxiliary pictures. */
function previewsAmong(items: Item[]): Set<Item> {
  const small = items.filter((item) => targetsOf(item, 'thmb').length > 0);
  const theirs = items.filter(
    (item) => targetsOf(item, 'auxl').length > 0 && targetsOf(item, 'auxl').every((of) => small.includes(of)),
  );
  return new Set([...small, ...theirs].flatMap((item) => [item, ...targetsOf(item, 'dimg')]));
}

/** An alpha plane joins its picture if it is of the same size and depth, and else is a layer like any other. */
function alphaOf({ item, tiled }: Part, parts: Part[]): Part | undefined {
  const fits = (other: Tiled): boolean => sameSize(other, tiled) && other.coding.depth === tiled.coding.depth;
  return parts.find(
    (other) => roleOf(other.item) === 'alpha' && targetsOf(other.item, 'auxl').includes(item) && fits(other.tiled),
  );
}

export async function open(file: InputFile): Promise<Contents> {
  const boxes = await boxesOfFile(file, ['meta', 'mdat', 'moov']);
  const isSequence = boxes.some(({ type }) => type === 'moov');
  const meta = boxes.find(({ type }) => type === 'meta');
  if (!meta)
    throw isSequence ? unsupported('it is an image sequence with no still picture') : damaged('it has no meta box');
  const content = await file.bytes(meta.start, Math.min(meta.end - meta.start, MAX_META_BYTES));
  const { primary, items } = itemsIn(new BoxReader('meta', content, meta.start), file.size);

  const previews = previewsAmong(items);
  const tiles = new Set(items.flatMap((item) => (item.type === 'grid' ? targetsOf(item, 'dimg') : [])));
  const isCoded = (item: Item): boolean => (item.type === 'grid' ? targetsOf(item, 'dimg') : [item]).every(codingOf);
  const others = items.filter((item) => item !== primary && !previews.has(item) && !tiles.has(item) && isCoded(item));
  const parts = await together([primary, ...others].map(async (item) => ({ item, tiled: await tiledOf(file, item) })));
  const alphas = parts.map((part) => alphaOf(part, parts));
  const shown = [...parts.entries()].filter(([index, part]) => index === 0 || !alphas.includes(part));
  const names = distinctNames(shown.map(([index, { item }]) => (index ? (roleOf(item) ?? 'picture') : MAIN_LAYER)));
  const pictures = await together(shown.map(([index, part]) => pictureOf(file, part, alphas[index])));

  const known = [...parts.flatMap(({ item, tiled }) => [item, ...tiled.tiles]), ...previews];
  const spans = [...known, ...items.filter(({ type }) => METADATA_ITEMS.includes(type))].flatMap((item) => item.spans);
  const rest = boxes.flatMap(({ type, start, end }) =>
    PLAIN_BOXES.includes(type) ? [] : gapsIn(spans, start, end, MAX_PADDING_BYTES),
  );
  const what = isSequence ? 'of an image sequence' : 'of further pictures or other data';
  const layers = pictures.map((picture, index) => layerOf(names[index] as string, picture));
  const end = [...spans, boxes.at(-1)?.end ?? 0].reduce((most, at) => Math.max(most, at));
  return { ...layeredIfMany(layers, end), unread: [{ what, spans: rest }] };
}
