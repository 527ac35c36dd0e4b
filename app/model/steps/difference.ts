import * as z from 'zod';
import type { ImageInfo } from '../image.ts';
import { meaningOf } from '../meaning.ts';
import { patternOf } from '../mosaic.ts';
import { distinctNotes } from '../notes.ts';
import { bytesPerSample, isFloat, type SampleType } from '../samples.ts';
import { CHROMA_REACH, inPlace, inWholeSamples, type StepDefinition } from './definition.ts';
import { flag } from './fields.ts';
import { needsRgb, planPair } from './pairing.ts';
import { planeOf } from './results.ts';

/** The narrowest type that holds every difference. */
function differenceType(type: SampleType, signed: boolean): SampleType {
  if (isFloat(type)) return type;
  if (bytesPerSample(type) === 1) return signed ? 'i16' : 'u8';
  return signed ? 'f32' : 'u16';
}

/** A recipe adds the `reference` that gives the second input. */
const differenceSchema = z.strictObject({ op: z.literal('difference'), signed: flag('keep the sign of each error') });

/** The image so far, less a second one. */
export const difference: StepDefinition<typeof differenceSchema> = {
  label: 'Difference',
  schema: differenceSchema,
  describe({ signed }, [actual, reference]) {
    const { result } = planPair(actual, reference as ImageInfo);
    return {
      ...result,
      planes: result.planes.map(({ channels, type, subsampling }) =>
        planeOf(result, channels, differenceType(type, signed), subsampling),
      ),
      meaning: meaningOf('data', 'user', { kind: 'difference' }),
      threshold: undefined,
      notes: distinctNotes(result.notes),
    };
  },
  needs(_, region, inputs) {
    const [actual, reference] = inputs;
    const demosaics =
      inputs.some((each) => each && patternOf(each.meaning)) && reference && needsRgb({ actual, reference });
    return demosaics ? undefined : inPlace(inWholeSamples(region, inputs, CHROMA_REACH));
  },
};
