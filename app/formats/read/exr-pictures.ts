// Describes and decodes some channels of one level of an OpenEXR part.
import { cornersOf, type Rect, type Size, subsampledRect, wholeOf } from '../../model/geometry.ts';
import { ALPHA, channelOf, type PlaneInfo, RGB } from '../../model/image.ts';
import { type Meaning, meaningOf, type Primaries } from '../../model/meaning.ts';
import { interleaved, storedPlane } from '../../model/raw/fields.ts';
import type { Channel, Plane } from '../../runtime/addon.ts';
import { type Compute, together } from '../../runtime/compute.ts';
import { combine, combinePlanes, onlyChannel } from '../../runtime/planes.ts';
import { codecs, type ExrPart } from '../codecs.ts';
import { printable } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { meaningFor } from '../metadata.ts';
import { packedPlane, unpackPlanes } from '../packing.ts';
import type { Picture, Samples } from '../reader.ts';
import type { ChannelGroup, StoredChannel } from './exr-layers.ts';

const COMPRESSIONS = ['none', 'RLE', 'ZIPS', 'ZIP', 'PIZ', 'PXR24', 'B44', 'B44A', 'DWAA', 'DWAB'];

/** The samples that are compressed together. */
export interface Level extends Size {
  file: InputFile;
  part: ExrPart;
  partIndex: number;
  index: number;
}

/** A picture of channels as they are stored, so that several can be filled in one pass. */
export interface StoredPicture extends Picture {
  level: Level;
  stored: readonly StoredChannel[];
}

const rectOf = ([x = 0, y = 0, right = 0, bottom = 0]: number[]): Rect => ({
  x,
  y,
  width: right - x + 1,
  height: bottom - y + 1,
});

function colourTagsOf({ chromaticities: all }: ExrPart): Record<string, string> {
  const whiteFirst = all && [...all.slice(6), ...all.slice(0, 6)].map((value) => Number(value.toPrecision(6)));
  return whiteFirst ? { chromaticities: whiteFirst.join(' ') } : {};
}

/** 32-bit integers need f64, and an image has one sample type. `stored` holds their bits as if they were f32. */
async function widened(compute: Compute, stored: Plane, isInteger: boolean): Promise<Plane> {
  if (isInteger) {
    const layout = {
      ...storedPlane(stored, interleaved(stored.channels, 'u32'), stored.pitch),
      subsampling: stored.subsampling,
    };
    return (await unpackPlanes(compute, stored.memory, [layout])).planes[0] as Plane;
  }
  const target = compute.plane({ ...stored, type: 'f64' }, 2 * stored.pitch);
  await combinePlanes(compute, [stored], target);
  return target;
}

const hasIntegers = (stored: readonly StoredChannel[]): boolean => stored.some(({ word }) => word === 'u32');

const planesApart = (size: Size, stored: readonly StoredChannel[], type: PlaneInfo['type']): PlaneInfo[] =>
  stored.map(({ name, subsampling }) => ({
    ...packedPlane(subsampledRect(wholeOf(size), subsampling), [name], type),
    subsampling,
  }));

async function withIntegers(compute: Compute, { planes, stored }: StoredPicture, filled: Plane[]): Promise<Plane[]> {
  const wide: Plane[] = [];
  for (const [at, plane] of filled.entries()) wide.push(await widened(compute, plane, stored[at]?.word === 'u32'));
  if (wide.length === planes.length) return wide;
  const joined = compute.plane(planes[0] as PlaneInfo, planes[0]?.pitch);
  for (const [at, plane] of wide.entries()) await combine(compute, [onlyChannel(plane)], { ...joined, index: at });
  return [joined];
}

/** The pictures are of one level, and share no channel. */
export async function decodeStored(compute: Compute, pictures: readonly StoredPicture[]): Promise<Samples[]> {
  const { file, part, partIndex, index } = (pictures[0] as StoredPicture).level;
  const targets: (Channel | undefined)[] = part.types.map(() => undefined);
  const filled = pictures.map((picture) => {
    const shapes = hasIntegers(picture.stored) ? planesApart(picture, picture.stored, 'f32') : picture.planes;
    const planes = shapes.map((plane) => compute.plane(plane, plane.pitch));
    for (const each of picture.stored) targets[each.index] = channelOf({ ...picture, planes, notes: [] }, each.name);
    return { picture, planes };
  });
  await compute.call(() => codecs.decodeExr({ ...file.part(), part: partIndex, level: index, targets }));
  return together(
    filled.map(async ({ picture, planes }) => ({
      planes: hasIntegers(picture.stored) ? await withIntegers(compute, picture, planes) : planes,
    })),
  );
}

function meaningIn({ part }: Level, names: readonly string[]): Meaning {
  const primaries = part.chromaticities as Primaries | undefined;
  const meaning = meaningFor(names, { transfer: 'linear', alpha: 'premultiplied', primaries });
  // The format defines Z as depth.
  return String(names) === 'Z' ? meaningOf('data', 'file', { kind: 'scalar', transfer: 'linear' }) : meaning;
}

function placeAndFacts({ part, index }: Level, stored: readonly StoredChannel[]): Pick<Picture, 'window' | 'facts'> {
  const [data, display] = [rectOf(part.dataWindow), rectOf(part.displayWindow)];
  const inFileOrder = stored.toSorted((a, b) => a.index - b.index);
  const tags = {
    compression: COMPRESSIONS[part.compression] ?? 'other',
    channels: printable(inFileOrder.map(({ storedName, word }) => `${storedName}:${word}`).join(' '), 1000),
    'data window': cornersOf(data),
    'display window': cornersOf(display),
  };
  // The windows are those of the full picture.
  return {
    ...(index === 0 && { window: { x: data.x, y: data.y, display } }),
    facts: { colourTags: colourTagsOf(part), tags },
  };
}

export function storedPicture(level: Level, stored: readonly StoredChannel[]): StoredPicture {
  const size = { width: level.width, height: level.height };
  const names = stored.map(({ name }) => name);
  const isSubsampled = stored.some(({ subsampling }) => String(subsampling) !== '1,1');
  const meaning = isSubsampled ? meaningOf('data', 'file', { transfer: 'linear' }) : meaningIn(level, names);
  const type = hasIntegers(stored) ? 'f64' : 'f32';
  const picture: StoredPicture = {
    ...size,
    ...placeAndFacts(level, stored),
    level,
    stored,
    planes: meaning.model === 'data' ? planesApart(size, stored, type) : [packedPlane(size, names, type)],
    meaning,
    workingBytes: hasIntegers(stored) ? 12 * size.width * size.height * stored.length : 0,
    decode: async (compute) => (await decodeStored(compute, [picture]))[0] as Samples,
  };
  return picture;
}

/** Luminance and chroma of the first part, as RGB. */
export function colourPicture(level: Level, { name, channels }: ChannelGroup): Picture {
  const names = channels.some((channel) => channel.name === ALPHA) ? [...RGB, ALPHA] : RGB;
  const shape = packedPlane(level, names, 'f32');
  return {
    width: level.width,
    height: level.height,
    ...placeAndFacts(level, channels),
    planes: [shape],
    meaning: meaningIn(level, names),
    workingBytes: 0,
    async decode(compute) {
      const target = compute.plane(shape, shape.pitch);
      await compute.call(() => codecs.decodeExrAsRgba({ ...level.file.part(), layer: name, target }));
      return { planes: [target] };
    },
  };
}
