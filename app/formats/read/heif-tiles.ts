// The coded samples of an AVIF or HEIF picture, which is one tile or a grid of them. One run of ffmpeg decodes them all.
import { type Pair, type Size, sameSize, subsampledRect, wholeOf } from '../../model/geometry.ts';
import type { PlaneInfo } from '../../model/image.ts';
import { checkSize } from '../../model/limits.ts';
import type { Memory, Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { combinePlanes, cropUnder } from '../../runtime/planes.ts';
import { damaged, printable, unsupported } from '../faults.ts';
import { Ffmpeg } from '../ffmpeg.ts';
import { bytesIn, type InputFile } from '../input.ts';
import { packedPlane } from '../packing.ts';
import { BoxReader } from './boxes.ts';
import { type Coding, codingOf } from './heif-codecs.ts';
import { type Item, propertyOf } from './heif-items.ts';

/** The frames that a decoder holds, and the copy of one in our memory. */
const FRAMES_AT_WORK = 3;

export interface Tiled extends Size {
  tiles: Item[];
  tile: Size;
  columns: number;
  coding: Coding;
}

async function dataOf(file: InputFile, { spans }: Item): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for await (const piece of file.pieces(spans)) pieces.push(piece);
  return Buffer.concat(pieces);
}

function sizeOf(file: InputFile, item: Item): Size {
  const box = propertyOf(item, 'ispe');
  if (!box) throw damaged('one of its pictures has no size');
  box.versioned();
  const size = { width: box.number(4), height: box.number(4) };
  checkSize(file.path, size.width, size.height);
  return size;
}

async function gridOf(file: InputFile, item: Item): Promise<Size & { rows: number; columns: number }> {
  const box = new BoxReader('grid', await dataOf(file, item), 0);
  const bytes = box.number(2) & 1 ? 4 : 2;
  return { rows: box.number(1) + 1, columns: box.number(1) + 1, width: box.number(bytes), height: box.number(bytes) };
}

export async function tiledOf(file: InputFile, item: Item): Promise<Tiled> {
  const isGrid = item.type === 'grid';
  const tiles = isGrid ? (item.references.get('dimg') ?? []) : [item];
  const [first] = tiles;
  if (!first) throw damaged('its grid has no tiles');
  const coding = codingOf(first);
  if (!coding) throw unsupported(`its picture is of the kind ${printable(first.type)}, and neither AV1 nor HEVC`);
  const tile = sizeOf(file, first);
  const { rows, columns, ...size } = isGrid ? await gridOf(file, item) : { ...tile, rows: 1, columns: 1 };
  checkSize(file.path, size.width, size.height);
  const covers = columns === Math.ceil(size.width / tile.width) && rows === Math.ceil(size.height / tile.height);
  if (!covers || tiles.length !== rows * columns) throw damaged('its tiles do not cover its grid');
  const isAlike = (other: Item): boolean =>
    sameSize(sizeOf(file, other), tile) && codingOf(other)?.name === coding.name;
  if (!tiles.every(isAlike)) throw damaged('its tiles differ in size or format');
  const [across, down] = coding.chroma ?? [1, 1];
  if ((columns > 1 && tile.width % across) || (rows > 1 && tile.height % down))
    throw damaged('its tiles do not hold whole samples of chroma');
  if (tiles.some(({ spans }) => bytesIn(spans) === 0)) throw damaged('it has no pixel data');
  return { ...size, tiles, tile, columns, coding };
}

/** `names` has a name for each of the coding's planes. */
export function planesOf({ depth, chroma }: Coding, size: Size, names: readonly string[]): PlaneInfo[] {
  return names.slice(0, chroma ? 3 : 1).map((name, index) => {
    const subsampling: Pair = (index > 0 && chroma) || [1, 1];
    return {
      ...packedPlane(subsampledRect(wholeOf(size), subsampling), [name], depth > 8 ? 'u16' : 'u8'),
      subsampling,
    };
  });
}

const bytesOf = (planes: readonly PlaneInfo[]): number =>
  planes.reduce((sum, { pitch, height }) => sum + pitch * height, 0);
const placed = (planes: readonly PlaneInfo[], memory: Memory): Plane[] =>
  planes.map((plane, index) => ({ ...plane, memory, offset: bytesOf(planes.slice(0, index)) }));

export const workingBytesOf = ({ coding, tile, tiles }: Tiled): number =>
  tiles.reduce(
    (sum, { spans }) => sum + 2 * bytesIn(spans),
    FRAMES_AT_WORK * bytesOf(planesOf(coding, tile, ['', '', ''])),
  );

async function readGrid(compute: Compute, ffmpeg: Ffmpeg, tiled: Tiled, names: readonly string[]): Promise<Plane[]> {
  const { tile, tiles, columns, coding } = tiled;
  const shapes = planesOf(coding, tile, names);
  if (sameSize(tile, tiled)) return placed(shapes, await ffmpeg.read(compute, bytesOf(shapes)));
  const planes = planesOf(coding, tiled, names).map((shape) => compute.plane(shape, shape.pitch));
  for (const index of tiles.keys()) {
    const [x, y] = [(index % columns) * tile.width, Math.floor(index / columns) * tile.height];
    const size = { width: Math.min(tile.width, tiled.width - x), height: Math.min(tile.height, tiled.height - y) };
    await compute.scoped(async (inner) => {
      for (const [number, part] of placed(shapes, await ffmpeg.read(inner, bytesOf(shapes))).entries())
        await combinePlanes(
          inner,
          [cropUnder(part, wholeOf(size))],
          cropUnder(planes[number] as Plane, { x, y, ...size }),
        );
    });
  }
  return planes;
}

export async function decodeTiles(
  compute: Compute,
  file: InputFile,
  tiled: Tiled,
  names: readonly string[],
): Promise<Plane[]> {
  const { tile, tiles, coding } = tiled;
  const input = coding.start(tile);
  for (const [index, item] of tiles.entries())
    input.push(...(codingOf(item) as Coding).frame(await dataOf(file, item), index));
  const ffmpeg = new Ffmpeg({
    ...{ path: file.path, demuxer: coding.demuxer, input },
    // Looking at the stream first would decode a picture twice.
    before: ['-nofind_stream_info'],
    // A frame may be coded larger than its item, and this fails if it is smaller.
    after: ['-vf', `crop=${tile.width}:${tile.height}:0:0:exact=1`],
  });
  try {
    const planes = await readGrid(compute, ffmpeg, tiled, names);
    await ffmpeg.finish(compute);
    return planes;
  } finally {
    await ffmpeg.stop();
  }
}
