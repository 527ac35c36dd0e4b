// The layout of a raw file: how it is written, and where that puts every plane.
import { UserError } from '../errors.ts';
import { formatSize, type Size, subsampledRect, wholeOf } from '../geometry.ts';
import { checkSize } from '../limits.ts';
import { bytesPerWord, type Field, type StoredPlane } from './fields.ts';
import { fieldsOf, findPixelFormat, type PixelFormat } from './pixel-formats.ts';
import { FILLER, type Region } from './regions.ts';

/**
 * `pitch`, `rows` and `offset` are the first plane's, and the later planes follow suit unless they have their own.
 * Offsets count from the start of the file. `step` is the distance from one frame to the next.
 * `pixelstride` is Android's: the bytes from one chroma sample to the next, in planes that end at their last sample.
 */
export const LAYOUT_KEYS = [
  'pitch',
  'rows',
  'offset',
  'pitch1',
  'pitch2',
  'pitch3',
  'offset1',
  'offset2',
  'offset3',
  'step',
  'pixelstride',
] as const;
type LayoutKey = (typeof LAYOUT_KEYS)[number];

export type Padding = { [Key in LayoutKey]?: number | undefined };
export interface RawLayout extends Size, Padding {
  format: string;
}

export interface Plan {
  format: PixelFormat;
  /** The planes of frame 0, with offsets from `start`. */
  planes: StoredPlane[];
  /** The same with the filler that a writer sets. */
  withFiller: StoredPlane[];
  start: number;
  /** Up to the last sample of a frame. */
  neededBytes: number;
  frameBytes: number;
}

export const RAW_SYNTAX = 'FORMAT:WxH[,pitch=BYTES][,rows=N][,offset=BYTES]';
const MAX_PITCH = 2 ** 31 - 1;
const MAX_FRAME_BYTES = 2 ** 37;

/** Which of the user's settings a layout came from: that of a file to read, or of one to write. */
type Setting = 'raw' | 'to';

export function pixelFormat(name: string, setting: Setting = 'raw'): PixelFormat {
  const format = findPixelFormat(name);
  if (format) return format;
  throw new UserError(
    'invalid',
    `${name || 'An empty name'} is no pixel format; use ffmpeg's name, such as nv12, p010le or rgb24, or a type and a count, such as f32x3.`,
    { setting },
  );
}

/** The parts of a layout, whose size may be left out. */
export function parseLayout(text: string, setting: Setting): Partial<Size> & Padding & { format: string } {
  const fault = (cause: string): UserError => new UserError('invalid', `In ${text}, ${cause}.`, { setting });
  const [head = '', ...parts] = text.toLowerCase().replace(/\s/g, '').split(',');
  const [name = '', ...sizes] = head.split(':');
  const size = /^(-?\d+)[x×](-?\d+)$/.exec(sizes.join(':'));
  if (sizes.length > 0 && !size) throw fault('the size must be two whole numbers, as in 1920x1080');
  const padding: Padding = {};
  for (const part of parts) {
    const [, name = part, value = ''] = /^(.*?)=(.*)$/.exec(part) ?? [];
    const key = LAYOUT_KEYS.find((known) => known === name);
    if (!key) throw fault(`there is no setting "${name}"; the form is ${RAW_SYNTAX}`);
    if (key in padding) throw fault(`${key} is given twice`);
    if (!/^(\d{1,15}|0x[\da-f]{1,12})$/.test(value)) throw fault(`${key} must be a whole number, 0 or more`);
    padding[key] = Number(value);
  }
  return {
    format: pixelFormat(name, setting).name,
    ...(size && { width: Number(size[1]), height: Number(size[2]) }),
    ...padding,
  };
}

export function parseRaw(text: string): RawLayout {
  const { width, height, ...rest } = parseLayout(text, 'raw');
  if (width === undefined || height === undefined)
    throw new UserError('invalid', `${text} has no size; the form is ${RAW_SYNTAX}.`, { setting: 'raw' });
  const layout = { ...rest, width, height };
  planLayout(layout);
  return layout;
}

export function formatRaw(layout: RawLayout): string {
  const settings = LAYOUT_KEYS.flatMap((key) => (layout[key] === undefined ? [] : [`${key}=${layout[key]}`]));
  return [`${layout.format}:${formatSize(layout)}`, ...settings].join(',');
}

export const leastPitch = ({ pixels, bytes }: Region, width: number): number => Math.ceil(width / pixels) * bytes;

/** A later plane's pitch shrinks or grows with its rows: half for the chroma of yuv420p, the same for NV12's. */
function followingPitch(layout: RawLayout, format: PixelFormat, region: Region): number {
  const first = format.regions[0] as Region;
  const least = leastPitch(region, layout.width);
  if (layout.pitch === undefined) return least;
  const word = bytesPerWord((fieldsOf(format)[0] as Field).word);
  const scaled = (layout.pitch * region.bytes * first.pixels) / (region.pixels * first.bytes);
  return Math.max(least, region === first ? layout.pitch : Math.ceil(scaled / word) * word);
}

