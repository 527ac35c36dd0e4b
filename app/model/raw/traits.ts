// What a word of a file's name can say of a pixel format.
import { bytesPerWord, type Field } from './fields.ts';
import { chromaOf, fieldsOf, type PixelFormat } from './pixel-formats.ts';
import type { Region } from './regions.ts';

interface Values {
  /** `yuv` is Y'CbCr or its luma alone. */
  model: 'grey' | 'rgb' | 'ycbcr' | 'data' | 'yuv' | 'mosaic';
  /** As in `420`. */
  chroma: string;
  /** The channels as stored, as in `bgra`; or only the colours, as in `bgr`, `vu` and a mosaic's `rggb`. */
  order: string;
  channels: number;
  arrangement: 'planar' | 'semi-planar' | 'packed' | 'interleaved' | 'mipi' | 'unpacked';
  /** The bits of a sample, of its word, or of a pixel: names use all three. */
  bits: number;
  /** Unsigned, signed or float. */
  number: string;
  endian: 'le' | 'be';
  /** Where a code lies in a word that it does not fill. */
  alignment: 'high' | 'low';
}

/** Every value that is true of a format, the most exact first. */
export type Traits = { [Trait in keyof Values]: Values[Trait][] };
/** One value for some of the traits. */
export type Claim = { [Trait in keyof Values]?: Values[Trait] | undefined };

const LETTERS: Record<string, string> = { cb: 'u', cr: 'v', filler: '0' };
const CHROMAS: Record<string, string> = {
  '1,1': '444',
  '2,1': '422',
  '2,2': '420',
  '1,2': '440',
  '4,1': '411',
  '4,4': '410',
};

function storedOrder({ regions }: PixelFormat): string {
  const placeOf = ({ slots: [slot] }: Field): number => 32 * (slot?.byte ?? 0) - (slot?.shift ?? 0);
  return regions
    .flatMap(({ planes }) => planes.flatMap(({ fields }) => fields).sort((a, b) => placeOf(a) - placeOf(b)))
    .map(({ channel }) => LETTERS[channel] ?? channel)
    .join('');
}

function arrangementsOf(format: PixelFormat, channels: number): Values['arrangement'][] {
  const { regions } = format;
  const { slots, padding } = fieldsOf(format)[0] as Field;
  // Of one channel, "packed" says that codes leave no bits spare.
  if (slots[0]?.top !== undefined) return ['mipi', 'packed'];
  if (channels === 1) return ['unpacked', 'planar', 'interleaved', ...(padding ? [] : ['packed' as const])];
  if (regions.length === channels) return ['planar'];
  return [regions.length === 1 ? 'packed' : 'semi-planar', 'interleaved'];
}

export function traitsOf(format: PixelFormat): Traits {
  const fields = fieldsOf(format);
  const { word, bits, bigEndian, padding } = fields[0] as Field;
  const [order, wordBits] = [storedOrder(format), 8 * bytesPerWord(word)];
  const model = order.includes('u') ? 'ycbcr' : order.includes('g') ? 'rgb' : order.includes('y') ? 'grey' : 'data';
  const pixelBits = format.regions.reduce(
    (sum, { bytes, pixels, down }: Region) => sum + (8 * bytes) / pixels / down,
    0,
  );
  const isBytes = wordBits === 8;
  return {
    model: format.pattern ? ['mosaic'] : model === 'ycbcr' || model === 'grey' ? [model, 'yuv'] : [model],
    chroma: [model === 'grey' ? '400' : (CHROMAS[String(chromaOf(format))] as string)],
    order: [format.pattern ?? order, order.replace(/[ay]/g, '')],
    channels: [fields.length, fields.length + Number(order.includes('0') && model !== 'data')],
    arrangement: arrangementsOf(format, fields.length),
    bits: [format.depth ?? (bits || wordBits), wordBits, ...(pixelBits >= 24 ? [pixelBits] : [])],
    number: [word.charAt(0)],
    endian: isBytes ? ['le', 'be'] : [bigEndian ? 'be' : 'le'],
    // Beside 16 whole bits, `msb` can only mean the order of bytes.
    alignment: isBytes ? ['low', 'high'] : [bits && padding ? 'high' : 'low'],
  };
}

export const meets = (traits: Traits, claim: Claim): boolean =>
  Object.entries(claim).every(
    ([trait, value]) => value === undefined || (traits[trait as keyof Traits] as unknown[]).includes(value),
  );

/** `claim`, less the traits that any of `others` speaks of. */
export const without = (claim: Claim, others: readonly Claim[]): Claim =>
  Object.fromEntries(Object.entries(claim).filter(([trait]) => !others.some((other) => trait in other)));
