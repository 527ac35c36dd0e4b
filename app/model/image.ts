import { legalCodes, subsamplingName } from './colour.ts';
import { type Problem, UserError } from './errors.ts';
import type { FieldFigures } from './field.ts';
import { formatSize, type Pair, type Point, type Rect, type Size, sameSize } from './geometry.ts';
import { channelStoredAs, findNamed, type LayerInfo, someNames } from './layers.ts';
import type { Meaning } from './meaning.ts';
import { patternOf } from './mosaic.ts';
import type { Note } from './notes.ts';
import {
  bytesPerSample,
  fullDepth,
  type Interval,
  isFloat,
  isSigned,
  nominalRange,
  type SampleType,
} from './samples.ts';

export interface PlaneInfo extends Size {
  /** One to four, as interleaved: r, g, b, a, y (grey too), cb, cr, or a file's own names. Unique in an image. */
  channels: readonly string[];
  type: SampleType;
  /** Bytes from one row to the next. */
  pitch: number;
  /** Pixels of the picture per sample. */
  subsampling: Pair;
}

/** A run of a file's bytes. */
export interface Extent {
  position: number;
  bytes: number;
}

/** Picture data that a file holds and no frame gives. */
export interface UnreadData {
  /** The words that follow `100 bytes`, such as `of deep data`. */
  what: string;
  bytes: number;
}

/** Of a frame of video. */
export interface ClipFacts {
  /** So many frames in so many seconds. Where the rate varies, it is the mean. */
  rate?: readonly [frames: number, seconds: number] | undefined;
  /** Absent unless it is interlaced. */
  fields?: 'top-first' | 'bottom-first' | undefined;
  /** The rest is of encoded video. This is in seconds from frame 0. */
  time?: number | undefined;
  type?: 'I' | 'P' | 'B' | undefined;
  isKey?: boolean | undefined;
}

/** All the frames of encoded video, from its index. */
export interface ClipFrames {
  /** In seconds from frame 0. */
  times: readonly number[];
  /** The numbers of the key frames. */
  keys: readonly number[];
  /** Each frame's encoded size, where the container tells. */
  bytes?: readonly number[] | undefined;
}

export interface FileInfo {
  path: string;
  /** The container, or `raw`. */
  format: string;
  frames: number;
  frame: number;
  /** The layout of a raw file, as a `--raw` value. */
  raw?: string;
  /** All that the file has, the main one first. Absent where it holds one picture without a name. */
  layers?: readonly LayerInfo[];
  /** The one that was read. `frames` and `frame` are of it. */
  layer?: string;
  /** An array's, and what its axes were taken for, as in `nchw`. */
  shape?: readonly number[];
  axes?: string;
  clip?: ClipFacts;
  /** Of numbered files, the one that is this frame. */
  member?: { path: string; number: number };
  unread?: readonly UnreadData[];
  /** Of all of `unread`. */
  unreadBytes?: number;
  /** NumPy's name for the type of an array's samples, such as `i4`, which may be narrower than ours. */
  dtype?: string;
  /** The frame's own bytes, in a format where those of a like frame can take their place. */
  extent?: Extent;
  /** Where the frame lies in the file, if its words have padding bits that are not zero and that the samples leave out. */
  maskedFrame?: Extent;
  /** Where the file stores indices: the colour of each, as 0xRRGGBB. */
  palette?: readonly number[];
  /** EXIF's 1 to 8. It turns the view, never the samples. */
  orientation: number;
  /** What the file says about its colour: gamma, ICC profile and the like, for people. Programs read `meaning`. */
  colourTags: Record<string, string>;
  /** Anything else worth showing. */
  tags: Record<string, string>;
}

export interface Threshold {
  value: number;
  /** The least and greatest finite samples that it was applied to. */
  range: Interval;
}

/** A file that cannot be read as it is now, and whose last good picture stands in for it. */
export interface StaleFile {
  path: string;
  problem: Problem;
}

export interface ImageInfo extends Size {
  planes: readonly PlaneInfo[];
  meaning: Meaning;
  /** The file that the recipe started from. */
  file?: FileInfo | undefined;
  /** As in OpenEXR: where the top left sample lies, and the rectangle that is meant to be seen. */
  window?: (Point & { display: Rect }) | undefined;
  /** Where a resize wrote, if not everywhere. It may be empty. */
  written?: Rect | undefined;
  threshold?: Threshold | undefined;
  /** Of the distance field that a step examined. */
  field?: FieldFigures | undefined;
  /** Only in a window's answers. */
  stale?: readonly StaleFile[] | undefined;
  notes: readonly Note[];
}

export const RGB = ['r', 'g', 'b'] as const;
export const YCBCR = ['y', 'cb', 'cr'] as const;
export const ALPHA = 'a';

/** Every step asks many times, and `flatMap` is slow. */
export function channelNames({ planes }: ImageInfo): string[] {
  const names: string[] = [];
  for (const { channels } of planes) names.push(...channels);
  return names;
}

export const colourChannelNames = (image: ImageInfo): string[] => channelNames(image).filter((name) => name !== ALPHA);

const MOST_SEARCHED_PLANES = 16;
/** Work on each of thousands of channels must not search through them all. */
const planeIndices = new WeakMap<readonly PlaneInfo[], Map<string, PlaneInfo>>();

