// The verb that writes an image as the window shows it.

import type { Command } from 'commander';
import { framesOf } from '../engine/sequence.ts';
import { writeImage } from '../formats/writing.ts';
import { displaySchema } from '../model/display.ts';
import { parse } from '../model/errors.ts';
import { summarise } from '../model/image.ts';
import { addInputOptions, addOverwriteOption, checkOutputs, firstFrameNotes, inputRecipe, readInput } from './files.ts';
import { addOptions, type Options, pick } from './schema-options.ts';
import { addVerb, runVerb } from './verb.ts';

const { shape } = displaySchema;
const DISPLAY = {
  channel: shape.channel.describe('show this channel alone'),
  black: shape.black.describe('the value at the start of the colour map'),
  white: shape.white.describe('the value at its end, or the length at the rim of the flow wheel'),
  colourMap: shape.colourMap.describe('for a single channel'),
  outlines: shape.outlines.describe('draw a line round each label'),
  opacity: shape.opacity.describe('of labels over a picture, from 0 to 1'),
};

export function addDraw(program: Command): void {
  const command = addVerb(
    program,
    'draw <FILE>',
    'write a picture of an image, in the colours that the window gives it',
  );
  addOverwriteOption(addInputOptions(command))
    .requiredOption('-o, --output <OUT>', 'the picture to write')
    .option('--over <PICTURE>', 'lay the labels over this picture')
    .option('--no-arrows', 'leave the arrows off vectors');
  addOptions(command, DISPLAY).action((path: string, options: Options) =>
    runVerb(
      options,
      async (run) => {
        const { output, over, arrows } = options as { output: string; over?: string; arrows: boolean };
        await checkOutputs([output], over === undefined ? [path] : [path, over], options);
        const recipe = inputRecipe(path, options);
        const image = await readInput(run, recipe);
        const under = over === undefined ? undefined : await readInput(run, inputRecipe(over, {}));
        const display = parse(displaySchema, { ...pick(options, DISPLAY), arrows });
        const { draw } = await import('../engine/view/draw.ts');
        const picture = await draw(run.evaluator, image, display, under);
        const written = await run.timed('writeMs', () => writeImage(run.compute, picture, output));
        const { kind } = image.meaning;
        return {
          json: { outputs: [output], width: picture.width, height: picture.height, kind },
          text: [`Wrote ${output}: ${summarise(picture)}`],
          notes: [...picture.notes, ...written, ...firstFrameNotes(framesOf(recipe.source, image))],
        };
      },
      { showsKind: true },
    ),
  );
}
