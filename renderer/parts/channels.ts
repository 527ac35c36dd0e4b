// How the window writes a channel's name and its samples.
import { formatNumber, formatSample } from '../../app/model/figures.ts';
import { channelLabel, type ImageInfo, sampleTypeOf } from '../../app/model/image.ts';
import { isFloat, SAMPLE_ARRAYS, type SampleType } from '../../app/model/samples.ts';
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

/** An 8-bit distance field holds codes, which are not distances until they are scaled. */
export const valueName = (name: string, image: ImageInfo): string =>
  name === 'distance' && !isFloat(sampleTypeOf(image)) ? 'code' : name;

export const planeName = (name: string): string => label(channelLabel(name));

/** The bits of a sample, most significant first. */
function bitsOf(value: number, type: SampleType): string {
  const bytes = new Uint8Array(SAMPLE_ARRAYS[type].of(value).buffer).reverse();
  return Array.from(bytes, (byte) => byte.toString(16).toUpperCase().padStart(2, '0')).join('');
}

/** A stored sample: in full, unless `digits` limits a float. */
export function formatValue(value: number, image: ImageInfo, hex: boolean, digits?: number): string {
  const type = sampleTypeOf(image);
  if (hex) return bitsOf(value, type);
  return digits === undefined ? formatSample(value, type === 'f64') : formatNumber(value, digits);
}
