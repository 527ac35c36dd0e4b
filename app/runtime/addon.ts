// The native addon, typed. native/core/jobs.h says what each kernel computes.
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import type { ColourMatrix, Triple } from '../model/colour.ts';
import type { ImageInfo, PlaneInfo } from '../model/image.ts';
import type { Backend } from '../model/queries.ts';
import type { Interval } from '../model/samples.ts';
import { packagePath } from '../system/package.ts';

declare const brand: unique symbol;
/** Bytes in the addon, on the host or the GPU. */
export type Memory = { readonly [brand]: 'memory' };
/** Numbers in the addon that never change. */
export type Table = { readonly [brand]: 'table' };

export interface Plane extends PlaneInfo {
  memory: Memory;
  offset: number;
}
export type Channel = Plane & { index: number };

/** An image whose samples are in the addon. They never change, so images share planes freely. */
export interface Image extends ImageInfo {
  planes: readonly Plane[];
}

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

export interface Sides {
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

export interface Jobs {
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
  distance: { sides: Sides; insideSign: number; outsideSign: number; target: Plane; nearest?: Plane | undefined };
  edges: { sides: Sides; low: number; high: number; target: Plane };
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
  peak: { source: Channel; target: Channel; left: Table; right: Table; top: Table; bottom: Table };
  render: {
    layers: readonly RenderLayer[];
    alpha?: RenderLayer | undefined;
    opaque: number;
    matrix: ColourMatrix;
    palette: Table;
    paletteSize: number;
    flagNonFinite: boolean;
    contour: boolean;
    isoSpacing: number;
    written: readonly [left: number, top: number, right: number, bottom: number];
    target: Plane;
  };
}

export type Kernels = { [Name in keyof Jobs]: (job: Jobs[Name], backend: Backend) => Promise<void> };

export interface Addon extends Kernels {
  /** Its content is arbitrary. */
  allocate(bytes: number): Memory;
  upload(data: ArrayBufferView): Memory;
  table(data: Int32Array | Uint8Array | Float32Array | Float64Array): Table;
  /** For memory that may never be released: makes its size count towards the next garbage collection. */
  leaveToCollector(memory: Memory): void;
  /** Frees now what the garbage collector would free later. Running jobs are unharmed. */
  release(handle: Memory | Table): void;
  /** The plane's rows, packed; under 2 GiB. */
  download(plane: Plane): Promise<Buffer>;
  startDevice(): Promise<{ name: string; bytes: number }>;
  setThreads(count: number): void;
  memoryInUse(): { host: number; device: number };
  limitDeviceMemory(bytes: number): void;
}

export const threadCount: number = Number(process.env.PLANESCOPE_THREADS) || availableParallelism();

const path = process.env.PLANESCOPE_ADDON ?? packagePath('build/Release/planescope.node');
export const addon: Addon = createRequire(path)(path);
addon.setThreads(threadCount);

export const isDeviceFault = (error: unknown): error is Error =>
  error instanceof Error && 'code' in error && error.code === 'DEVICE';
