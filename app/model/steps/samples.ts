// Steps that change how samples are stored, or what they mean.

import * as z from 'zod';
import { UserError } from '../errors.ts';
import { checkInside, overlap, perAxis, type Rect, rectOf, rectSchema, spanOf } from '../geometry.ts';
import {
  channelNames,
  depthOf,
  type ImageInfo,
  nominalRangeOf,
  RGB,
  sampleTypeOf,
  subsamplingOf,
  summarise,
} from '../image.ts';
import { withGuessesFor } from '../light.ts';
import {
  ASSUMABLE_KINDS,
  CODING_FACTS,
  isGuessed,
  type Kind,
  type Meaning,
  NORMALISATIONS,
  PATTERNS,
  plainKind,
  type SomeFacts,
  TRANSFERS,
  withFacts,
  withoutFacts,
} from '../meaning.ts';
import { patternOf, startingAt, withoutMosaic, withScaledLevels } from '../mosaic.ts';
import { PRIMARIES_BY_ID, PRIMARIES_IDS } from '../primaries.ts';
import { fullDepth, isFloat, isSigned, nominalRange, SAMPLE_TYPES, type SampleType } from '../samples.ts';
import { inWholeSamples, needsSamePlace, type StepDefinition } from './definition.ts';
import { flag, matrix, pairOf, range, siting } from './fields.ts';
import { atSize, notesAfterUsing, planeOf, unsuitable } from './results.ts';

function checkDepth(depth: number | undefined, type: SampleType): void {
  if (depth !== undefined && depth > (fullDepth(type) ?? depth)) {
    throw new UserError('unsuitable-image', `A depth of ${depth} bits does not fit ${type} samples.`);
  }
}

const assumeSchema = z.strictObject({
  op: z.literal('assume'),
  matrix: matrix.describe("the matrix of a Y'CbCr input"),
  range: range.describe("the range of a Y'CbCr input"),
  siting: siting.describe("the chroma siting of a Y'CbCr input"),
  transfer: z.enum(TRANSFERS).optional().describe("how the input's samples stand for light"),
  primaries: z.enum(PRIMARIES_IDS).optional().describe("the input's red, green, blue and white"),
  order: z.enum(['rgb', 'bgr']).optional().describe('the channel order of an RGB input'),
  depth: z.int().min(1).max(16).optional().describe('the bits that an integer input uses'),
  kind: z.enum(ASSUMABLE_KINDS).optional().describe("what the input's samples are"),
  invalid: z
    .union([z.number(), z.literal('none')], 'expected a number or none')
    .optional()
    .describe("the value of the input's samples that hold no measurement, or none"),
  edge: z.number().optional().describe('the value at the edge of the shape, in an input that is a distance field'),
  normalisation: z
    .enum(NORMALISATIONS)
    .optional()
    .describe("how a network's input was made of a picture, which only the view undoes"),
  pattern: z.enum(PATTERNS).optional().describe('the colour filters of a Bayer mosaic'),
  blackLevel: z.number().optional().describe("the code of a mosaic's black"),
  whiteLevel: z.number().optional().describe("the code of a mosaic's white"),
  balance: pairOf(z.number().positive()).optional().describe("the gains of a mosaic's red and blue"),
});

/** A pattern makes a mosaic of any one channel. The other facts of a mosaic need one. */
function withSensorFacts(meaning: Meaning, step: z.output<typeof assumeSchema>, image: ImageInfo): Meaning {
  const { pattern, blackLevel, whiteLevel, balance } = step;
  if ((pattern ?? blackLevel ?? whiteLevel ?? balance) === undefined) return meaning;
  if (channelNames(image).length > 1) throw unsuitable('A Bayer mosaic has one channel', image);
  if (!pattern && !patternOf(meaning)) {
    throw unsuitable('Levels and a balance belong to a Bayer mosaic', image, [
      { kind: 'assume', settings: { pattern: 'rggb' } },
    ]);
  }
  const [black, white] = [meaning.blackLevel ?? 0, meaning.whiteLevel ?? nominalRangeOf({ ...image, meaning })[1]];
  if (white <= black)
    throw new UserError('invalid', `The white level, ${white}, must lie above the black level, ${black}.`);
  return pattern ? withFacts(meaning, 'user', { kind: 'mosaic' }) : meaning;
}

/** Without what the user's facts overrule, and with the guesses that they make better. */
function readyFor(given: Meaning, { depth, transfer, primaries }: SomeFacts): Meaning {
  const coded = depth ? withoutFacts(given, 'white') : given;
  const meaning = transfer || primaries ? withoutFacts(coded, 'profile') : coded;
  return withGuessesFor(meaning, transfer);
}

/** A guessed invalid value belongs to the guessed kind. A picture with an invalid value is a measurement. */
function withInvalid(meaning: Meaning, kind: Kind | undefined, invalid: number | 'none' | undefined): Meaning {
  if (typeof invalid === 'number') {
    const measured =
      meaning.kind === 'colour' && meaning.model === 'grey' ? withFacts(meaning, 'guess', { kind: 'scalar' }) : meaning;
    return withFacts(measured, 'user', { invalid });
  }
  const isOutdated = kind !== undefined && kind !== meaning.kind && isGuessed(meaning, 'invalid');
  return invalid === 'none' || isOutdated ? withoutFacts(meaning, 'invalid') : meaning;
}

