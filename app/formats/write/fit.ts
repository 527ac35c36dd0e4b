// Decides whether a container can hold an image, and says what would help where it cannot.

import { UserError } from '../../model/errors.ts';
import {
  ALPHA,
  channelNames,
  colourChannelNames,
  depthOf,
  hasChannel,
  planesAreFullSize,
  RGB,
  sampleTypeOf,
  summarise,
  YCBCR,
} from '../../model/image.ts';
import { type Note, note } from '../../model/notes.ts';
import { fullDepth, isFloat, isSigned, type SampleType } from '../../model/samples.ts';
import { step } from '../../model/steps.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { toRgb } from '../../steps/colour.ts';
import { convert } from '../../steps/samples.ts';
import { formatInterval, holdsWideIntegers, rangeBeyondNominal } from './clipping.ts';

export interface Capacity {
  label: string;
  types: readonly SampleType[];
  /** The numbers of channels that it holds, if not any. */
  channelCounts?: readonly number[];
  /** It gives channels no meaning, so Y'CbCr 4:4:4 is three channels like any others. */
  anyChannels?: boolean;
  /** It records the names of channels. */
  anyNames?: boolean;
  /** It records the depth of codes that do not fill their type. */
  anyDepth?: boolean;
}

export interface Fitted {
  image: Image;
  /** In the order in which to store them. */
  channels: readonly string[];
  notes: Note[];
}

/** Containers store colour in one order, whatever the image's layout, with alpha last. */
function usualOrder(image: Image): readonly string[] {
  const colours = { rgb: RGB, ycbcr: YCBCR, grey: colourChannelNames(image), data: undefined }[image.meaning.model];
  return colours ? [...colours, ...(hasChannel(image, ALPHA) ? [ALPHA] : [])] : channelNames(image);
}

/** The pixel format nearest to the image that the container holds. */
function suggestion(image: Image, { types, channelCounts }: Capacity): string {
  const alpha = hasChannel(image, ALPHA) && channelCounts?.includes(4) !== false;
  const colour = alpha ? ['rgba', 'rgba64le', 'rgbaf32le'] : ['rgb24', 'rgb48le', 'rgbf32le'];
  const byDepth = channelNames(image).length === 1 ? ['gray', 'gray16le', 'grayf32le'] : colour;
  const float = !types.includes('u8') || (isFloat(sampleTypeOf(image)) && types.includes('f32'));
  return byDepth[float ? 2 : Number((depthOf(image) ?? 16) > 8)] as string;
}

/** A filter's overshoot may be clipped; values far outside are no shades of grey at all. */
const OVERSHOOT = 0.25;

/** The advice for floats that `--to` would ruin. */
async function rangeAdvice(compute: Compute, image: Image, { types }: Capacity): Promise<string | undefined> {
  if (types.includes('f32')) return undefined;
  const isWhole = holdsWideIntegers(image);
  const range = await rangeBeyondNominal(
    compute,
    isWhole ? { ...image, meaning: { ...image.meaning, depth: 16 } } : image,
    isWhole ? 0 : OVERSHOOT,
  );
  if (!range) return undefined;
  const gain = 65535 / (range[1] - range[0] || 1);
  const scaling = JSON.stringify([
    { op: 'convert', type: 'u16', gain: Number(gain.toPrecision(7)), offset: Math.round(-gain * range[0]) },
  ]);
  const remedy =
    image.meaning.kind === 'distance'
      ? 'give --spread PIXELS for 8 bits'
      : `scale them with convert --steps '${scaling}'`;
  return `, whose values run from ${formatInterval(range)}; write .npy or .tif, or ${remedy}`;
}

function otherFormats(image: Image): string[] {
  if (image.meaning.model === 'ycbcr') return ['write .y4m or .yuv'];
  if (planesAreFullSize(image)) return ['write .npy'];
  return isSigned(sampleTypeOf(image)) ? [] : ['write .y4m or .yuv'];
}

function advice(image: Image, capacity: Capacity): string {
  const names = usualOrder(image);
  const converts = image.meaning.model !== 'data' || names.length === 1;
  const remedies = [
    ...(converts ? [`convert it with --to ${suggestion(image, capacity)}`] : []),
    ...(names.length > 1 && capacity.types.includes(sampleTypeOf(image))
      ? [`pick one channel with --plane ${names[0]}`]
      : []),
    ...otherFormats(image),
  ];
  return `; ${remedies.join(', or ')}`;
}

export async function fitTo(compute: Compute, given: Image, capacity: Capacity, path: string): Promise<Fitted> {
  const { label, types, channelCounts, anyChannels, anyNames, anyDepth } = capacity;
  const notes: Note[] = [];
  let image = given;
  if (image.meaning.model === 'ycbcr' && image.meaning.standsForRgb) {
    image = await toRgb(compute, image, step('rgb', {}));
    notes.push(note('converted', `The stored Y'CbCr became RGB, as ${label} has no Y'CbCr.`));
  }
  const channels = usualOrder(image);
  const type = sampleTypeOf(image);
  // Inks or named layers would read back as RGB and alpha.
  const hasOwnNames =
    image.meaning.model === 'data' &&
    channels.length > 1 &&
    channels.length <= 4 &&
    !/^c\d/.test(channels[0] as string);
  const holds =
    (!hasOwnNames || anyNames || anyChannels) &&
    types.includes(type) &&
    channelCounts?.includes(channels.length) !== false &&
    planesAreFullSize(image) &&
    (image.meaning.model !== 'ycbcr' || anyChannels);
  if (!holds) {
    const remedy = (await rangeAdvice(compute, image, capacity)) ?? advice(image, capacity);
    throw new UserError('invalid', `${path}: ${label} cannot hold ${summarise(image)}${remedy}.`);
  }
  if (image.meaning.model === 'ycbcr')
    notes.push(note('converted', `${path} holds Y, Cb and Cr as three plain channels, which read back as RGB.`));
  const depth = depthOf(image);
  if (isFloat(type) || depth === fullDepth(type) || anyDepth || anyChannels) return { image, channels, notes };
  // A mask of noughts and ones would look black, and nothing is lost by making it white.
  if (depth === 1) {
    image = await convert(compute, image, step('convert', { type, rescale: true }));
    notes.push(
      note('converted', `The mask's ones became ${2 ** (fullDepth(type) ?? 8) - 1}, which is white in ${label}.`),
    );
  } else {
    notes.push(
      note(
        'converted',
        `The ${depth}-bit codes are kept as they are in ${label}'s ${fullDepth(type)} bits, so other programs show them dark.`,
      ),
    );
  }
  return { image, channels, notes };
}
