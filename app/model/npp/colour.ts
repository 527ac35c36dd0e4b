// Which of NPP's colour functions a setting stands for, and what that function writes.
import { subsamplingName, type YcbcrCoding } from '../colour.ts';
import { UserError } from '../errors.ts';
import type { Pair, Size } from '../geometry.ts';
import { ALPHA, channelNames, depthOf, hasChannel, type ImageInfo, sampleTypeOf, subsamplingOf } from '../image.ts';
import type { SampleType } from '../samples.ts';
import { type NppArithmetic, type NppFamily, TO_RGB, TO_YCBCR } from './colour-families.ts';

export type RgbLayout = 'planar' | 'three channels' | 'four channels';

/** How the buffer on the RGB side is laid out. */
export interface RgbForm {
  order: 'rgb' | 'bgr';
  layout: RgbLayout;
}

interface ColourFunction extends NppArithmetic, RgbForm {
  name: string;
  coding: string;
  subsampling: string;
  nv12: boolean;
}

export interface NppColour extends ColourFunction {
  /** The part of the picture that NPP writes. */
  written: Size;
}

function listFunctions(families: readonly NppFamily[]): ColourFunction[] {
  return families.flatMap(({ functions, ...family }) =>
    Object.entries(functions).flatMap(([stem, layouts]) =>
      layouts.split(' ').map((layout) => ({
        ...family,
        name: `nppi${stem}_8u_${layout}R`,
        order: stem.includes('BGR') ? 'bgr' : 'rgb',
        layout: layout.includes('C4') ? 'four channels' : layout.includes('C3') ? 'three channels' : 'planar',
        subsampling: stem.replace('NV12', '420').match(/4\d\d/)?.[0] ?? '444',
        nv12: stem.startsWith('NV12'),
      })),
    ),
  );
}

const ENCODERS = listFunctions(TO_YCBCR);
const DECODERS = listFunctions(TO_RGB);

const withColons = (subsampling: string): string => [...subsampling].join(':');

/** Channel order and layout leave the arithmetic alone, so a function for another form serves if none fits. */
function choose(
  functions: ColourFunction[],
  direction: 'to' | 'from',
  { matrix, range }: YcbcrCoding,
  subsampling: Pair,
  form: RgbForm,
): ColourFunction {
  const family = functions.filter(({ coding }) => coding === `${matrix} ${range}`);
  const misfit = ({ nv12, layout, order }: ColourFunction): number =>
    4 * Number(!nv12) + 2 * Number(layout !== form.layout) + Number(order !== form.order);
  const [best] = family
    .filter((candidate) => candidate.subsampling === subsamplingName(subsampling))
    .sort((a, b) => misfit(a) - misfit(b));
  if (best) return best;
  const offered = [...new Set(family.map((candidate) => withColons(candidate.subsampling)))];
  const only = offered.length > 0 ? ` only at ${offered.join(', ')}` : '';
  throw new UserError(
    'unsuitable-image',
    `NPP ${only ? 'converts' : 'does not convert'} ${direction} ${range}-range ${matrix}${only}.`,
  );
}

export function rgbFormOf(image: ImageInfo): RgbForm {
  const names = channelNames(image);
  const packed = hasChannel(image, ALPHA) ? 'four channels' : 'three channels';
  return {
    order: names.indexOf('b') < names.indexOf('r') ? 'bgr' : 'rgb',
    layout: image.planes.length > 1 ? 'planar' : packed,
  };
}

export function checkNppStorage(source: ImageInfo, resultType: SampleType): void {
  if (sampleTypeOf(source) === 'u8' && depthOf(source) === 8 && resultType === 'u8') return;
  throw new UserError('unsuitable-image', 'NPP converts colour only at 8 bits.');
}

const wholeBlocks = ({ width, height }: Size, [across, down]: Pair): Size => ({
  width: width - (width % across),
  height: height - (height % down),
});

export function nppToYcbcr(image: ImageInfo, coding: YcbcrCoding, subsampling: Pair): NppColour {
  const chosen = choose(ENCODERS, 'to', coding, subsampling, rgbFormOf(image));
  if (coding.siting !== 'centre' && chosen.subsampling !== '444') {
    throw new UserError(
      'unsuitable-image',
      `NPP averages chroma over whole blocks, so its siting is centre, not ${coding.siting}.`,
    );
  }
  return { ...chosen, written: wholeBlocks(image, subsampling) };
}

/** Three-channel results lose an odd last row, even at 4:2:2, or at 4:1:1 the columns of an incomplete block. */
function decodedBlock({ name, subsampling, nv12 }: ColourFunction): Pair {
  if (nv12 || subsampling === '444' || name.endsWith('P3C4R')) return [1, 1];
  return subsampling === '411' ? [4, 1] : [1, 2];
}

export function nppToRgb(image: ImageInfo, coding: YcbcrCoding, order: RgbForm['order']): NppColour {
  const isNv12 = image.planes.some(({ channels }) => String(channels) === 'cb,cr');
  const usable = DECODERS.filter(({ nv12 }) => isNv12 || !nv12);
  const layout = hasChannel(image, ALPHA) ? 'four channels' : 'three channels';
  const chosen = choose(usable, 'from', coding, subsamplingOf(image), { order, layout });
  if (chosen.nv12 && image.width % 2)
    throw new UserError('unsuitable-image', `${chosen.name} refuses the odd width ${image.width}.`);
  return { ...chosen, written: wholeBlocks(image, decodedBlock(chosen)) };
}
