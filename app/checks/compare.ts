// The one way to a verdict, for the command line, the library, suites and the window.

import { isAsStored } from '../engine/clip.ts';
import type { Evaluator } from '../engine/evaluator.ts';
import { findingsIn, findingsInWords, MOST_COLOURS, MOST_LISTED_CHANNELS } from '../model/channel-summary.ts';
import type { CompareOptions, Comparison } from '../model/checks/tolerance.ts';
import { type Mismatch, mismatchOf } from '../model/checks/verdict.ts';
import { hasCode, UserError } from '../model/errors.ts';
import { cornersOf } from '../model/geometry.ts';
import { channelNames, type FileInfo, sampleTypeOf } from '../model/image.ts';
import { note } from '../model/notes.ts';
import type { BackendChoice } from '../model/queries.ts';
import { haveOneShape } from '../model/reading.ts';
import type { Recipe } from '../model/recipe.ts';
import type { Image } from '../runtime/addon.ts';
import { type Compute, together } from '../runtime/compute.ts';
import { everyChannelOf, summariesOf } from '../steps/summary.ts';
import type { Watching } from './clips/passes.ts';
import type { Judged } from './frame.ts';
import { frameCount, layersOf, namesLayer, type Operand, type Operands, withFaults, withLikeAxes } from './operands.ts';
import { judgePair } from './pair.ts';

export interface Extras extends Watching {
  /** `failures` leaves a difference within the tolerance unexplained. */
  explain?: boolean | 'failures' | undefined;
}

export const WHY_CPU = 'checks run on the CPU, to give the same verdict on every machine';

/** A recipe's samples may differ between backends, and one pair has one verdict, so `auto` means the CPU. */
export const backendForVerdicts = (choice: BackendChoice = 'auto'): BackendChoice =>
  choice === 'auto' ? 'cpu' : choice;

export async function openOperands(
  { actual, reference, mask }: Omit<Comparison, 'options'>,
  load: (recipe: Recipe) => Promise<Image>,
): Promise<Operands> {
  const images = await together([load(actual), load(reference), mask && load(mask)]);
  return {
    actual: { image: images[0], recipe: actual },
    reference: { image: images[1], recipe: reference },
    mask: images[2],
  };
}

/** The file, if the operand stands for all of it. */
const wholeFileOf = ({ image, recipe }: Operand): FileInfo | undefined =>
  recipe && (recipe.source.frame ?? recipe.source.layer) === undefined && !image.file?.member ? image.file : undefined;

async function judgeFrames(
  evaluator: Evaluator,
  operands: Operands,
  options: CompareOptions,
  extras: Extras,
): Promise<Judged> {
  const { actual, reference, mask } = operands;
  if (frameCount(actual) > 1 || frameCount(reference) > 1)
    return (await import('./clips/index.ts')).judgeClips(evaluator, operands, options, extras);
  return judgePair(evaluator, { actual: actual.image, reference: reference.image }, options, mask);
}

/** Arrays of a type that we lack are read into a wider one, where int32 and float64 would look alike. */
function arrayTypeReasons({ actual, reference }: Operands): Mismatch[] {
  const [ours, theirs] = [actual, reference].map(({ image, recipe }) => isAsStored(recipe) && image.file?.dtype);
  const hidden = ours && theirs && ours !== theirs && sampleTypeOf(actual.image) === sampleTypeOf(reference.image);
  return hidden ? mismatchOf('sample type', `dtype ${ours}`, theirs) : [];
}

/** Arrays of different shapes may hold one picture, but a guess among many channels must not say so. */
function shapeReasons({ actual, reference }: Operands): Mismatch[] {
  const sides = [actual, reference];
  const [ours, theirs] = sides.map(({ image, recipe }) => isAsStored(recipe) && image.file?.shape);
  const isGuessed = ({ image, recipe }: Operand): boolean =>
    !recipe?.source.axes && channelNames(image).length > MOST_COLOURS;
  const [a, b] = sides.map(({ image }) => image.file?.axes?.slice(-3));
  if (!ours || !theirs || a === b || haveOneShape(actual.image, reference.image) || !sides.some(isGuessed)) return [];
  const shapes = `(${ours.join(', ')}) against the reference's (${theirs.join(', ')})`;
  return [
    {
      subject: 'shape',
      text: `The shape differs: ${shapes}. Give the axes of both if they are meant to be in another order.`,
    },
  ];
}

