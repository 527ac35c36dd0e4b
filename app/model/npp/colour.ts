import { type ColourMatrix, rgbToYcbcrMatrix, type YcbcrCoding, ycbcrToRgbMatrix } from '../colour.ts';
import type { Pair, Size } from '../geometry.ts';

export interface NppColour {
  matrix: ColourMatrix;
  /** Selects the arithmetic in native/core/npp_colour.h. */
  nppRecipe: number;
  /** The part of the picture that NPP writes. */
  written: Size;
}

export function nppToYcbcr(coding: YcbcrCoding, _subsampling: Pair, size: Size): NppColour {
  return { matrix: rgbToYcbcrMatrix(coding, { rgb: 8, ycbcr: 8 }), nppRecipe: 1, written: size };
}

export function nppToRgb(coding: YcbcrCoding, _subsampling: Pair, size: Size): NppColour {
  return { matrix: ycbcrToRgbMatrix(coding, { rgb: 8, ycbcr: 8 }), nppRecipe: 1, written: size };
}
