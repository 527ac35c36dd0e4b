import * as z from 'zod';
import { overlap, perAxis, rectOf, spanOf, wholeOf } from '../geometry.ts';
import { depthOf, RGB, sampleTypeOf } from '../image.ts';
import { meaningOf, withLightOf } from '../meaning.ts';
import { patternOf } from '../mosaic.ts';
import { inPlace, type StepDefinition } from './definition.ts';
import { planeOf, unsuitable } from './results.ts';

/** The furthest sample that either method reads. */
const REACH = 3;

const demosaicSchema = z.strictObject({
  op: z.literal('demosaic'),
  method: z.enum(['edge-aware', 'bilinear']).default('edge-aware').describe('how the missing colours are found'),
});

export const PLAIN_DEMOSAIC = { op: 'demosaic', method: 'edge-aware' } as const;

/** RGB of the mosaic's sample type and depth, with its levels and white balance applied. */
export const demosaic: StepDefinition<typeof demosaicSchema> = {
  label: 'Demosaic',
  schema: demosaicSchema,
  describe(_, [image]) {
    if (!patternOf(image.meaning)) {
      throw unsuitable('Demosaicing needs a Bayer mosaic', image, [{ kind: 'assume', settings: { pattern: 'rggb' } }]);
    }
    if (Math.min(image.width, image.height) < 2) throw unsuitable('Demosaicing needs 2x2 samples or more', image);
    return {
      ...image,
      planes: [planeOf(image, RGB, sampleTypeOf(image))],
      meaning: withLightOf(image.meaning, meaningOf('rgb', 'user', { depth: depthOf(image) })),
    };
  },
  needs(_, region, [image]) {
    const spans = perAxis((axis) => {
      const [start, end] = spanOf(region, axis);
      return overlap([start - REACH, end + REACH], spanOf(wholeOf(image), axis));
    });
    return inPlace(rectOf(spans));
  },
};
