// Steps whose results are charts of a picture's signal.
import * as z from 'zod';
import type { Size } from '../geometry.ts';
import { type ImageInfo, RGB } from '../image.ts';
import { hasInks, shownTransfer, signalChannels } from '../light.ts';
import { meaningOf } from '../meaning.ts';
import { VECTORSCOPE_SIZE, WAVEFORM_SIZE } from '../scopes.ts';
import { needsEverything, type StepDefinition } from './definition.ts';
import { flag } from './fields.ts';
import { notesAfterUsing, planeOf, unsuitable } from './results.ts';

/** Linear light and inks are no signal, so they are scoped as a pane shows them. */
export const isScopedAsSrgb = (image: ImageInfo): boolean =>
  hasInks(image) || shownTransfer(image.meaning) === 'linear';

function chartOf(image: ImageInfo, size: Size, usesMatrix: boolean): ImageInfo {
  if (!signalChannels(image)) throw unsuitable("A scope needs a picture in RGB, grey, Y'CbCr or CMYK", image);
  return {
    ...size,
    planes: [planeOf(size, RGB, 'u8')],
    meaning: meaningOf('rgb'),
    file: image.file && { ...image.file, orientation: 1 },
    notes: notesAfterUsing(image, usesMatrix ? ['matrix', 'range'] : []),
  };
}

const waveformSchema = z.strictObject({
  op: z.literal('waveform'),
  parade: flag('show red, green and blue side by side, instead of luma'),
});

export const waveform: StepDefinition<typeof waveformSchema> = {
  label: 'Waveform',
  schema: waveformSchema,
  describe: ({ parade }, [image]) => chartOf(image, WAVEFORM_SIZE, parade),
  needs: needsEverything,
  namesChannels: true,
  isChart: true,
};

const vectorscopeSchema = z.strictObject({ op: z.literal('vectorscope') });

export const vectorscope: StepDefinition<typeof vectorscopeSchema> = {
  label: 'Vectorscope',
  schema: vectorscopeSchema,
  describe: (_, [image]) => chartOf(image, VECTORSCOPE_SIZE, false),
  needs: needsEverything,
  namesChannels: true,
  isChart: true,
};
