// Everything that a window asks the engine. Coordinates are pixels of the recipe's result, as stored.

import * as z from 'zod';
import type { ChannelSummary } from './channel-summary.ts';
import { comparisonSchema } from './checks/tolerance.ts';
import type { Verdict } from './checks/verdict.ts';
import { type ColourMap, displaySchema, viewportSchema } from './display.ts';
import { type Pair, type Point, pointSchema, type Rect, rectSchema } from './geometry.ts';
import type { ImageInfo } from './image.ts';
import type { Label } from './labels.ts';
import { type ChannelNorms, type Figure, normsOptionsSchema } from './norms.ts';
import type { LayoutGuesses } from './raw/guess.ts';
import { recipeSchema } from './recipe.ts';
import type { Interval } from './samples.ts';
import { sourceSchema } from './source.ts';
import { stepSchemas } from './steps.ts';
import type { Taps } from './taps.ts';

const recipe = recipeSchema;
/** Of an image with too many channels to list, the one that is wanted. By default it is the first. */
const channel = z.string().optional();
const tileSide = z.int().min(1).max(255);
export const MOST_TILES = 256;
/** In a tile, where a sample is NaN or infinite. */
export const NOT_FINITE_LEVEL = 255;
const MAX_SAMPLES_SIDE = 512;

/** Which samples of a comparison count. */
const countedSchema = z.strictObject({ mask: recipe.optional(), options: normsOptionsSchema });
export type Counted = z.infer<typeof countedSchema>;

export const querySchemas = {
  backend: z.strictObject({}),
  guessLayouts: z.strictObject({ path: z.string().min(1), format: z.string().optional() }),
  /** It reads only headers, unless `measured` asks for what the samples tell: a threshold, notes, stale files. */
  describe: z.strictObject({ recipe, measured: z.boolean().default(false) }),
  /** A difference takes its gain from the samples that are `counted`. */
  render: z.strictObject({
    recipe,
    display: displaySchema,
    viewport: viewportSchema,
    counted: countedSchema.optional(),
  }),
  /** The NaN or infinity that follows `from` in reading order, or else the first. */
  nextNonFinite: z.strictObject({
    recipe,
    from: pointSchema.optional(),
    backwards: z.boolean().default(false),
    channel: z.string().optional(),
  }),
  probe: z.strictObject({ recipe, channel, at: pointSchema }),
  samples: z.strictObject({
    recipe,
    channel,
    region: rectSchema.refine(({ width, height }) => Math.max(width, height) <= MAX_SAMPLES_SIDE),
  }),
  statistics: z.strictObject({ recipe, channel, region: rectSchema.optional() }),
  profile: z.strictObject({ recipe, channel, from: pointSchema, to: pointSchema }),
  norms: countedSchema.extend({ actual: recipe, reference: recipe }),
  compare: comparisonSchema.extend({
    explain: z.boolean().default(false),
    /** Asks for `compareProgress` events with this id. */
    progress: z.int().optional(),
  }),
  /** Of each channel, or of each of these frames or layers as a whole. */
  summary: z.strictObject({
    recipe,
    reference: recipe.optional(),
    region: rectSchema.optional(),
    parts: z.array(sourceSchema.pick({ frame: true, layer: true })).optional(),
  }),
  /** Channels one below the other, as levels within their ranges. With a reference, their errors. */
  tiles: z.strictObject({
    recipe,
    reference: recipe.optional(),
    size: z.strictObject({ width: tileSide, height: tileSide }),
    channels: z
      .array(z.strictObject({ index: z.int().min(0), range: z.tuple([z.number(), z.number()]) }))
      .min(1)
      .max(MOST_TILES),
  }),
  rankFilters: z.strictObject({ recipe, shift: stepSchemas.resize.shape.shift }),
};

/** `screen` is for what the user is looking at, and `background` for what nobody waits on. */
export const PRIORITIES = ['screen', 'normal', 'background'] as const;
export type Priority = (typeof PRIORITIES)[number];

