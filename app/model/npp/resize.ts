// Where nppiResizeSqrPixel samples and what it writes, along one axis of one plane.
import { UserError } from '../errors.ts';
import { type FilterName, type Kernel, kernelOf } from '../filters.ts';
import { type Axis, clamp, type Pair, type Size, type Span } from '../geometry.ts';
import { type ImageInfo, type PlaneInfo, sampleTypeOf } from '../image.ts';
import type { StepOf } from '../steps.ts';
import { kernelTaps, singleTap, type Taps } from '../taps.ts';

const f32 = Math.fround;

export const NPP_MODES: Partial<Record<FilterName, string>> = {
  nearest: 'NPPI_INTER_NN',
  linear: 'NPPI_INTER_LINEAR',
  cubic: 'NPPI_INTER_CUBIC',
  super: 'NPPI_INTER_SUPER',
  lanczos: 'NPPI_INTER_LANCZOS',
  'lanczos-advanced': 'NPPI_INTER_LANCZOS3_ADVANCED',
};

function refusal(image: ImageInfo, { filter, antialias }: StepOf<'resize'>, factor: Pair, roi: Size): string | false {
  if (sampleTypeOf(image) === 'i8') return 'NPP does not resize i8 samples.';
  if (filter === 'sinc') return 'NPP has no sinc filter.';
  if (!NPP_MODES[filter]) return `NPP documents the ${filter} filter but refuses it (status -22).`;
  if (filter === 'lanczos-advanced') return false;
  if (Math.min(roi.width, roi.height) < 2) return 'NPP refuses a source under 2 pixels wide or high (status -57).';
  if (filter === 'super')
    return Math.max(...factor) >= 1 && 'NPP refuses super unless both factors are under 1 (status -23).';
  return (
    antialias && Math.min(...factor) < 1 && `NPP never widens ${filter}; it antialiases with super or lanczos-advanced.`
  );
}

export function checkNppResize(image: ImageInfo, step: StepOf<'resize'>, factor: Pair): void {
  const reason = refusal(image, step, factor, step.srcRoi ?? image);
  if (reason) throw new UserError('unsuitable-image', reason);
}

/** Why a `lanczos-advanced` resize lies beyond NPP's function for it, if it does. */
export function beyondAdvanced(image: ImageInfo, step: StepOf<'resize'>): string | undefined {
  const { filter, shift, srcRoi, dstRoi } = step;
  if (filter !== 'lanczos-advanced') return undefined;
  if (shift.some(Boolean)) return "NPP's lanczos-advanced takes no shift.";
  if ([srcRoi, dstRoi].some((roi) => roi?.x || roi?.y)) return "NPP's lanczos-advanced ignores where an ROI starts.";
  return sampleTypeOf(image) === 'u8' ? undefined : 'NPP has lanczos-advanced only for u8 samples.';
}

export interface AxisSetting {
  step: StepOf<'resize'>;
  plane: PlaneInfo;
  axis: Axis;
  factor: number;
  shift: number;
  sourceSize: number;
  sourceRoi: Span;
  targetRoi: Span;
}

export interface AxisSampling {
  /** The result samples that come from the source ROI. */
  covered: Span;
  position(index: number): number;
  tapsAt(position: number): Taps;
}

const TABLE_STEPS = 100;
const exactLanczos = kernelOf('lanczos', 3);
const LANCZOS_TABLE = Array.from({ length: exactLanczos.radius * TABLE_STEPS + 1 }, (_, index) =>
  exactLanczos.weight(index / TABLE_STEPS),
);

/** NPP interpolates its Lanczos weights in a table, which moves 16-bit results by up to 5 codes. */
const tabulatedLanczos: Kernel = {
  radius: exactLanczos.radius,
  weight(distance) {
    const index = Math.floor(distance * TABLE_STEPS);
    const [before = 0, after = 0] = [LANCZOS_TABLE[index], LANCZOS_TABLE[index + 1]];
    return before + (after - before) * (distance * TABLE_STEPS - index);
  },
};

