// Where a signal lies on a waveform and on a vectorscope. The steps count by this, and the window rules its lines by it.
import { type ColourMatrix, type MatrixRow, rgbToYcbcrMatrix, triple, type YcbcrCoding } from './colour.ts';
import { depthOf, type ImageInfo } from './image.ts';
import { signalMatrix } from './light.ts';
import { isBt2100 } from './transfer.ts';

export const WAVEFORM_SIZE = { width: 768, height: 512 };
export const VECTORSCOPE_SIZE = { width: 512, height: 512 };

export interface ScopeScale {
  coding: YcbcrCoding;
  /** Bins over all the codes. More than the codes would leave stripes. */
  bins: number;
  /** From red, green and blue of 0 to 1 to the places of Y', Cb and Cr, each from 0 to 1. */
  places: ColourMatrix;
}

/** Y'CbCr keeps its own coding, so its axis is its codes. Anything else is scoped as full-range video. */
export function scopeScaleOf(image: ImageInfo): ScopeScale {
  const { meaning } = image;
  const range = ('range' in meaning && meaning.range) || 'full';
  const matrix = isBt2100(meaning.transfer) ? 'bt2020' : 'bt709';
  const coding: YcbcrCoding = meaning.model === 'ycbcr' ? meaning : { matrix, range, siting: 'centre' };
  const depth = Math.max(depthOf(image) ?? 8, 8);
  const codes = rgbToYcbcrMatrix(coding, { rgb: undefined, ycbcr: depth });
  const places = triple(
    (c): MatrixRow => [...triple((i) => codes[c][i] / 2 ** depth), (codes[c][3] + 0.5) / 2 ** depth],
  );
  return { coding, bins: depth > 8 ? 512 : 256, places };
}

export const placeOf = (row: MatrixRow, [r, g, b]: readonly [number, number, number]): number =>
  row[0] * r + row[1] * g + row[2] * b + row[3];

/** A row on red, green and blue, as a row on the image's samples. */
export function onSamples(row: MatrixRow, image: ImageInfo): MatrixRow {
  const signal = signalMatrix(image);
  const through = (i: 0 | 1 | 2 | 3): number => row[0] * signal[0][i] + row[1] * signal[1][i] + row[2] * signal[2][i];
  // Channels that cancel out then need not be read.
  return [...triple((i) => (Math.abs(through(i)) < 1e-12 ? 0 : through(i))), through(3) + row[3]];
}