/** OpenEXR's windows place the same samples differently in the picture. */
function windowReasons({ actual, reference }: Operands): Mismatch[] {
  const [ours, theirs] = [actual, reference].map(({ image, recipe }) => {
    const { window, width, height } = image;
    return isAsStored(recipe) && window && { data: { ...window, width, height }, display: window.display };
  });
  if (!ours || !theirs) return [];
  return (['data', 'display'] as const).flatMap((name) =>
    mismatchOf(`${name} window`, cornersOf(ours[name]), cornersOf(theirs[name])),
  );
}

/** Picture data that no frame of any layer gives. */
async function unreadFaults({ sources }: Evaluator, operands: Operands): Promise<Mismatch[]> {
  const [ours, theirs] = [wholeFileOf(operands.actual), wholeFileOf(operands.reference)];
  if (!ours?.unreadBytes && !theirs?.unreadBytes) return [];
  return (await import('./unread.ts')).unreadReasons(sources, ours, theirs);
}

/** Among many channels, says what stands out in the actual image and not in the reference. */
async function withFindings(compute: Compute, judged: Judged): Promise<Judged> {
  const { verdict, actual, reference } = judged;
  if (verdict.pass || verdict.channels.length <= MOST_LISTED_CHANNELS) return judged;
  const [ours, theirs] = await together(
    [actual, reference].map((image) => summariesOf(compute, everyChannelOf(image))),
  );
  const findings = findingsIn(ours ?? [], theirs);
  if (findings.length === 0) return judged;
  const found = note('differs', `Unlike in the reference, ${findingsInWords(findings)}.`);
  return { ...judged, verdict: { ...verdict, notes: [...verdict.notes, found] } };
}

/** A lone layer needs no pairing against a plain picture or its namesake. A side that names a layer is compared with one other. */
function coversLayers({ actual, reference }: Operands): boolean {
  const sides = [actual, reference];
  const names = new Set(sides.flatMap(layersOf).map(({ name }) => name));
  return names.size > 1 && !sides.some(namesLayer);
}

/** Compares layer by layer and frame by frame. The images of the result are those of the worst. */
export async function compare(
  evaluator: Evaluator,
  operands: Operands,
  options: CompareOptions,
  extras: Extras = {},
): Promise<Judged> {
  const judgeLayer = async (owner: Evaluator, given: Operands, settings: CompareOptions): Promise<Judged> => {
    const layer = await withLikeAxes(owner, given);
    const faults = [...arrayTypeReasons(layer), ...shapeReasons(layer), ...windowReasons(layer)];
    return withFaults(await judgeFrames(owner, layer, settings, extras), faults);
  };
  const inLayers = coversLayers(operands)
    ? await (await import('./layers.ts')).judgeLayers(evaluator, operands, options, judgeLayer)
    : await judgeLayer(evaluator, operands, options);
  const judged = withFaults(await withFindings(evaluator.compute, inLayers), await unreadFaults(evaluator, operands));
  const wanted = extras.explain === 'failures' ? !judged.verdict.pass : extras.explain;
  if (!wanted || !judged.changes) return judged;
  evaluator.compute.context.signal?.throwIfAborted();
  const { explain } = await import('../explain/index.ts');
  const found = await explain(evaluator.compute, judged.actual, judged.reference, judged.scope?.mask).then(
    (explanations) => ({ explanations: [...judged.verdict.explanations, ...explanations] }),
    (error: unknown) => {
      if (!(error instanceof UserError) || hasCode(error, 'cancelled')) throw error;
      return { notes: [...judged.verdict.notes, note('unexplained', `No cause could be tested. ${error.message}`)] };
    },
  );
  return { ...judged, verdict: { ...judged.verdict, ...found } };
}
