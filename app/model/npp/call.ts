// The NPP call that does what a step does, as C++ with its steps (pitches) and sizes filled in.
import { UserError } from '../errors.ts';
import { perAxis, type Rect, type Size, subsampledRect, wholeOf } from '../geometry.ts';
import {
  ALPHA,
  channelNames,
  channelOf,
  type ImageInfo,
  type PlaneInfo,
  sampleTypeOf,
  subsamplingOf,
  summarise,
} from '../image.ts';
import type { Step } from '../recipe.ts';
import { planResize } from '../resize-plan.ts';
import type { SampleType } from '../samples.ts';
import type { StepOf } from '../steps.ts';
import { checkNppStorage, type NppColour, nppToRgb, nppToYcbcr, rgbFormOf } from './colour.ts';
import { beyondAdvanced, checkNppResize, NPP_MODES } from './resize.ts';

export interface NppCall {
  name: string;
  text: string;
}

/** Arguments, under the names of NPP's parameters. */
type Arguments = Record<string, string | number>;

const TYPE_NAMES: Record<SampleType, string> = { u8: '8u', i8: '8s', u16: '16u', i16: '16s', f32: '32f', f64: '64f' };
const LEAST_DISTANCE_SIDE = 64;

const sizeText = ({ width, height }: Size): string => `NppiSize{${width}, ${height}}`;
const rectText = ({ x, y, width, height }: Rect): string => `NppiRect{${x}, ${y}, ${width}, ${height}}`;
const floatText = (value: number): string => `${value}${/[.e]/.test(String(value)) ? '' : '.0'}f`;

function call(name: string, given: Arguments, before: string[] = []): NppCall {
  const lines = Object.entries(given).map(([parameter, value]) =>
    value === parameter ? `    ${value},` : `    /* ${parameter} */ ${value},`,
  );
  return { name, text: [...before, `${name}_Ctx(`, ...lines, '    nppStreamCtx);'].join('\n') };
}

function callPerPlane(image: ImageInfo, make: (plane: PlaneInfo, index: number, suffix: string) => NppCall): NppCall {
  const calls = image.planes.map((plane, index) => {
    if (plane.channels.length === 2)
      throw new UserError('unsuitable-image', 'NPP has no such function for two interleaved channels.');
    return make(plane, index, image.planes.length > 1 ? `[${index}]` : '');
  });
  return { name: (calls[0] as NppCall).name, text: calls.map(({ text }) => text).join('\n') };
}

/** `side` is the one on which the Y'CbCr planes stand. */
function colourCall(chosen: NppColour, rgb: ImageInfo, ycbcr: ImageInfo, side: 'Src' | 'Dst'): NppCall {
  const { name, order, layout, subsampling, nv12 } = chosen;
  const fits = channelNames(rgb).join('').startsWith(order) && rgbFormOf(rgb).layout === layout;
  const tightStep = rgb.width * { planar: 1, 'three channels': 3, 'four channels': 4 }[layout];
  const rgbStep = fits ? channelOf(rgb, 'r').pitch : tightStep;
  const steps = ['y', 'cb', 'cr'].map((channel) => {
    const { pitch, width, channels } = channelOf(ycbcr, channel);
    return channels.length === 1 || nv12 ? pitch : width;
  });
  const stepPerPlane = subsampling !== '444' && !nv12;
  const before = [
    ...(fits ? [] : [`// NPP has this function for ${order.toUpperCase()} (${layout}), which this image is not.`]),
    ...(stepPerPlane ? [`int steps[3] = {${steps.join(', ')}};`] : []),
  ];
  const buffer = (of: 'Src' | 'Dst'): Arguments => {
    if (of !== side) return { [`p${of}`]: `p${of}`, [`n${of}Step`]: rgbStep };
    return {
      [`p${of}`]: `p${of}`,
      ...(stepPerPlane ? { [`r${of}Step`]: 'steps' } : { [`n${of}Step`]: steps[0] as number }),
    };
  };
  const alpha = name.endsWith('P3C4R') && { nAval: 255 };
  return call(name, { ...buffer('Src'), ...buffer('Dst'), oSizeROI: sizeText(rgb), ...alpha }, before);
}

function encodeCall(source: ImageInfo, result: ImageInfo): NppCall {
  if (source.meaning.model === 'ycbcr' || result.meaning.model !== 'ycbcr') {
    throw new UserError('unsuitable-image', "No NPP call is needed. The source is Y'CbCr already.");
  }
  checkNppStorage(source, sampleTypeOf(result));
  return colourCall(nppToYcbcr(source, result.meaning, subsamplingOf(result)), source, result, 'Dst');
}

function decodeCall(step: StepOf<'rgb'>, source: ImageInfo, result: ImageInfo): NppCall {
  if (source.meaning.model !== 'ycbcr')
    throw new UserError('unsuitable-image', "No NPP call is needed. The source is not Y'CbCr.");
  checkNppStorage(source, sampleTypeOf(result));
  return colourCall(nppToRgb(source, source.meaning, step.order), result, source, 'Src');
}

