// How the window writes a channel's name and its samples.
import { channelLabel, type ImageInfo, sampleTypeOf } from '../../app/model/image.ts';
import { bytesPerSample, isFloat, SAMPLE_ARRAYS, type SampleType } from '../../app/model/samples.ts';
import { formatNumber } from '../ui/format.ts';
import { label } from '../ui/names.ts';
import { PLAIN_INK } from '../ui/Plot.tsx';

const CHANNEL_COLOURS: Partial<Record<string, string>> = {
  r: '#f0736a',
  g: '#62c584',
  b: '#6ba6f8',
  cb: '#6ba6f8',
  cr: '#f0736a',
  a: '#8a8d93',
};
export const channelColour = (name: string): string => CHANNEL_COLOURS[name] ?? PLAIN_INK;

export const planeName = (name: string): string => label(channelLabel(name));

/** The bits of a sample, most significant first. */
function bitsOf(value: number, type: SampleType): string {
  const bytes = new Uint8Array(SAMPLE_ARRAYS[type].of(value).buffer).reverse();
  return Array.from(bytes, (byte) => byte.toString(16).toUpperCase().padStart(2, '0')).join('');
}

/** The fewest digits that tell a float from its neighbours. */
function exactly(value: number, type: SampleType): string {
  const same = (digits: number): boolean => SAMPLE_ARRAYS[type].of(Number(value.toPrecision(digits)))[0] === value;
  return formatNumber(value, (bytesPerSample(type) === 4 ? [6, 7, 8, 9] : [15, 16, 17]).find(same));
}

/** A stored sample: in full, unless `digits` limits a float. */
export function formatValue(value: number, image: ImageInfo, hex: boolean, digits?: number): string {
  const type = sampleTypeOf(image);
  if (hex) return bitsOf(value, type);
  return isFloat(type) && digits === undefined ? exactly(value, type) : formatNumber(value, digits);
}