function planeWith({ planes }: ImageInfo, name: string): PlaneInfo | undefined {
  if (planes.length <= MOST_SEARCHED_PLANES) return planes.find(({ channels }) => channels.includes(name));
  const index =
    planeIndices.get(planes) ?? new Map(planes.flatMap((plane) => plane.channels.map((each) => [each, plane])));
  planeIndices.set(planes, index);
  return index.get(name);
}

export const hasChannel = (image: ImageInfo, name: string): boolean => planeWith(image, name) !== undefined;
export const rowBytes = (plane: Pick<PlaneInfo, 'width' | 'channels' | 'type'>): number =>
  plane.width * plane.channels.length * bytesPerSample(plane.type);

/** The name of a channel that the user gave by name, in any letter case, or by index. */
export function resolveChannel(image: ImageInfo, wanted: string | number): string {
  const names = channelNames(image);
  const text = String(wanted);
  const layer = image.file?.layers?.find(({ name }) => name === image.file?.layer);
  const found =
    findNamed(names, (name) => name, text) ??
    names.find((name) => layer && name === channelStoredAs(layer, text)) ??
    (/^\d+$/.test(text) ? names[Number(text)] : undefined);
  if (found === undefined)
    throw new UserError(
      'no-channel',
      `There is no channel ${wanted}; the image has ${names.length > 16 ? someNames(names) : names.join(', ')}.`,
      {
        channel: text,
        channels: names,
      },
    );
  return found;
}

/** The plane that holds a channel, and the channel's place in it. */
export function channelOf<Plane extends PlaneInfo>(
  image: ImageInfo & { planes: readonly Plane[] },
  name: string,
): Plane & { index: number } {
  const exact = hasChannel(image, name) ? name : resolveChannel(image, name);
  const plane = planeWith(image, exact) as Plane;
  return Object.assign({ index: 0 }, plane, { index: plane.channels.indexOf(exact) });
}

export const sampleTypeOf = (image: ImageInfo): SampleType => (image.planes[0] as PlaneInfo).type;
export const depthOf = (image: ImageInfo): number | undefined => image.meaning.depth ?? fullDepth(sampleTypeOf(image));

/** Black to white. */
export function nominalRangeOf(image: ImageInfo): Interval {
  const [black, white] = nominalRange(sampleTypeOf(image), depthOf(image));
  return [black, image.meaning.white ?? white];
}

/** As the samples hold it: one typed as 0.1 is the f32 that prints so. */
export function invalidOf(image: ImageInfo): number | undefined {
  const { invalid } = image.meaning;
  return invalid !== undefined && sampleTypeOf(image) === 'f32' ? Math.fround(invalid) : invalid;
}

/** The value at the edge of a distance field whose samples have this range. Textures have it at mid-grey, and others at 0. */
export function edgeOf(image: ImageInfo, [low, high]: Interval): number {
  const type = sampleTypeOf(image);
  const [, white] = nominalRangeOf(image);
  const isTexture = isFloat(type) ? low >= 0 && high <= white : !isSigned(type);
  return image.meaning.edge ?? (isTexture ? white / 2 : 0);
}

export function subsamplingOf(image: ImageInfo): Pair {
  return image.planes.find(({ subsampling: [x, y] }) => x * y > 1)?.subsampling ?? [1, 1];
}

export const isSubsampled = (image: ImageInfo): boolean => subsamplingOf(image).some((factor) => factor > 1);

/** Not quite the opposite of `isSubsampled`: the chroma of a 1x1 image is full-size. */
export const planesAreFullSize = (image: ImageInfo): boolean => image.planes.every((plane) => sameSize(plane, image));

/** The video levels of a channel; unbounded unless it is limited-range Y'CbCr. */
export function legalRangeOf(image: ImageInfo, channel: string): Interval {
  const limited = 'range' in image.meaning && image.meaning.range === 'limited' && channel !== ALPHA;
  return limited ? legalCodes(channel === 'y' ? 'luma' : 'chroma', depthOf(image)) : [-Infinity, Infinity];
}

export const channelLabel = (name: string): string =>
  name.length <= 2 && !/\d/.test(name) ? name.charAt(0).toUpperCase() + name.slice(1) : name;

/** Such as `1920x1080 Y'CbCr 4:2:0 u16 (10 bits)`. */
export function summarise(image: ImageInfo): string {
  const type = sampleTypeOf(image);
  const depth = depthOf(image);
  const labels = channelNames(image).map(channelLabel);
  const subsampling = subsamplingName(subsamplingOf(image))?.split('').join(':') ?? subsamplingOf(image).join('x');
  const pattern = patternOf(image.meaning);
  const models = {
    ycbcr: `Y'CbCr${hasChannel(image, ALPHA) ? 'A' : ''} ${subsampling}`,
    rgb: labels.join(labels.every((label) => label.length === 1) ? '' : ','),
    grey: labels.length > 1 ? 'grey+alpha' : pattern ? `Bayer ${pattern.toUpperCase()}` : '',
    data: labels.length > 1 ? `${labels.length} channels` : '',
  };
  const bits = depth === fullDepth(type) ? '' : `(${depth} bits)`;
  return [formatSize(image), models[image.meaning.model], type, bits].filter(Boolean).join(' ');
}
