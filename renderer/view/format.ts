// Numbers as the window writes them.
import { type ImageInfo, sampleTypeOf } from '../../app/model/image.ts';
import type { Figure } from '../../app/model/norms.ts';
import { bytesPerSample, isFloat, SAMPLE_ARRAYS, type SampleType } from '../../app/model/samples.ts';

export function formatNumber(value: number, digits = 5): string {
  if (!Number.isFinite(value)) return String(value).replace('Infinity', 'Inf');
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e7) return String(value);
  const rounded = Number(value.toPrecision(digits));
  return size < 1e-3 || size >= 1e7 ? rounded.toExponential().replace('e+', 'e') : String(rounded);
}

export const formatFigure = (figure: Figure, digits?: number): string =>
  figure === null ? 'undefined' : formatNumber(figure, digits);

export const formatCount = (count: number): string => count.toLocaleString('en-GB');
export const formatHex = (value: number): string => `0x${value.toString(16).toUpperCase()}`;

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

export const formatZoom = (scale: number): string =>
  scale >= 10 ? `${Math.round(scale)}×` : `${formatNumber(scale * 100, scale < 1 ? 2 : 3)}%`;

export const formatShare = (part: number, whole: number): string => `${formatNumber((100 * part) / (whole || 1), 3)}%`;
