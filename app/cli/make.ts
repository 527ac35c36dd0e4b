// The verbs that make an image of an image.

import { join, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { clipReader } from '../engine/clip.ts';
import { frameRecipes, framesOf } from '../engine/sequence.ts';
import type { LaterFrames } from '../formats/output.ts';
import type { Batch } from '../formats/runs.ts';
import { holdsFrames, isVideoFormat, writeFrames } from '../formats/writing.ts';
import { messageOf, parse, UserError, withContext } from '../model/errors.ts';
import { WRITABLE_EXTENSIONS } from '../model/extensions.ts';
import { formatSample } from '../model/figures.ts';
import { formatSize } from '../model/geometry.ts';
import { type ImageInfo, sampleTypeOf, summarise, YCBCR } from '../model/image.ts';
import { describeStep, type Recipe, type Step, sourcesOf, stepsSchema, withSteps } from '../model/recipe.ts';
import { isFloat } from '../model/samples.ts';
import { type OptionsOf, type StepName, type StepOf, step, stepSchemas } from '../model/steps.ts';
import type { Image } from '../runtime/addon.ts';
import { type Compute, together } from '../runtime/compute.ts';
import type { Span } from '../runtime/pipeline.ts';
import { isSameFile, makeFolder } from '../system/files.ts';
import { STANDARD_OUTPUT_PATH } from '../system/streams.ts';
import { COLOUR_OPTIONS, colourSteps } from './colour-options.ts';
import {
  addInputOptions,
  addOverwriteOption,
  checkOutputs,
  firstFrameNotes,
  inputRecipe,
  outputPath,
  readInput,
} from './files.ts';
import { firstLayerNotes, withAllChannels } from './layers.ts';
import { withFrameProgress } from './progress.ts';
import { addOptions, type Options, pick } from './schema-options.ts';
import { addVerb, type Run, runVerb } from './verb.ts';

const ON_ANY_CHANNELS = ['convert', 'resize', 'texture'];

interface Output {
  path: string;
  steps: Step[];
  to?: string | undefined;
  as?: string | undefined;
  quality?: number | undefined;
}

/** Steps for every output, and the outputs with further steps of their own. */
type Plan = (image: Image, options: Options) => { steps: Step[]; outputs: Output[]; folder?: string };

const stepFrom = <Name extends StepName>(op: Name, options: Options): StepOf<Name> =>
  step(op, pick(options, stepSchemas[op].shape) as OptionsOf<Name>);

const mainOutput = ({ output, to, as, quality, then = [] }: Options, ...steps: Step[]): Output => ({
  path: output as string,
  steps: [...steps, ...(then as Step[])],
  to: to as string | undefined,
  as: as as string | undefined,
  quality: quality as number | undefined,
});

function describeOutput({ path, to }: Output, image: ImageInfo, frames: number): string {
  const { threshold } = image;
  const [low, high] = threshold?.range.map((end) => formatSample(end)) ?? [];
  const which = frames > 1 ? 'the first ' : '';
  const split = threshold
    ? `, ${which}at threshold ${formatSample(threshold.value)} of values from ${low} to ${high}`
    : '';
  return `Wrote ${path}: ${frames > 1 ? `${frames} frames of ` : ''}${to ? `${formatSize(image)} ${to}` : summarise(image)}${split}`;
}

async function laterFrames({ evaluator, timed }: Run, recipe: Recipe, input: Image): Promise<LaterFrames> {
  const recipeAt = await frameRecipes(evaluator, recipe);
  const inFrame = (error: unknown, frame: number): unknown => withContext(error, `Frame ${frame}`);
  const reader = await clipReader(evaluator, { ...recipe, steps: [] }, { onFault: inFrame });
  const made = async (compute: Compute, image: Image, frame: number): Promise<Image> =>
    recipe.steps.length === 0
      ? image
      : timed('computeMs', () => evaluator.on(compute).apply(image, recipeAt(frame).steps));
  const read = async (compute: Compute, span: Span): Promise<Batch> => {
    const batch = await timed('readMs', () => reader(compute, span));
    const making = batch.images.map((image, at) =>
      made(compute, image, span.from + at).catch((error: unknown) => Promise.reject(inFrame(error, span.from + at))),
    );
    return { ...batch, images: await together(making) };
  };
  return {
    count: framesOf(recipe.source, input),
    async at(compute, frame) {
      const stored = { source: recipeAt(frame).source, steps: [] };
      return made(compute, await timed('readMs', () => evaluator.on(compute).evaluate(stored)), frame);
    },
    batches: { read, size: input },
  };
}

/** With `--frame`, sequences that the steps subtract are at that frame too. */
async function atGivenFrame({ evaluator }: Run, { source }: Recipe, steps: Step[]): Promise<Step[]> {
  return source.frame ? (await frameRecipes(evaluator, { source, steps }))(source.frame).steps : steps;
}

async function checkKeepsFrames(input: string, frames: number, outputs: Output[]): Promise<void> {
  for (const { path, as } of outputs) {
    if (frames === 1 || isVideoFormat(path, as) || !(await isSameFile(input, path))) continue;
    const text = `${path} would keep only one of its ${frames} frames; name another output, or the frame to keep.`;
    throw new UserError('output-is-input', text, { path });
  }
}

/** Standard output has no extension to choose a format by. */
function withPipeFormat(options: Options, { source }: Recipe, input: ImageInfo): Options {
  if (options.output !== STANDARD_OUTPUT_PATH || (options.as ?? options.to) !== undefined) return options;
  const isVideo = framesOf(source, input) > 1 || input.file?.clip !== undefined;
  return { ...options, as: isVideo ? 'y4m' : isFloat(sampleTypeOf(input)) ? 'exr' : 'png' };
}

function addMaker(program: Command, name: string, description: string, plan: Plan): Command {
  const command = addVerb(program, `${name} <FILE>`, description);
  return addOverwriteOption(addInputOptions(command)).action((file: string, options: Options) =>
    runVerb(options, async (run) => {
      const given = inputRecipe(file, options);
      const whole = ON_ANY_CHANNELS.includes(name) ? await withAllChannels(run.evaluator, given, options) : given;
      const first = await readInput(run, whole);
      const { steps, outputs, folder } = plan(first, withPipeFormat(options, whole, first));
      // A step may name a channel of another layer.
      const source = await run.evaluator.settled(withSteps(whole, ...steps, ...(outputs[0]?.steps ?? [])), first);
      const recipe = { ...whole, source };
      const input = source === whole.source ? first : await readInput(run, recipe);
      const paths = outputs.map((output) => output.path);
      if (new Set(paths.map((path) => resolve(path))).size < paths.length) {
        throw new UserError('invalid', `Two outputs are both named ${paths[0]}.`);
      }
      await checkOutputs(
        paths,
        sourcesOf(withSteps(recipe, ...steps, ...outputs.flatMap((output) => output.steps))).map(
          (source) => source.path,
        ),
        options,
      );
      const frames = framesOf(recipe.source, input);
      await checkKeepsFrames(file, frames, outputs);
      const shared = await run.evaluator.apply(input, await atGivenFrame(run, recipe, steps));
      const made: [Output, Image][] = [];
      for (const output of outputs)
        made.push([output, await run.evaluator.apply(shared, await atGivenFrame(run, recipe, output.steps))]);
      if (folder) await makeFolder(folder);
      const framesIn = ({ path, as }: Output): number => (holdsFrames(path, as) ? frames : 1);
      const write = async ([output, image]: [Output, Image]): Promise<ImageInfo> => {
        const { path, steps: own, ...format } = output;
        const whole = withSteps(recipe, ...steps, ...own);
        if (framesIn(output) === 1) return writeFrames(run.compute, image, path, format);
        const later = await laterFrames(run, whole, input);
        return withFrameProgress((onProgress) =>
          writeFrames(run.compute, image, path, format, { ...later, onProgress }),
        );
      };
      const stored = await run.timed('writeMs', () => together(made.map(write)));
      const notes = [
        ...stored.flatMap((image) => image.notes),
        ...(outputs.every((output) => framesIn(output) === frames) ? [] : firstFrameNotes(frames)),
        ...firstLayerNotes(recipe, input),
      ];
      const [[, { width, height, written, threshold }]] = made as [[Output, Image]];
      return {
        json: {
          outputs: paths,
          width,
          height,
          frames: framesIn(outputs[0] as Output),
          written,
          threshold: threshold?.value,
          valueRange: threshold?.range,
        },
        text: outputs.map((output, index) => describeOutput(output, stored[index] as ImageInfo, framesIn(output))),
        notes: notes,
      };
    }),
  );
}

function withOutput(command: Command): Command {
  return command
    .requiredOption(
      '-o, --output <OUT>',
      'the file to write; its extension gives the format; - is standard output',
      outputPath,
    )
    .option('--to <PIXEL_FORMAT>', "convert the result to this pixel format, by ffmpeg's name")
    .addOption(new Option('--as <FORMAT>', 'the format, where the name does not give it').choices(WRITABLE_EXTENSIONS))
    .option('--quality <N>', 'the quality of a JPEG, from 1 to 100 (default: 90)', Number)
    .option('--then <JSON>', 'apply the steps of a recipe last', stepsParser('--then'));
}

/** A JPEG that is going to end as RGB becomes RGB first, so that its chroma is resampled once, at full size. */
function resampling(op: 'resize' | 'texture'): Plan {
  return ({ meaning }, options) => {
    const asRgb =
      meaning.model === 'ycbcr' &&
      meaning.standsForRgb &&
      !options.to &&
      !isVideoFormat(options.output as string, options.as as string | undefined);
    return { steps: [...(asRgb ? [step('rgb', {})] : []), stepFrom(op, options)], outputs: [mainOutput(options)] };
  };
}

function stepsParser(option: string): (text: string) => Step[] {
  return (text) => {
    try {
      return parse(stepsSchema, JSON.parse(text));
    } catch (error) {
      throw new UserError('invalid', `${option} is no list of steps: ${messageOf(error)}`);
    }
  };
}

const { exposure, tone } = stepSchemas.tone.shape;
const TONE_OPTIONS = { exposure, tone };

const convertPlan: Plan = (image, options) => {
  const { plane, steps = [] } = options as { plane?: string; steps?: Step[] };
  const toPlane = plane === undefined ? [] : [step('plane', { name: plane })];
  const light = pick(options, TONE_OPTIONS);
  const toning = Object.keys(light).length > 0 ? step('tone', light) : undefined;
  const colours = toning ? [toning, ...colourSteps(describeStep(toning, image), options)] : colourSteps(image, options);
  return { steps: [...steps, ...colours, ...toPlane], outputs: [mainOutput(options)] };
};

const planesPlan: Plan = (image, options) => {
  const float = options.depth === undefined ? isFloat(sampleTypeOf(image)) : options.depth === 'float';
  const folder = options.output as string;
  const outputs = YCBCR.map((name) => ({
    path: join(folder, `${name}.${options.as ?? (float ? 'npy' : 'png')}`),
    steps: [step('plane', { name })],
  }));
  return { steps: [stepFrom('ycbcr', options)], outputs, folder };
};

const sdfPlan: Plan = (_, options) => {
  const map = options.voronoi ? [{ path: options.voronoi as string, steps: [stepFrom('voronoi', options)] }] : [];
  return { steps: [], outputs: [mainOutput(options, stepFrom('distance', options)), ...map] };
};

export function addMakers(program: Command): void {
  const convert = withOutput(addMaker(program, 'convert', 'write an image, or a plane, in another format', convertPlan))
    .option('--plane <NAME>', stepSchemas.plane.shape.name.description)
    .option('--steps <JSON>', 'apply the steps of a recipe first', stepsParser('--steps'));
  addOptions(convert, { ...TONE_OPTIONS, ...COLOUR_OPTIONS });

  const planes = addMaker(program, 'planes', 'write the planes y, cb and cr', planesPlan)
    .requiredOption('-o, --output <DIR>', 'the folder to write into')
    .addOption(new Option('--as <FORMAT>', '(default: png, or npy for floats)').choices(['png', 'npy', 'tif', 'exr']));
  const { pitches: _, ...coding } = stepSchemas.ycbcr.shape;
  addOptions(planes, coding);

  const resize = addMaker(program, 'resize', 'scale and shift an image', resampling('resize'));
  addOptions(withOutput(resize), stepSchemas.resize.shape);

  const texture = addMaker(program, 'texture', "shift an image as a GPU's tex2D does", resampling('texture'));
  addOptions(withOutput(texture), stepSchemas.texture.shape);

  const sdf = withOutput(addMaker(program, 'sdf', 'write the exact signed distance field of a threshold', sdfPlan));
  addOptions(sdf, stepSchemas.distance.shape).option('--voronoi <OUT>', "also write each pixel's nearest site as x, y");

  const shadePlan: Plan = (_, options) => ({ steps: [stepFrom('shade', options)], outputs: [mainOutput(options)] });
  const shade = addMaker(program, 'shade', 'draw a distance field magnified, as a shader would', shadePlan);
  addOptions(withOutput(shade), stepSchemas.shade.shape);
}
