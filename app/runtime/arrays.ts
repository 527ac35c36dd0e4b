// Images from and to typed arrays.

import { DEFAULT_CODING, SUBSAMPLING_FACTORS, type Subsampling, type YcbcrCoding } from '../model/colour.ts';
import { UserError } from '../model/errors.ts';
import { type Pair, type Size, subsampledRect, wholeOf } from '../model/geometry.ts';
import { ALPHA, channelOf, RGB, rowBytes, YCBCR } from '../model/image.ts';
import { checkPitch, checkSize } from '../model/limits.ts';
import { type Meaning, meaningOf, withFacts, ycbcrMeaning } from '../model/meaning.ts';
import { SAMPLE_ARRAYS, SAMPLE_TYPES, type Samples, type SampleType } from '../model/samples.ts';
import { addon, type Image, type Plane } from './addon.ts';
import { withCompute } from './compute.ts';
import { checkMemory } from './memory.ts';
import { handOver } from './ownership.ts';
import { interleave, readPlane } from './planes.ts';

export interface PlaneData {
  data: Samples | Uint8ClampedArray;
  /** Names, such as `['b', 'g', 'r']`, or a count: 1 is grey, 2 grey and alpha, 3 RGB, 4 RGBA. */
  channels?: readonly string[] | number;
  /** Bytes from one row to the next. Rows are packed by default. */
  pitch?: number;
}

export type ImageData = Size &
  (PlaneData | { planes: readonly PlaneData[] }) &
  Partial<YcbcrCoding> & {
    /** Of the channels cb and cr. */
    subsampling?: Subsampling;
    /** The bits that integer samples use. */
    depth?: number;
  };

const USUAL_CHANNELS = [['y'], ['y', ALPHA], RGB, [...RGB, ALPHA]] as const;

/** What a count of channels means when nothing else says. */
export function usualChannels(count: number): readonly string[] {
  const names = USUAL_CHANNELS[count - 1];
  if (!names) throw new UserError('invalid', `A plane has 1 to 4 channels, not ${count}.`);
  return names;
}

/** The colour model that a set of channel names implies. */
export function modelOf(names: readonly string[]): Meaning['model'] {
  const colours = String(names.filter((name) => name !== ALPHA).sort());
  if (colours === String(RGB.toSorted())) return 'rgb';
  if (colours === String(YCBCR.toSorted())) return 'ycbcr';
  return colours === 'y' ? 'grey' : 'data';
}

function typeOf(data: PlaneData['data']): SampleType {
  const type =
    data instanceof Uint8ClampedArray ? 'u8' : SAMPLE_TYPES.find((name) => data instanceof SAMPLE_ARRAYS[name]);
  if (!type) throw new UserError('invalid', `The samples must be a typed array of ${SAMPLE_TYPES.join(', ')}.`);
  return type;
}

function planeOf(image: ImageData, { data, channels: given = 1, pitch: givenPitch }: PlaneData): Plane {
  const channels = typeof given === 'number' ? usualChannels(given) : given;
  usualChannels(channels.length);
  const isChroma = channels.every((name) => name === 'cb' || name === 'cr');
  const subsampling: Pair = isChroma ? SUBSAMPLING_FACTORS[image.subsampling ?? '444'] : [1, 1];
  const { width, height } = subsampledRect(wholeOf(image), subsampling);
  const shape = { width, height, channels, type: typeOf(data), subsampling };
  const pitch = givenPitch ?? rowBytes(shape);
  const name = channels.join('');
  checkPitch(name, pitch, rowBytes(shape), data.BYTES_PER_ELEMENT);
  const needed = pitch * (height - 1) + rowBytes(shape);
  // With no pitch, spare samples mean a forgotten channel count or padding, and a sheared picture.
  if (data.byteLength < needed || (givenPitch === undefined && data.byteLength > needed)) {
    throw new UserError(
      'invalid',
      `Plane ${name} has ${data.byteLength} bytes, but ${height} rows at pitch ${pitch} need ${needed}.`,
    );
  }
  checkMemory('The image', data.byteLength);
  return { ...shape, pitch, offset: 0, memory: addon.upload(data) };
}

/** Copies typed arrays into an image. */
export function createImage(image: ImageData): Image {
  const { width, height, depth } = image;
  checkSize('The image', width, height);
  const planes = ('planes' in image ? image.planes : [image]).map((plane) => planeOf(image, plane));
  const names = planes.flatMap((plane) => plane.channels);
  if (names.length === 0 || new Set(names).size < names.length) {
    throw new UserError(
      'invalid',
      `Each plane needs channel names of its own, but they are ${names.join(', ') || 'missing'}.`,
    );
  }
  if (new Set(planes.map((plane) => plane.type)).size > 1)
    throw new UserError('invalid', 'All planes need one sample type.');
  const model = modelOf(names);
  const { matrix, range, siting } = image;
  const meaning =
    model === 'ycbcr'
      ? withFacts(ycbcrMeaning('guess', DEFAULT_CODING), 'user', { kind: 'colour', depth, matrix, range, siting })
      : meaningOf(model, 'user', { depth });
  return handOver({ width, height, planes, meaning, notes: [] });
}

/** A copy of an image's samples with rows packed: of one channel, or of the image's only plane, interleaved. */
export async function readSamples(image: Image, channel?: string | number): Promise<Samples> {
  if (channel === undefined) {
    const [only, ...others] = image.planes;
    if (only && others.length === 0) return withCompute('auto', (compute) => readPlane(compute, only));
    throw new UserError('invalid', `The image has ${image.planes.length} planes, so name the channel to read.`);
  }
  const source = channelOf(image, String(channel));
  return withCompute('auto', async (compute) => readPlane(compute, await interleave(compute, [source], ['samples'])));
}
