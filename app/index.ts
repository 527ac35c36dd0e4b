// The library. Every operation takes its step's options, and `backend`.

import { compare as compareImages } from './checks/library.ts';
import * as suites from './checks/suite/library.ts';
import { withEvaluator } from './engine/evaluator.ts';
import { normsOf } from './engine/norms.ts';
import { type WriteOptions, writeImage } from './formats/writing.ts';
import { withAdvice } from './model/advice.ts';
import { type Display, displaySchema } from './model/display.ts';
import { parse, problemOf, UserError } from './model/errors.ts';
import { checkInside, type Rect, rectSchema } from './model/geometry.ts';
import { invalidOf } from './model/image.ts';
import type { Label } from './model/labels.ts';
import { type ChannelNorms, type NormsOptions, normsOptionsSchema } from './model/norms.ts';
import type { BackendChoice, BackendStatus, ChannelStatistics } from './model/queries.ts';
import { type RecipeInput, recipeSchema } from './model/recipe.ts';
import type { Source } from './model/source.ts';
import { type OptionsOf, type StepName, step } from './model/steps.ts';
import type { Image } from './runtime/addon.ts';
import { tryCuda } from './runtime/backend.ts';
import { type Compute, withCompute } from './runtime/compute.ts';
import { handOver, takeBack } from './runtime/ownership.ts';
import { difference as subtract } from './steps/difference.ts';
import { labelsOf } from './steps/labels.ts';
import { maskOf } from './steps/masks.ts';
import { pairUp } from './steps/pairing.ts';
import { applyStep } from './steps/run.ts';
import { statisticsOf } from './steps/statistics.ts';

export type { Comparable, CompareSettings } from './checks/library.ts';
export type { CheckRun, Folders } from './checks/suite/library.ts';
export type { WordedResult as CheckResult } from './model/checks/results.ts';
export type { Tolerance } from './model/checks/tolerance.ts';
export type { WordedVerdict as Verdict } from './model/checks/verdict.ts';
export { type ErrorCode, hasCode, type Problem, problemOf, UserError } from './model/errors.ts';
export type { FieldFigures } from './model/field.ts';
export { FILTERS, type FilterName } from './model/filters.ts';
export type { Rect } from './model/geometry.ts';
export type { FileInfo, ImageInfo, PlaneInfo } from './model/image.ts';
export type { Label } from './model/labels.ts';
export type { Meaning } from './model/meaning.ts';
export type { Note, NoteCode } from './model/notes.ts';
export type { Recipe, Step } from './model/recipe.ts';
export type { Remedy } from './model/remedies.ts';
export type { Samples, SampleType } from './model/samples.ts';
export { createImage, type ImageData, type PlaneData, readSamples } from './runtime/arrays.ts';
export type {
  BackendChoice,
  BackendStatus,
  ChannelNorms,
  ChannelStatistics,
  Image,
  NormsOptions,
  OptionsOf,
  RecipeInput,
  Source,
};

export interface BackendOption {
  /** `auto`, the default, uses the GPU only for work that repays it. */
  backend?: BackendChoice;
}

export type Operation<Name extends StepName> = (
  image: Image,
  options?: OptionsOf<Name> & BackendOption,
) => Promise<Image>;

/** A message stands on its own, so it says in words what the error's remedies hold as data. */
async function advising<T>(work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof UserError) error.message = withAdvice(problemOf(error));
    throw error;
  }
}

export const compare: typeof compareImages = (...given) => advising(compareImages(...given));
export const check: typeof suites.check = (...given) => advising(suites.check(...given));
export const approve: typeof suites.approve = (...given) => advising(suites.approve(...given));

function imageFrom(backend: BackendChoice | undefined, make: (compute: Compute) => Promise<Image>): Promise<Image> {
  return advising(withCompute(backend ?? 'auto', async (compute) => handOver(await make(compute))));
}

function operation<Name extends StepName>(name: Name): Operation<Name> {
  return async (image, given) => {
    const { backend, ...options }: BackendOption = given ?? {};
    const parsed = step(name, options as OptionsOf<Name>);
    return imageFrom(backend, (compute) => applyStep(compute, compute.hold(image), parsed));
  };
}

