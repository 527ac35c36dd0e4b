import { cornersOf, type Pair, type Rect, subsampledRect, wholeOf } from '../../model/geometry.ts';
import { channelOf, type PlaneInfo } from '../../model/image.ts';
import { meaningOf, type Primaries } from '../../model/meaning.ts';
import { interleaved, storedPlane } from '../../model/raw/fields.ts';
import type { Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { combine, combinePlanes, onlyChannel } from '../../runtime/planes.ts';
import { codecs, type ExrPart, surveyed } from '../codecs.ts';
import { damaged, printable, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { meaningFor } from '../metadata.ts';
import { packedPlane, unpackPlanes } from '../packing.ts';
import type { Contents, Picture } from '../reader.ts';

const FIRST = ['r', 'g', 'b', 'y', 'a'];
const WORDS = ['u32', 'f16', 'f32'];
const COMPRESSIONS = ['none', 'RLE', 'ZIPS', 'ZIP', 'PIZ', 'PXR24', 'B44', 'B44A', 'DWAA', 'DWAB'];

interface StoredChannel {
  name: string;
  storedName: string;
  word: string;
  subsampling: Pair;
}

const rank = ({ name }: StoredChannel): number => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);

/** In the file's order. R, G, B, Y and A take our names, unless the file has those too. */
function channelsOf({ names, types, across, down }: ExrPart): StoredChannel[] {
  const all = names.toString().split('\0').slice(0, -1);
  const channels = all.map((stored, index): StoredChannel => {
    const [storedName, lower] = [stored.replace(/\p{Cc}/gu, encodeURIComponent), stored.toLowerCase()];
    return {
      name: FIRST.includes(lower) && !all.includes(lower) ? lower : storedName,
      storedName,
      word: WORDS[types[index] as number] as string,
      subsampling: [across[index] as number, down[index] as number],
    };
  });
  if (new Set(channels.map(({ name }) => name)).size < all.length) throw damaged('two of its channels have one name');
  return channels;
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

function pictureOf(file: InputFile, part: ExrPart, index: number): Picture {
  const { x, y, ...size } = rectOf(part.dataWindow);
  const stored = channelsOf(part);
  const ordered = stored.toSorted((a, b) => rank(a) - rank(b));
  const names = ordered.map(({ name }) => name);
  const hasIntegers = stored.some(({ word }) => word === 'u32');
  const facts = {
    transfer: 'linear',
    alpha: 'premultiplied',
    primaries: part.chromaticities as Primaries | undefined,
  } as const;
  const isSubsampled = stored.some(({ subsampling }) => String(subsampling) !== '1,1');
  const meaning = isSubsampled ? meaningOf('data', 'file', { transfer: 'linear' }) : meaningFor(names, facts);
  const apart = (type: PlaneInfo['type']): PlaneInfo[] =>
    ordered.map(({ name, subsampling }) => ({
      ...packedPlane(subsampledRect(wholeOf(size), subsampling), [name], type),
      subsampling,
    }));
  const type = hasIntegers ? 'f64' : 'f32';
  const planes = meaning.model === 'data' ? apart(type) : [packedPlane(size, names, type)];

  async function decode(compute: Compute): Promise<Plane[]> {
    const filled = (hasIntegers ? apart('f32') : planes).map((plane) => compute.plane(plane, plane.pitch));
    const targets = stored.map(({ name }) => channelOf({ ...size, planes: filled, meaning, notes: [] }, name));
    await compute.call(() => codecs.decodeExr({ ...file.part(), part: index, targets }));
    if (!hasIntegers) return filled;
    const wide: Plane[] = [];
    for (const [at, plane] of filled.entries()) wide.push(await widened(compute, plane, ordered[at]?.word === 'u32'));
    if (wide.length === planes.length) return wide;
    const joined = compute.plane(planes[0] as PlaneInfo, planes[0]?.pitch);
    for (const [at, plane] of wide.entries()) await combine(compute, [onlyChannel(plane)], { ...joined, index: at });
    return [joined];
  }

  return {
    ...size,
    planes,
    meaning,
    window: { x, y, display: rectOf(part.displayWindow) },
    facts: {
      colourTags: colourTagsOf(part),
      tags: {
        compression: COMPRESSIONS[part.compression] ?? 'other',
        channels: printable(stored.map(({ storedName, word }) => `${storedName}:${word}`).join(' '), 1000),
        'data window': cornersOf(rectOf(part.dataWindow)),
        'display window': cornersOf(rectOf(part.displayWindow)),
      },
    },
    workingBytes: hasIntegers ? 12 * size.width * size.height * stored.length : 0,
    decode: async (compute) => ({ planes: await decode(compute) }),
  };
}

/** The parts of a multi-part file are its frames. */
export async function open(file: InputFile): Promise<Contents> {
  const { items, end } = await surveyed(() => codecs.surveyExr(file.part()));
  const flat = [...items.entries()].filter(([, { deep }]) => !deep);
  if (flat.length === 0) throw unsupported('it holds deep data');
  return {
    frames: flat.length,
    picture(frame) {
      const [index, part] = flat[frame] as [number, ExrPart];
      return pictureOf(file, part, index);
    },
    unread: [
      { what: 'of mip or rip levels', spans: items.flatMap(({ levels }) => levels) },
      { what: 'of deep data', spans: items.flatMap(({ deep = [] }) => deep) },
    ],
    end,
  };
}
