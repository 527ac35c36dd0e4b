// The input and output files of verbs.

import type { Command } from 'commander';
import * as z from 'zod';
import { UserError } from '../model/errors.ts';
import { type Note, note } from '../model/notes.ts';
import type { Recipe, Step } from '../model/recipe.ts';
import { sourceSchema } from '../model/source.ts';
import { type OptionsOf, step, stepSchemas } from '../model/steps.ts';
import type { Image } from '../runtime/addon.ts';
import { replacesAny } from '../system/numbered.ts';
import { STANDARD_INPUT_PATH, STANDARD_OUTPUT_PATH } from '../system/streams.ts';
import { addOptions, type Options, pick } from './schema-options.ts';
import type { Run } from './verb.ts';

const { op: _, ...assumptions } = stepSchemas.assume.shape;
const assumeKey = (key: string): string => `assume${key.charAt(0).toUpperCase()}${key.slice(1)}`;

const { layer, axes } = sourceSchema.shape;
export const LAYER_OPTIONS = { layer, axes };

const INPUT = {
  frame: z.int().min(0).describe('the frame of a sequence, from 0'),
  ...LAYER_OPTIONS,
  ...Object.fromEntries(Object.entries(assumptions).map(([key, schema]) => [assumeKey(key), schema])),
};

/** `--raw`, `--frame`, `--layer`, `--axes` and the `--assume-` options. */
export function addInputOptions(command: Command): Command {
  command.option('--raw <LAYOUT>', 'the layout of a raw file: FORMAT:WxH[,pitch=BYTES][,rows=N][,offset=BYTES]');
  return addOptions(command, INPUT);
}

export function addOverwriteOption(command: Command): Command {
  return command.option('--overwrite-input', 'allow an output to replace an input');
}

export const inputPath = (path: string): string => (path === '-' ? STANDARD_INPUT_PATH : path);
export const outputPath = (path: string): string => (path === '-' ? STANDARD_OUTPUT_PATH : path);

/** The recipe that reads a file as the input options say. */
export function inputRecipe(path: string, options: Options): Recipe {
  const given = Object.keys(assumptions).filter((key) => options[assumeKey(key)] !== undefined);
  const assumed = Object.fromEntries(given.map((key) => [key, options[assumeKey(key)]])) as OptionsOf<'assume'>;
  const steps: Step[] = given.length > 0 ? [step('assume', assumed)] : [];
  return {
    source: {
      path: inputPath(path),
      raw: options.raw as string | undefined,
      frame: options.frame as number | undefined,
      ...pick(options, LAYER_OPTIONS),
    },
    steps,
  };
}

export const readInput = ({ evaluator, timed }: Run, recipe: Recipe): Promise<Image> =>
  timed('readMs', () => evaluator.evaluate(recipe));

/** For work that takes only the first frame of its input. */
export const firstFrameNotes = (frames: number): Note[] =>
  frames > 1 ? [note('first-frame', `This is frame 0 of ${frames}; --frame picks another.`, { frames })] : [];

export async function checkOutputs(outputs: string[], inputs: string[], options: Options): Promise<void> {
  if (options.overwriteInput) return;
  for (const output of outputs) {
    if (await replacesAny(output, inputs)) {
      throw new UserError(
        'output-is-input',
        `${output} is also an input, so the output needs another name.`,
        { path: output },
        [{ kind: 'overwrite-input', loses: 'that input' }],
      );
    }
  }
}