export const assume: Operation<'assume'> = operation('assume');
export const toYcbcr: Operation<'ycbcr'> = operation('ycbcr');
export const toRgb: Operation<'rgb'> = operation('rgb');
export const toSrgb: Operation<'tone'> = operation('tone');
export const waveform: Operation<'waveform'> = operation('waveform');
export const vectorscope: Operation<'vectorscope'> = operation('vectorscope');
export const demosaic: Operation<'demosaic'> = operation('demosaic');
export const takePlane: Operation<'plane'> = operation('plane');
export const crop: Operation<'crop'> = operation('crop');
export const convert: Operation<'convert'> = operation('convert');
export const resize: Operation<'resize'> = operation('resize');
export const sampleTexture: Operation<'texture'> = operation('texture');
export const threshold: Operation<'mask'> = operation('mask');
export const signedDistance: Operation<'distance'> = operation('distance');
export const voronoi: Operation<'voronoi'> = operation('voronoi');
/** The result's `field` has the figures. */
export const examineField: Operation<'examine'> = operation('examine');
export const shadeField: Operation<'shade'> = operation('shade');

export async function evaluate(recipe: RecipeInput, { backend }: BackendOption = {}): Promise<Image> {
  const parsed = parse(recipeSchema, recipe);
  return advising(withEvaluator({ backend }, async (evaluator) => handOver(await evaluator.evaluate(parsed))));
}

export function open(path: string, options: Omit<Source, 'path'> = {}): Promise<Image> {
  return evaluate({ source: { ...options, path } });
}

/** Writes atomically, in the format that the extension names. Gives notes on any conversion. */
export function save(image: Image, path: string, options: WriteOptions = {}): Promise<string[]> {
  return advising(
    withCompute('auto', async (compute) => (await writeImage(compute, image, path, options)).map(withAdvice)),
  );
}

export function difference(
  actual: Image,
  reference: Image,
  options: { signed?: boolean } & BackendOption = {},
): Promise<Image> {
  return imageFrom(options.backend, (compute) => subtract(compute, actual, reference, options.signed ?? false));
}

/** The norms of `actual - reference` for each channel. With a mask, pixels count where it is not 0. */
export function norms(
  actual: Image,
  reference: Image,
  { backend = 'auto', mask, ...options }: NormsOptions & BackendOption & { mask?: Image } = {},
): Promise<ChannelNorms[]> {
  return withCompute(backend, async (compute) => {
    const pair = await pairUp(compute, actual, reference);
    return normsOf(compute, pair, parse(normsOptionsSchema, options), mask && (await maskOf(compute, mask, reference)));
  });
}

export function statistics(
  image: Image,
  { backend = 'auto', roi, validOnly }: { roi?: Rect; validOnly?: boolean } & BackendOption = {},
): Promise<ChannelStatistics[]> {
  return withCompute(backend, (compute) => {
    if (roi) checkInside('The ROI', parse(rectSchema, roi), image);
    return statisticsOf(compute, image, roi, validOnly ? invalidOf(image) : undefined);
  });
}

/** 8-bit RGB of the image as the window shows it. With `over`, it is taken for labels, and lies over that picture. */
export async function draw(
  image: Image,
  { backend, over, ...options }: Partial<Display> & BackendOption & { over?: Image } = {},
): Promise<Image> {
  const [display, view] = [parse(displaySchema, options), await import('./engine/view/draw.ts')];
  return advising(
    withEvaluator({ backend }, async (evaluator) => handOver(await view.draw(evaluator, image, display, over))),
  );
}

/** The labels of a label map, and the pixels that each has. */
export const labels = (image: Image): Promise<Label[]> => withCompute('cpu', (compute) => labelsOf(compute, image));

/** Starts CUDA, and says whether that worked or why not. */
export function cudaStatus(): Promise<BackendStatus> {
  return tryCuda();
}

/** Frees an image now instead of at some later garbage collection. Images that share its planes keep them. */
export function release(image: Image): void {
  takeBack(image);
}