/** Spreads the chroma samples of a planar format. */
function withPixelStride(format: PixelFormat, stride: number): PixelFormat {
  const spread = (region: Region): Region => ({
    ...region,
    bytes: stride,
    planes: region.planes.map((plane) => ({
      ...plane,
      fields: plane.fields.map((field) => ({ ...field, step: stride })),
    })),
  });
  return { ...format, regions: format.regions.map((region, index) => (index > 0 ? spread(region) : region)) };
}

export function planLayout(
  layout: RawLayout,
  setting: Setting = 'raw',
  given = pixelFormat(layout.format, setting),
): Plan {
  const { width, height, rows = height, pixelstride } = layout;
  const refuse = (cause: string): never => {
    throw new UserError('invalid', `In ${formatRaw(layout)}, ${cause}.`, { setting });
  };
  checkSize('The size of the layout', width, height, { setting });
  const sampleBytes = given.regions[0]?.bytes ?? 1;
  if (pixelstride !== undefined) {
    const isPlanar = given.regions.length === 3 && fieldsOf(given).some(({ channel }) => channel === 'cb');
    if (!isPlanar) refuse(`a pixel stride needs three planes of Y'CbCr, as in yuv420p`);
    if (pixelstride < sampleBytes) refuse(`the pixel stride is less than a sample's ${sampleBytes} bytes`);
  }
  const format = pixelstride === undefined ? given : withPixelStride(given, pixelstride);
  if (rows < height) refuse(`rows is ${rows}, less than the height`);
  const spare = LAYOUT_KEYS.find((key) => layout[key] !== undefined && Number(key.at(-1)) >= format.regions.length);
  if (spare) refuse(`${spare} names a plane that ${format.name} lacks`);

  let next = 0;
  const placed = format.regions.map((region, index) => {
    const own = (key: string): number | undefined => layout[`${key}${index || ''}` as LayoutKey];
    const least = leastPitch(region, width) - (pixelstride === undefined ? 0 : region.bytes - sampleBytes);
    const pitch = own('pitch') ?? followingPitch(layout, format, region);
    if (pitch < least)
      refuse(
        `the pitch of plane ${region.planes.flatMap(({ fields }) => fields.map(({ channel }) => channel)).join('')} is ${pitch}, but a row needs ${least} bytes`,
      );
    if (pitch > MAX_PITCH) refuse(`the pitch is past the limit of ${MAX_PITCH} bytes`);
    const offset = own('offset') ?? next;
    const last = offset + pitch * (Math.ceil(height / region.down) - 1) + least;
    next =
      pixelstride !== undefined && layout.rows === undefined ? last : offset + pitch * Math.ceil(rows / region.down);
    return { region, pitch, offset, end: next, last };
  });
  const start = Math.min(...placed.map(({ offset }) => offset));
  const neededBytes = Math.max(...placed.map(({ last }) => last)) - start;
  const frameBytes = layout.step ?? Math.max(...placed.map(({ end }) => end)) - start;
  if (frameBytes < neededBytes) refuse(`the step is ${frameBytes}, but a frame needs ${neededBytes} bytes`);
  if (frameBytes > MAX_FRAME_BYTES) refuse(`a frame is past the limit of ${MAX_FRAME_BYTES} bytes`);

  const withFiller = placed.flatMap(({ region, pitch, offset }) =>
    region.planes.map(({ subsampling, fields }): StoredPlane => {
      const size = subsampledRect(wholeOf(layout), subsampling);
      return { width: size.width, height: size.height, subsampling, fields, pitch, offset: offset - start };
    }),
  );
  const planes = withFiller.map((plane) => ({
    ...plane,
    fields: plane.fields.filter(({ channel }) => channel !== FILLER),
  }));
  return { format, planes, withFiller, start, neededBytes, frameBytes };
}

/** The last frame may stop at its last sample, without the padding after it. */
export function countFrames(
  { start, neededBytes, frameBytes }: Plan,
  fileBytes: number,
): { frames: number; leftOver: number } {
  const bytes = Math.max(fileBytes - start, 0);
  const frames = Math.floor((bytes - neededBytes) / frameBytes) + 1;
  return { frames, leftOver: Math.max(bytes - frames * frameBytes, 0) };
}

/** Many dumps pad the rows of every plane but the last. The file's size tells which kind of sequence it is. */
export function settleStep(layout: RawLayout, fileBytes: number): RawLayout {
  const plan = planLayout(layout);
  const last = plan.planes.at(-1) as StoredPlane;
  const step = Math.max(last.offset + last.pitch * last.height, plan.neededBytes);
  const bytes = fileBytes - plan.start;
  const divides = bytes % step === 0 && bytes > step && countFrames(plan, fileBytes).leftOver > 0;
  return layout.step === undefined && divides && plan.format.regions.length > 1 ? { ...layout, step } : layout;
}