function resizeCall(step: StepOf<'resize'>, source: ImageInfo, result: ImageInfo): NppCall {
  const { factor } = planResize(source, step);
  checkNppResize(source, step, factor);
  const advanced = step.filter === 'lanczos-advanced';
  const packed = source.planes.some(({ channels }) => channels.length > 1);
  const beyond = beyondAdvanced(source, step);
  if (beyond) throw new UserError('unsuitable-image', beyond);
  if (advanced && packed)
    throw new UserError('unsuitable-image', "NPP's lanczos-advanced takes one channel at a time.");

  const planeCall = (plane: PlaneInfo, index: number, suffix: string, layout: string): NppCall => {
    const [nXShift, nYShift] = perAxis((axis) => step.shift[axis] / plane.subsampling[axis]);
    return call(`nppiResizeSqrPixel_${TYPE_NAMES[plane.type]}_${layout}R${advanced ? '_Advanced' : ''}`, {
      pSrc: `pSrc${suffix}`,
      oSrcSize: sizeText(plane),
      nSrcStep: plane.pitch,
      oSrcROI: rectText(subsampledRect(step.srcRoi ?? wholeOf(source), plane.subsampling)),
      pDst: `pDst${suffix}`,
      nDstStep: (result.planes[index] as PlaneInfo).pitch,
      oDstROI: rectText(subsampledRect(step.dstRoi ?? wholeOf(result), plane.subsampling)),
      nXFactor: factor[0],
      nYFactor: factor[1],
      ...(advanced ? { pBuffer: 'pBuffer' } : { nXShift, nYShift }),
      eInterpolation: NPP_MODES[step.filter] as string,
    });
  };
  const [first, ...others] = source.planes as [PlaneInfo, ...PlaneInfo[]];
  const alike =
    !packed && others.every(({ pitch, subsampling }) => pitch === first.pitch && String(subsampling) === '1,1');
  if (alike && !advanced && [3, 4].includes(source.planes.length))
    return planeCall(first, 0, '', `P${source.planes.length}`);
  return callPerPlane(source, (plane, index, suffix) => {
    const keepsAlpha = step.ignoreAlpha && plane.channels[3] === ALPHA;
    return planeCall(plane, index, suffix, keepsAlpha ? 'AC4' : `C${plane.channels.length}`);
  });
}

function distanceCall(step: StepOf<'distance'>, source: ImageInfo, result: ImageInfo): NppCall {
  if (step.size) throw new UserError('invalid', "NPP gives a distance field only at its source's size.");
  if (Math.min(result.width, result.height) < LEAST_DISTANCE_SIDE) {
    throw new UserError(
      'unsuitable-image',
      `NPP refuses a distance field with a side under ${LEAST_DISTANCE_SIDE} pixels.`,
    );
  }
  const usable = sampleTypeOf(source) === 'f32' && channelNames(source).length === 1;
  const unused = ['Voronoi', 'VoronoiIndices', 'VoronoiRelativeManhattanDistances'].flatMap((output) => [
    [`pDst${output}`, 'nullptr'],
    [`nDst${output}Step`, 0],
  ]);
  return call(
    `nppiSignedDistanceTransformPBA_${step.type === 'f64' ? '32f64f' : '32f'}_C1R`,
    {
      pSrc: 'pSrc',
      nSrcStep: usable ? (source.planes[0] as PlaneInfo).pitch : 4 * result.width,
      nCutoffValue: floatText(usable ? (result.threshold?.value ?? 0.5) : 0.5),
      nSubPixelXShift: floatText(step.shift[0]),
      nSubPixelYShift: floatText(step.shift[1]),
      ...Object.fromEntries(unused),
      pDstTransform: 'pDstTransform',
      nDstTransformStep: (step.type === 'f64' ? 8 : 4) * result.width,
      oSizeROI: sizeText(result),
      pDeviceBuffer: 'pDeviceBuffer',
    },
    ['// pSrc holds Npp32f: 0 outside, 1 inside. The distances that NPP 13.0 returns can be many pixels wrong.'],
  );
}

function normCall(source: ImageInfo): NppCall {
  return callPerPlane(source, ({ type, channels, pitch, ...size }, _, suffix) => {
    if (type === 'f64' || type === 'i8')
      throw new UserError('unsuitable-image', `NPP has no unmasked relative norm for ${summarise(source)}.`);
    const images = { pSrc1: `pSrc1${suffix}`, nSrc1Step: pitch, pSrc2: `pSrc2${suffix}`, nSrc2Step: pitch };
    return call(
      `nppiNormRel_L2_${TYPE_NAMES[type]}_C${channels.length}R`,
      { ...images, oSizeROI: sizeText(size), pNormRel: `pNormRel${suffix}`, pDeviceBuffer: 'pDeviceBuffer' },
      ['// pSrc2 is the reference. Inf and L1 take the same arguments.'],
    );
  });
}

function textureCall({ shift, centre }: StepOf<'texture'>): NppCall {
  const [x, y] = perAxis((axis) => `${'xy'[axis]} + ${floatText(shift[axis] + (centre ? 0.5 : 0))}`);
  return { name: 'tex2D', text: `// cudaFilterModeLinear, cudaAddressModeClamp\ntex2D<float>(texture, ${x}, ${y});` };
}

function callFor(step: Step, source: ImageInfo, result: ImageInfo): NppCall {
  switch (step.op) {
    case 'ycbcr':
      return encodeCall(source, result);
    case 'rgb':
      return decodeCall(step, source, result);
    case 'resize':
      return resizeCall(step, source, result);
    case 'distance':
      return distanceCall(step, source, result);
    case 'difference':
      return normCall(source);
    case 'texture':
      return textureCall(step);
    default:
      throw new UserError('unsuitable-image', `No NPP call stands for the ${step.op} step.`);
  }
}

export const hasNppCall = ({ op }: Step): boolean =>
  ['ycbcr', 'rgb', 'resize', 'distance', 'difference', 'texture'].includes(op);

/** `source` and `result` describe the images before and after the step. `missing` says why NPP has no such call. */
export function nppCall(step: Step, source: ImageInfo, result: ImageInfo): NppCall | { missing: string } {
  try {
    return callFor(step, source, result);
  } catch (error) {
    if (error instanceof UserError) return { missing: error.message };
    throw error;
  }
}
