// What each kernel is given. The headers named here say what they compute, and native/binding/kernels.h how to add one.

import type { ColourMatrix, MatrixRow, Triple } from '../model/colour.ts';
import type { Pair, Size } from '../model/geometry.ts';
import type { Tone } from '../model/light.ts';
import type { Matrix } from '../model/primaries.ts';
import type { Interval } from '../model/samples.ts';
import type { Curve } from '../model/transfer.ts';
import type { Channel, Plane, Table } from './addon.ts';

export interface ResampleAxis {
  taps: number;
  first: Table;
  weights: Table;
}

export interface ColourJob {
  rgb: Triple<Channel>;
  ycbcr: Triple<Channel>;
  matrix: ColourMatrix;
  x: { factor: number; cosited: boolean };
  y: { factor: number; cosited: boolean };
  limits: Interval;
  nppRecipe: number;
}

/** A pixel is inside where its sample is at least the threshold, or the opposite when inverted. */
export interface ThresholdedChannel {
  source: Channel;
  threshold: number;
  invert: boolean;
}

export interface RenderLayer {
  source: Channel;
  columns: Table;
  rows: Table;
  legal: Interval;
}

/** From samples to sRGB. See native/core/jobs.h. */
export interface Light {
  signal: ColourMatrix;
  black?: RenderLayer | undefined;
  blackLine: Pair;
  grid?: Table;
  gridSide?: number;
  decode?: Table | undefined;
  gains?: Table | undefined;
  gamut: Matrix;
  tone: Tone;
  encode: Table;
}

interface Compared<View> {
  actual: View;
  reference: View;
}
type Masked = { mask: Plane | undefined };

export interface Mapping {
  source: Channel;
  target: Channel;
  limits: Interval;
}

type SeenPair = Compared<Plane> & { range: Interval; premultiplied: boolean; map: Plane };

type Blocks = { source: Channel; target: Channel; left: Table; right: Table; top: Table; bottom: Table };
type Field = { field: { channels: readonly Channel[]; edge: number }; target: Plane };
type Painting = { invalid: number; invalidColour: number; target: Plane };

export interface Jobs {
  // native/core/jobs.h, on the CPU and on CUDA.
  combine: {
    combination: 'sum' | 'threshold' | 'difference' | 'absoluteDifference';
    sources: readonly Channel[];
    gains: readonly number[];
    offset: number;
    target: Channel;
    limits: Interval;
  };
  resample: { source: Plane; target: Plane; x: ResampleAxis; y: ResampleAxis; limits: Interval };
  texture: { source: Plane; target: Plane; columns: Table; rows: Table };
  toYcbcr: ColourJob;
  toRgb: ColourJob & { bilinear: boolean };
  distance: {
    thresholded: ThresholdedChannel;
    insideSign: number;
    outsideSign: number;
    target: Plane;
    nearest?: Plane | undefined;
  };
  edges: { thresholded: ThresholdedChannel; low: number; high: number; target: Plane };
  refine: { edges: Plane; nearest: Plane; target: Plane };
  norms: { actual: Plane; reference: Plane; mask?: Plane | undefined; totals: Plane };
  range: { source: Channel; totals: Plane };
  statistics: {
    source: Channel;
    origin: number;
    binsPerUnit: number;
    legal: Interval;
    histogram: Plane;
    totals: Plane;
  };
  peak: Blocks;
  render: {
    layers: readonly RenderLayer[];
    alpha?: RenderLayer | undefined;
    opaque: number;
    premultiplied: boolean;
    matrix: ColourMatrix;
    light?: Light;
    palette: Table;
    paletteSize: number;
    flagNonFinite: boolean;
    contour: boolean;
    isoSpacing: number;
    written: readonly [left: number, top: number, right: number, bottom: number];
    target: Plane;
  };

  // native/core/jobs.h, native/codecs/icc.h and native/cpu/scope.h, on the CPU.
  tone: { layers: Triple<RenderLayer>; light: Light; targets: readonly Channel[]; limits: Interval };
  sampleProfile: { profile: Table; bytes: number; axes: number; side: number; target: Plane };
  scope: Size & {
    sources: Triple<Channel>;
    across?: MatrixRow;
    up: MatrixRow;
    columns: number;
    rows: number;
    full: number;
    tint: Triple;
    target: Plane;
  };

  // native/core/non_finite.h, on the CPU and on CUDA.
  findNonFinite: { source: Plane; wanted: number; blockWidth: number; blockHeight: number; target: Plane };

  // native/cpu/moments.h, on the CPU.
  moments: { source: Channel; totals: Plane };

  // native/checks/checks.h, on the CPU.
  markChanges: Compared<Plane> & Masked & { wanted: number; subsampling: Pair; clear: boolean; map: Plane };
  perceive: SeenPair & { threshold: number; antialiasing: boolean };
  findShifts: SeenPair & Masked & { visible: number; leastPixels: number; count: Plane; areas: Plane };
  findRegions: { map: Plane; counts: Plane; regions: Plane };
  ssim: Compared<Channel> & Masked & { range: Interval; totals: Plane };
  measureFrames: Masked &
    Record<'width' | 'height' | 'frames', number> &
    Compared<readonly Plane[]> & {
      parts: readonly (Masked & { wanted: number; subsampling: Pair })[];
      totals: Plane;
      sketches: Plane;
    };
  paintChanges: Masked & { backdrop: Channel; range: Interval; map: Plane; target: Plane };

  // native/data/data.h, on the CPU.
  validMean: Blocks & { invalid: number };
  blank: { source: Channel; target: Channel; invalid: number };
  countLabels: { channels: readonly Channel[]; target: Plane };
  contourDistance: Field & { beyond: Plane };
  fieldError: Field &
    Record<'distances' | 'beyond' | 'totals', Plane> & { scale: number; limits: Interval; givesExact: boolean };
  gradient: Field & { gain: number };
  shade: Field &
    Record<'gain' | 'factor' | 'left' | 'top' | 'outline' | 'glow', number> & { nearest: boolean; colours: Table };
  paintInvalid: Painting & { layer: RenderLayer };
  paintLabels: Painting & {
    layers: readonly RenderLayer[];
    palette: Table;
    paletteSize: number;
    backgroundColour: number;
    outlines: boolean;
    clear: boolean;
    opacity: number;
  };
  paintVectors: Painting &
    Record<'wheelSize' | 'longest' | 'arrowSpacing' | 'arrowLeft' | 'arrowTop', number> & {
      across: RenderLayer;
      down: RenderLayer;
      wheel: Table;
    };

  // native/sheets/sheets.h, on the CPU.
  summarise: { sources: Channel[]; references?: Channel[] | undefined; totals: Plane };
  largest: { sources: Channel[]; target: Plane };
  tile: { sources: Channel[]; references?: Channel[] | undefined; ranges: Table; target: Plane };

  // native/checks/correct.h, on the CPU.
  demosaic: {
    source: Channel;
    target: Triple<Channel>;
    red: readonly [x: number, y: number];
    black: number;
    gains: Triple;
    /** Given for the edge-aware method. */
    green: Plane | undefined;
    limits: Interval;
  };
  flip: { source: Plane; target: Plane; horizontal: boolean; vertical: boolean };
  shear: { source: Plane; target: Plane; slope: number };
  curve: Mapping & Curve & { black: number; swing: number };
  premultiply: Mapping & { alpha: Channel; opaque: number; undo: boolean };
}