/** Area before the image or beyond the ROI counts as zero, which darkens those edges. */
function darkeningTaps(start: number, length: number, limit: number): Taps {
  const end = Math.min(f32(start + length), limit);
  const first = clamp(Math.floor(start), 0, limit - 1);
  const weights = Array.from({ length: Math.max(Math.ceil(end) - first, 1) }, (_, tap) =>
    Math.max(Math.min(first + tap + 1, end) - Math.max(first + tap, start), 0),
  );
  return { first, weights: weights.map((area) => area / length) };
}

/** Cubic and Lanczos go by tiles, and skip those whose corner lies past the destination ROI's size, not its end. */
function reachedEnd({ step, plane, axis, targetRoi: [start, end] }: AxisSetting): number {
  const { filter, ignoreAlpha } = step;
  const untiledLanczos = plane.type === 'f64' && plane.channels.length === 4 && !ignoreAlpha;
  if (filter !== 'cubic' && (filter !== 'lanczos' || untiledLanczos)) return end;
  const tile = axis ? 8 : 256;
  const size = end - start;
  return clamp(start + Math.ceil((size - start) / tile) * tile, start, end);
}

function writtenSpan(setting: AxisSetting, coordinate: (index: number) => number): Span {
  const { sourceRoi, targetRoi } = setting;
  const margin = targetRoi[1] - targetRoi[0] > sourceRoi[1] - sourceRoi[0] ? 0.75 : 0.5;
  let [start, end] = [targetRoi[0], reachedEnd(setting)];
  while (start < end && coordinate(start) < sourceRoi[0] - margin) start++;
  while (start < end && coordinate(end - 1) >= sourceRoi[1]) end--;
  return [start, end];
}

/** Of the source ROI only the height counts. The whole destination ROI is written, with 0 where no tap has weight. */
function advancedSampling({ axis, factor, sourceSize, sourceRoi, targetRoi }: AxisSetting): AxisSampling {
  const size = axis ? sourceRoi[1] : sourceSize;
  const widening = Math.max(1 / factor, 1);
  const reachAt = (position: number): number =>
    widening === 1 && Number.isInteger(position) ? 1 : exactLanczos.radius * widening;
  return {
    covered: targetRoi,
    position: (index) => (index + 0.5) / factor - 0.5,
    tapsAt: (position) =>
      position - reachAt(position) < size - 1
        ? kernelTaps(exactLanczos, position, widening, size, 'drop')
        : { first: size - 1, weights: [0] },
  };
}

export function nppSampling(setting: AxisSetting): AxisSampling {
  const { factor, shift, sourceSize, sourceRoi } = setting;
  const { filter } = setting.step;
  if (filter === 'lanczos-advanced') return advancedSampling(setting);
  // One fused multiply-add in float32. It gives the pixel's centre, or for super the start of its area.
  const stride = f32(1 / factor);
  const origin = f32(filter === 'super' ? -shift * stride : (0.5 - shift) * stride - 0.5);
  const coordinate = (index: number): number => f32(index * stride + origin);
  const covered = writtenSpan(setting, coordinate);
  if (filter === 'super') {
    const toCentre = stride / 2 - 0.5;
    const tapsAt = (centre: number): Taps => darkeningTaps(f32(centre - toCentre), stride, sourceRoi[1]);
    return { covered, position: (index) => coordinate(index) + toCentre, tapsAt };
  }
  if (filter === 'nearest') {
    return { covered, position: coordinate, tapsAt: (position) => singleTap(Math.floor(position + 0.5), sourceSize) };
  }
  const kernel = filter === 'lanczos' ? tabulatedLanczos : kernelOf(filter, 0);
  return { covered, position: coordinate, tapsAt: (position) => kernelTaps(kernel, position, 1, sourceSize, 'clamp') };
}
