// The verb that measures someone else's distance field.

import type { Command } from 'commander';
import * as z from 'zod';
import { framesOf } from '../engine/sequence.ts';
import { writeImage } from '../formats/writing.ts';
import { type FieldFigures, fieldFacts } from '../model/field.ts';
import { summarise } from '../model/image.ts';
import { step, stepSchemas } from '../model/steps.ts';
import { addInputOptions, addOverwriteOption, checkOutputs, firstFrameNotes, inputRecipe, readInput } from './files.ts';
import { addOptions, type Options, pick } from './schema-options.ts';
import { addVerb, runVerb } from './verb.ts';

const { shape } = stepSchemas.examine;
const maxError = z.number().min(0).describe('end with status 1 if an error is greater than this many pixels');

export function addExamine(program: Command): void {
  const command = addVerb(
    program,
    'examine <FILE>',
    'measure a distance field against the exact field of its own edge',
  );
  addOverwriteOption(addInputOptions(command)).option('-o, --output <OUT>', 'also write what --show names');
  addOptions(command, { ...shape, maxError }).action((path: string, options: Options) =>
    runVerb(options, async (run) => {
      const { output, maxError: most = Infinity } = options as { output?: string; maxError?: number };
      const outputs = output === undefined ? [] : [output];
      await checkOutputs(outputs, [path], options);
      const recipe = inputRecipe(path, options);
      const input = await readInput(run, recipe);
      const result = await run.evaluator.apply(input, [step('examine', pick(options, shape))]);
      const field = result.field as FieldFigures;
      const written =
        output === undefined ? [] : await run.timed('writeMs', () => writeImage(run.compute, result, output));
      const differs = field.maxError > most;
      return {
        json: { width: result.width, height: result.height, ...field, outputs },
        text: [
          `${path}: ${summarise(input)}`,
          ...fieldFacts(field).map(([name, value]) => `  ${name}: ${value}`),
          ...outputs.map((name) => `Wrote ${name}: ${summarise(result)}`),
          ...(differs ? [`The largest error is over the ${most} px allowed.`] : []),
        ],
        notes: [...result.notes, ...written, ...firstFrameNotes(framesOf(recipe.source, input))],
        differs,
      };
    }),
  );
}
