import type { Command } from 'commander';
import { writePerFrame } from '../checks/clips/per-frame.ts';
import { backendForVerdicts, compare, openOperands, WHY_CPU } from '../checks/compare.ts';
import { writeDiff } from '../checks/diff.ts';
import type { Evaluator } from '../engine/evaluator.ts';
import { filesOf } from '../model/checks/results.ts';
import { describeRegions, figureRows, spreadRows } from '../model/checks/summary.ts';
import type { Comparison } from '../model/checks/tolerance.ts';
import { counted, type SequenceFigures, type Verdict } from '../model/checks/verdict.ts';
import { CODING_FACTS } from '../model/meaning.ts';
import type { BackendChoice } from '../model/queries.ts';
import type { Recipe } from '../model/recipe.ts';
import { sourceSchema } from '../model/source.ts';
import { onCpu } from '../runtime/backend.ts';
import { together } from '../runtime/compute.ts';
import { addComparisonOptions, compareOptionsFrom } from './comparison-options.ts';
import { addInputOptions, addOverwriteOption, checkOutputs, inputRecipe } from './files.ts';
import { withLayerWhereItFits } from './layers.ts';
import { withFrameProgress } from './progress.ts';
import { addOptions, type Options } from './schema-options.ts';
import { formatTable } from './table.ts';
import { addVerb, type Outcome, type Run, runVerb } from './verb.ts';

function describeClip({ frames, channels, worst }: SequenceFigures): string[] {
  const compared = counted(frames.filter(({ reference }) => reference !== null).length, 'frame');
  return [
    ...(channels.length > 0 ? formatTable(spreadRows(channels)) : []),
    `Compared ${compared}; the figures are of frame ${worst}.`,
  ];
}

function describe(verdict: Verdict, explained: boolean): string[] {
  const { pass, reasons, channels, explanations, sequence, layers, layer } = verdict;
  const differs = channels.some(({ differing }) => differing > 0);
  const unexplained = explained && differs && explanations.length === 0;
  return [
    pass ? `Passed: ${differs ? 'within the tolerance' : 'the compared samples are equal'}.` : 'Failed:',
    ...reasons.map((reason) => `  ${reason}`),
    ...(layers ? [`Compared ${counted(layers.length, 'layer')}; the figures are of layer ${layer}.`] : []),
    ...(sequence ? describeClip(sequence) : []),
    ...(channels.length > 0 ? formatTable(figureRows(channels)) : []),
    ...describeRegions(verdict),
    ...explanations.map(({ cause, summary }) => `Likely cause (${cause}): ${summary}`),
    ...(unexplained ? ['None of the usual mistakes explains the difference.'] : []),
  ];
}

function comparisonFrom(actual: string, reference: string, options: Options): Comparison {
  const { raw, frame, referenceRaw = raw, referenceFrame = frame, mask } = options;
  const { referenceLayer: layer = options.layer, referenceAxes: axes = options.axes } = options;
  // Swapping the channels of both images would change nothing, so the order is the first one's alone.
  const forReference = { ...options, raw: referenceRaw, frame: referenceFrame, layer, axes, assumeOrder: undefined };
  return {
    actual: inputRecipe(actual, options),
    reference: inputRecipe(reference, forReference),
    mask: mask === undefined ? undefined : inputRecipe(mask as string, {}),
    options: compareOptionsFrom(options),
  };
}

/** Y'CbCr against RGB is common, so a matrix, range or siting is for the one file that has them. */
async function withCodingWhereItFits(evaluator: Evaluator, comparison: Comparison): Promise<Comparison> {
  const [step] = comparison.actual.steps;
  if (step?.op !== 'assume' || CODING_FACTS.every((fact) => step[fact] === undefined)) return comparison;
  const isCoded = async ({ source }: Recipe): Promise<boolean> =>
    (await evaluator.sources.describe(source)).meaning.model === 'ycbcr';
  const [ours, theirs] = await together([isCoded(comparison.actual), isCoded(comparison.reference)]);
  if (ours === theirs) return comparison;
  const other = ours ? 'reference' : 'actual';
  const { source, steps } = comparison[other];
  const uncoded = steps.map((each) => ({ ...each, matrix: undefined, range: undefined, siting: undefined }));
  return { ...comparison, [other]: { source, steps: uncoded } };
}

async function run({ evaluator, compute, timed }: Run, given: Comparison, options: Options): Promise<Outcome> {
  const { diff, perFrame, explain = false } = options as { diff?: string; perFrame?: string; explain?: boolean };
  if ((options.backend ?? 'auto') === 'auto') compute.context.status = onCpu(WHY_CPU);
  await checkOutputs([diff ?? [], perFrame ?? []].flat(), filesOf(given), options);
  const comparison = await withCodingWhereItFits(evaluator, await withLayerWhereItFits(evaluator, given));
  const reading = <T>(work: () => Promise<T>): Promise<T> => timed('readMs', work);
  const operands = await reading(() => openOperands(comparison, (recipe) => evaluator.evaluate(recipe)));
  const settings = { ...comparison.options, ...(perFrame && { ssim: true }) };
  const judged = await withFrameProgress((onProgress) =>
    compare(evaluator, operands, settings, { explain, reading, onProgress }),
  );
  if (perFrame) await timed('writeMs', () => writePerFrame(perFrame, judged.verdict));
  const written = diff ? await timed('writeMs', () => writeDiff(compute, judged, diff)) : [];
  const { verdict } = judged;
  return {
    json: { ...verdict, mismatch: undefined },
    text: describe(verdict, explain),
    notes: [...verdict.notes, ...written],
    differs: !verdict.pass,
  };
}

export function addCompare(program: Command): void {
  const command = addVerb(program, 'compare <ACTUAL> <REFERENCE>', 'say whether, where and why two images differ');
  addOptions(addInputOptions(command), {
    referenceFrame: sourceSchema.shape.frame.describe('the frame of the second file (default: --frame)'),
    referenceLayer: sourceSchema.shape.layer.describe('the layer of the second file (default: --layer)'),
    referenceAxes: sourceSchema.shape.axes.describe('the axes of the second file (default: --axes)'),
  });
  addOverwriteOption(addComparisonOptions(command))
    .option('--diff <OUT>', 'write a picture of the changes; as .npy, .pfm or .exr, the absolute difference')
    .option('--per-frame <OUT>', "write each frame's PSNR and SSIM, by channel, as CSV")
    .option('--explain', 'test the usual mistakes, and rank those that fit')
    .action((actual: string, reference: string, options: Options) =>
      runVerb({ ...options, backend: backendForVerdicts(options.backend as BackendChoice) }, (verb) =>
        run(verb, comparisonFrom(actual, reference, options), options),
      ),
    );
}