/** Changes what the samples mean, and none of them. */
export const assume: StepDefinition<typeof assumeSchema> = {
  label: 'Interpret as',
  schema: assumeSchema,
  describe({ op: _, order, primaries, invalid, ...facts }, [image]) {
    const lacks = (what: string): UserError =>
      new UserError('unsuitable-image', `Only ${what}; this image is ${summarise(image)}.`);
    checkDepth(facts.depth, sampleTypeOf(image));
    const coded = CODING_FACTS.find((fact) => facts[fact] !== undefined);
    if (coded && image.meaning.model !== 'ycbcr') throw lacks(`Y'CbCr has a ${coded}`);
    if (order && image.meaning.model !== 'rgb') throw lacks('RGB has a channel order');
    const channels = channelNames(image).length;
    if (facts.kind === 'vectors' && channels < 2) throw lacks('two channels make vectors');
    if (facts.kind && !['colour', 'distance'].includes(facts.kind) && image.meaning.model === 'ycbcr')
      throw lacks(`RGB or plain channels can be of the kind ${facts.kind}`);
    const stated = { ...facts, primaries: primaries && PRIMARIES_BY_ID[primaries] };
    const meaning = withFacts(withInvalid(readyFor(image.meaning, stated), facts.kind, invalid), 'user', stated);
    const names = [...(order ?? '')];
    const rename = (name: string): string => (RGB.some((known) => known === name) && names.shift()) || name;
    return {
      ...image,
      meaning: withSensorFacts(meaning, { op: _, ...facts }, image),
      planes: image.planes.map((plane) => ({ ...plane, channels: plane.channels.map(rename) })),
    };
  },
  needs: needsSamePlace,
  keepsMeans: () => true,
  keptChannels: (step, input) =>
    channelNames(assume.describe(step, [input])).map((name, index) => [name, channelNames(input)[index] as string]),
};

/** A part of an image. It must start on a sample of every plane. */
export function describePart(image: ImageInfo, rect: Rect): ImageInfo {
  const { written: before, window } = image;
  const within = before && rectOf(perAxis((axis) => overlap(spanOf(before, axis), spanOf(rect, axis))));
  return {
    ...atSize({ ...image, window: undefined }, rect),
    meaning: startingAt(image.meaning, [rect.x, rect.y]),
    written: within && { ...within, x: within.x - rect.x, y: within.y - rect.y },
    window: window && { ...window, x: window.x + rect.x, y: window.y + rect.y },
  };
}

const cropSchema = z.strictObject({ op: z.literal('crop'), rect: rectSchema.describe('the part to keep') });

export const crop: StepDefinition<typeof cropSchema> = {
  label: 'Crop',
  schema: cropSchema,
  describe({ rect }, [image]) {
    checkInside('The crop', rect, image);
    const aligned = inWholeSamples(rect, [image]);
    if (aligned.x === rect.x && aligned.y === rect.y) return describePart(image, rect);
    const [across, down] = subsamplingOf(image);
    const text = `The crop starts inside a chroma sample: x must be a multiple of ${across}, and y of ${down}.`;
    throw new UserError('unsuitable-image', text, {}, [
      { kind: 'change-step', op: 'crop', settings: { rect: aligned } },
    ]);
  },
  needs: ({ rect }, region) => ({ input: { ...region, x: rect.x + region.x, y: rect.y + region.y }, gives: region }),
  movement: ({ rect }) => ({ factor: [1, 1], offset: [-rect.x, -rect.y], keepsShape: true }),
};

const convertSchema = z.strictObject({
  op: z.literal('convert'),
  type: z.enum(SAMPLE_TYPES).describe('the sample type of the result'),
  depth: z.int().min(1).max(16).optional().describe('the bits that an integer result uses'),
  rescale: flag('map black to black and white to white, instead of keeping the values'),
  gain: z.number().default(1).describe('multiplies each sample'),
  offset: z.number().default(0).describe('is then added'),
});

/** Values that are kept as they are keep their depth too, if the new type holds those codes. */
function keptDepth(image: ImageInfo, type: SampleType): number | undefined {
  const depth = depthOf(image);
  const fits = depth !== undefined && depth <= (fullDepth(type) ?? depth);
  return fits && isSigned(type) === isSigned(sampleTypeOf(image)) ? depth : fullDepth(type);
}

/** A mosaic stays one under any gain, but its levels move with its codes. */
function withLevelsAfter(step: z.output<typeof convertSchema>, image: ImageInfo, white: number): Meaning {
  if (!patternOf(image.meaning)) return image.meaning;
  if (step.offset !== 0 || step.gain <= 0) return withoutMosaic(image.meaning);
  return withScaledLevels(image.meaning, step.gain * (step.rescale ? white / nominalRangeOf(image)[1] : 1));
}

export const convert: StepDefinition<typeof convertSchema> = {
  label: 'Convert type',
  schema: convertSchema,
  describe(step, [image]) {
    const { type } = step;
    checkDepth(step.depth, type);
    const keepsValues = !step.rescale && step.gain === 1 && step.offset === 0;
    const depth = step.depth ?? (keepsValues ? keptDepth(image, type) : fullDepth(type));
    const keepsDepth = depth === depthOf(image);
    const scaled = withLevelsAfter(step, image, nominalRange(type, depth)[1]);
    const levelled = keepsValues ? scaled : withoutFacts(scaled, 'invalid', 'edge', 'greater');
    const kept = keepsValues && keepsDepth ? levelled : withoutFacts(levelled, 'depth', 'white');
    const kind = keepsValues || kept.kind === 'features' || kept.kind === 'mosaic' ? undefined : plainKind(kept.model);
    return {
      ...image,
      planes: image.planes.map(({ channels, subsampling }) => planeOf(image, channels, type, subsampling)),
      meaning: withFacts(kept, 'user', { depth, kind }),
      notes: notesAfterUsing(image, step.rescale && !keepsDepth ? ['range'] : []),
    };
  },
  needs: needsSamePlace,
  keepsMeans: ({ type }, input) => isFloat(type) && isFloat(sampleTypeOf(input)),
};