export const BACKEND_CHOICES = ['auto', 'cpu', 'cuda'] as const;
export type BackendChoice = (typeof BACKEND_CHOICES)[number];
export type Backend = Exclude<BackendChoice, 'auto'>;

export interface BackendStatus {
  backend: Backend;
  /** The GPU's name, or the number of threads. */
  device: string;
  /** Why this backend runs. */
  reason: string;
}

/** What colours stand for, where no colour map says it. A wheel's rim is the end of the frame's range. */
export type Legend = { kind: 'labels'; labels: readonly Label[]; more: number } | { kind: 'wheel' };

/** The centre of a NaN or an infinity that is too small on the screen to be seen. Pixel (0, 0) covers 0 to 1. */
export interface Speck extends Point {
  isNan: boolean;
}

export interface Frame {
  image: ImageInfo;
  /** The part of the canvas that the picture covers. It is empty if the picture is out of view. */
  rect: Rect;
  /** RGBA for `rect`, which is opaque unless the display gives labels an opacity. */
  pixels: Uint8Array;
  specks: Speck[];
  /** The values at the two ends of the colour map, exposure included. */
  range: Interval;
  /** Absent where three channels give the colour. */
  colourMap?: ColourMap | undefined;
  legend?: Legend | undefined;
  backend: Backend;
  computeMs: number;
}

/** Left to the collector, a drag's frames would set off a full collection every few moves. */
export function freePixels({ pixels }: Frame): void {
  if (pixels.length > 0) (pixels.buffer as ArrayBuffer).transfer(0);
}

/** Where a sample lies in its file, and the whole word that holds it. */
export interface StoredSample {
  byteOffset: number;
  word?: number;
}

export interface Probe {
  /** `x` and `y` are the channel's own. `stored` comes with raw files, while no step has moved the sample. */
  channels: ({ name: string; value: number; stored?: StoredSample | undefined } & Point)[];
  /** After a resize or a texture fetch: where the pixel came from. Absent where it is unwritten. */
  resampling?: { position: Pair; taps: Pair<Taps> } | undefined;
  /** In a distance field: the nearest pixel of the other side. */
  nearest?: Point | undefined;
}

/** The part of one channel that lies under a region, in the channel's own coordinates. */
export interface ChannelSamples extends Rect {
  name: string;
  subsampling: Pair;
  values: Float64Array;
}

export interface ChannelStatistics extends ChannelSummary {
  /** Where the figures leave out the image's invalid value: how many samples have it. */
  invalid?: number;
  /** Codes outside limited-range video levels. */
  below: number;
  above: number;
  /** Bin i starts at `start + i * binWidth`. Floats that are all equal have one bin, of width 0. */
  histogram: { start: number; binWidth: number; counts: number[] };
}

export interface Profile {
  /** Along the line, in pixels. */
  distances: number[];
  channels: { name: string; values: number[] }[];
}

/** What is left after shifting there and back. Best first. */
export interface FilterRank {
  /** A filter's name, `tex2D + 0.5` or `tex2D`. */
  name: string;
  rmse: Figure;
  maxAbs: Figure;
}

export interface Summaries {
  values: ChannelSummary[];
  /** Of the absolute differences, where the reference has a counterpart. */
  errors: (ChannelSummary | undefined)[];
}

export interface QueryResults {
  backend: BackendStatus;
  guessLayouts: LayoutGuesses;
  describe: ImageInfo;
  render: Frame;
  nextNonFinite: Point | null;
  probe: Probe;
  samples: ChannelSamples[];
  statistics: ChannelStatistics[];
  profile: Profile;
  norms: ChannelNorms[];
  compare: Verdict;
  summary: Summaries;
  tiles: Uint8Array;
  rankFilters: FilterRank[];
}

export type QueryName = keyof typeof querySchemas;
export type Query<Name extends QueryName> = z.output<(typeof querySchemas)[Name]>;
export type QueryInput<Name extends QueryName> = z.input<(typeof querySchemas)[Name]>;
