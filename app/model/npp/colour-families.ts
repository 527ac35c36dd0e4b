// NPP's 8-bit colour functions, grouped by the arithmetic they share. The constants reproduce all 2^24 inputs.
import type { ColourMatrix, MatrixName, RangeName } from '../colour.ts';

/** The bits of a job's `nppRecipe`; see native/core/npp_colour.h. */
const RECIPE = { plain: 1, chromaFromLuma: 3, reservedCodes: 5, cbBeforeCr: 9 };

export interface NppArithmetic {
  matrix: ColourMatrix;
  nppRecipe: number;
}

export interface NppFamily extends NppArithmetic {
  /** The setting that stands for these functions. */
  coding: `${MatrixName} ${RangeName}`;
  /** For each `nppi<stem>_8u_<layout>R`, the stem and its layouts. */
  functions: Record<string, string>;
}

const JPEG_LUMA = [0.299, 0.587, 0.114, 0] as const;

export const TO_YCBCR: readonly NppFamily[] = [
  {
    coding: 'bt601 limited',
    matrix: [
      [0.257, 0.504, 0.098, 16],
      [-0.148, -0.291, 0.439, 128],
      [0.439, -0.368, -0.071, 128],
    ],
    nppRecipe: RECIPE.plain,
    functions: {
      RGBToYCbCr: 'C3P3 AC4P3 P3',
      BGRToYCbCr: 'C3P3 AC4P3',
      RGBToYCbCr422: 'C3P3',
      BGRToYCbCr422: 'C3P3 AC4P3',
      RGBToYCbCr420: 'C3P3',
      BGRToYCbCr420: 'C3P3 AC4P3',
      RGBToYCbCr411: 'C3P3 AC4P3',
      BGRToYCbCr411: 'C3P3 AC4P3',
    },
  },
  {
    coding: 'bt601 full',
    matrix: [JPEG_LUMA, [-0.168736, -0.331264, 0.5, 128], [0.5, -0.418688, -0.081312, 128]],
    nppRecipe: RECIPE.plain,
    functions: {
      RGBToYCbCr444_JPEG: 'C3P3 P3',
      BGRToYCbCr444_JPEG: 'C3P3 P3',
      RGBToYCbCr422_JPEG: 'C3P3',
      BGRToYCbCr422_JPEG: 'C3P3',
      RGBToYCbCr420_JPEG: 'C3P3',
      BGRToYCbCr420_JPEG: 'C3P3',
      RGBToYCbCr411_JPEG: 'C3P3',
      BGRToYCbCr411_JPEG: 'C3P3',
    },
  },
  {
    coding: 'bt709 limited',
    matrix: [
      [0.183, 0.614, 0.062, 16],
      [-0.101, -0.338, 0.439, 128],
      [0.439, -0.399, -0.04, 128],
    ],
    nppRecipe: RECIPE.plain,
    functions: { BGRToYCbCr420_709CSC: 'C3P3 AC4P3' },
  },
  {
    coding: 'bt709 full',
    matrix: [
      [0.213, 0.715, 0.072, 0],
      [-0.117, -0.394, 0.511, 128],
      [0.511, -0.464, -0.047, 128],
    ],
    nppRecipe: RECIPE.reservedCodes,
    functions: { BGRToYCbCr420_709HDTV: 'AC4P3' },
  },
  {
    coding: 'analogue full',
    matrix: [JPEG_LUMA, [0, 0, 0.492, 128], [0.877, 0, 0, 128]],
    nppRecipe: RECIPE.chromaFromLuma,
    functions: {
      RGBToYUV: 'C3P3 P3',
      BGRToYUV: 'C3P3 P3',
      RGBToYUV422: 'C3P3 P3',
      RGBToYUV420: 'C3P3 P3',
      BGRToYUV420: 'AC4P3',
    },
  },
];

function decoding(
  [gain, black]: [number, number],
  [redFromCr, greenFromCb, greenFromCr, blueFromCb]: [number, number, number, number],
): ColourMatrix {
  return [
    [gain, 0, redFromCr, black],
    [gain, greenFromCb, greenFromCr, black],
    [gain, blueFromCb, 0, black],
  ];
}

export const TO_RGB: readonly NppFamily[] = [
  {
    coding: 'bt601 limited',
    matrix: decoding([1.164, 16], [1.596, -0.392, -0.813, 2.017]),
    nppRecipe: RECIPE.plain,
    functions: {
      YCbCrToRGB: 'P3C3 P3C4',
      YCbCrToBGR: 'P3C3 P3C4',
      YCbCr422ToRGB: 'P3C3',
      YCbCr422ToBGR: 'P3C3',
      YCbCr420ToRGB: 'P3C3',
      YCbCr420ToBGR: 'P3C3 P3C4',
      YCbCr411ToRGB: 'P3C3 P3C4',
      YCbCr411ToBGR: 'P3C3 P3C4',
    },
  },
  {
    coding: 'bt601 full',
    matrix: decoding([1, 0], [1.402, -0.3441363, -0.7141363, 1.772]),
    nppRecipe: RECIPE.cbBeforeCr,
    functions: {
      YCbCr444ToRGB_JPEG: 'P3C3',
      YCbCr444ToBGR_JPEG: 'P3C3',
      YCbCr422ToRGB_JPEG: 'P3C3',
      YCbCr422ToBGR_JPEG: 'P3C3',
      YCbCr420ToRGB_JPEG: 'P3C3',
      YCbCr420ToBGR_JPEG: 'P3C3',
      YCbCr411ToRGB_JPEG: 'P3C3',
      YCbCr411ToBGR_JPEG: 'P3C3',
    },
  },
  {
    coding: 'bt709 limited',
    matrix: decoding([1.164, 16], [1.793, -0.213, -0.534, 2.115]),
    nppRecipe: RECIPE.plain,
    functions: {
      YCbCrToBGR_709CSC: 'P3C3 P3C4',
      YCbCr420ToBGR_709CSC: 'P3C3',
      NV12ToRGB_709CSC: 'P2C3',
      NV12ToBGR_709CSC: 'P2C3',
    },
  },
  {
    coding: 'bt709 full',
    matrix: decoding([1, 0], [1.54, -0.183, -0.459, 1.816]),
    nppRecipe: RECIPE.plain,
    functions: { YCbCr420ToBGR_709HDTV: 'P3C4' },
  },
  {
    coding: 'bt709 full',
    matrix: decoding([1, 0], [1.28033, -0.21482, -0.38059, 2.12798]),
    nppRecipe: RECIPE.plain,
    functions: { NV12ToRGB_709HDTV: 'P2C3', NV12ToBGR_709HDTV: 'P2C3' },
  },
  {
    coding: 'analogue full',
    matrix: decoding([1, 0], [1.13983, -0.39465, -0.5806, 2.03211]),
    nppRecipe: RECIPE.cbBeforeCr,
    functions: {
      YUVToRGB: 'P3C3',
      YUVToBGR: 'P3C3',
      YUV422ToRGB: 'P3C3 P3AC4',
      YUV420ToRGB: 'P3C3 P3AC4',
      YUV420ToBGR: 'P3C3',
      NV12ToRGB: 'P2C3',
      NV12ToBGR: 'P2C3',
    },
  },
];
