// Between RGB and Y'CbCr.

import * as z from 'zod';
import { DEFAULT_CODING, SUBSAMPLING_FACTORS, SUBSAMPLINGS, type YcbcrCoding } from '../colour.ts';
import { type Pair, type Rect, sameSize, wholeOf } from '../geometry.ts';
import {
  ALPHA,
  channelNames,
  depthOf,
  hasChannel,
  type ImageInfo,
  isSubsampled,
  sampleTypeOf,
  subsamplingOf,
  YCBCR,
} from '../image.ts';
import { CODING_FACTS, type Meaning, meaningOf, withLightOf, ycbcrMeaning } from '../meaning.ts';
import { patternOf } from '../mosaic.ts';
import { checkNppStorage, type NppColour, nppToRgb, nppToYcbcr } from '../npp/colour.ts';
import { isFloat, isSigned, type SampleType } from '../samples.ts';
import { CHROMA_REACH, inPlace, inWholeSamples, type StepDefinition } from './definition.ts';
import { demosaic, PLAIN_DEMOSAIC } from './demosaic.ts';
import { match, matrix, range, siting } from './fields.ts';
import { notesAfterUsing, planeOf, unsuitable } from './results.ts';

const depth = z
  .union([z.int().min(8).max(16), z.literal('float')], 'expected 8 to 16, or float')
  .optional()
  .describe("8 to 16, or float (default: the input's)");

export interface Storage {
  type: SampleType;
  depth: number | undefined;
}

export function storageFor(image: ImageInfo, wanted: number | 'float' | undefined): Storage {
  const type = sampleTypeOf(image);
  if (wanted === 'float') return { type: type === 'f64' ? type : 'f32', depth: undefined };
  if (wanted === undefined && isFloat(type)) return { type, depth: depthOf(image) };
  const bits = wanted ?? Math.max(depthOf(image) ?? 8, 8);
  return { type: bits > 8 ? 'u16' : 'u8', depth: bits };
}

function checkColour(image: ImageInfo): void {
  if (image.meaning.model === 'data' || isSigned(sampleTypeOf(image))) {
    throw unsuitable("Colour conversion needs unsigned or float RGB, grey or Y'CbCr", image);
  }
}

/** NPP may leave the last rows and columns unwritten. */
const writtenBy = (npp: NppColour | undefined, image: ImageInfo): Rect | undefined =>
  !npp || sameSize(npp.written, image) ? image.written : wholeOf(npp.written);

const alphaOf = (image: ImageInfo): string[] => (hasChannel(image, ALPHA) ? [ALPHA] : []);

const rgbSchema = z.strictObject({
  op: z.literal('rgb'),
  upsampling: z.enum(['bilinear', 'nearest']).default('bilinear').describe('how chroma is enlarged'),
  order: z.enum(['rgb', 'bgr']).default('rgb').describe('the channel order of the result'),
  depth,
  match,
});
type RgbStep = z.output<typeof rgbSchema>;
export const PLAIN_RGB: RgbStep = { op: 'rgb', upsampling: 'bilinear', order: 'rgb' };

export const rgb: StepDefinition<typeof rgbSchema> = {
  label: 'To RGB',
  schema: rgbSchema,
  describe(step, [given]) {
    const image = patternOf(given.meaning) ? demosaic.describe(PLAIN_DEMOSAIC, [given]) : given;
    checkColour(image);
    const stored = image.meaning;
    const rearranges = stored.model !== 'ycbcr' && step.depth === undefined;
    const { type, depth: bits } = rearranges
      ? { type: sampleTypeOf(image), depth: depthOf(image) }
      : storageFor(image, step.depth);
    const matches = step.match && stored.model === 'ycbcr';
    if (matches) checkNppStorage(image, type);
    const interpolates = isSubsampled(image) && step.upsampling === 'bilinear' && !step.match;
    const facts = { depth: bits, white: rearranges ? stored.white : undefined };
    return {
      ...image,
      planes: [planeOf(image, [...step.order, ...alphaOf(image)], type)],
      written: writtenBy(matches ? nppToRgb(image, stored, step.order) : undefined, image),
      meaning: withLightOf(stored, meaningOf('rgb', 'user', facts)),
      notes: notesAfterUsing(image, interpolates ? CODING_FACTS : ['matrix', 'range']),
    };
  },
  needs(step, region, inputs) {
    if (patternOf(inputs[0].meaning)) return demosaic.needs(PLAIN_DEMOSAIC, region, inputs);
    return step.match ? undefined : inPlace(inWholeSamples(region, inputs, CHROMA_REACH));
  },
  keepsMeans: (_, { meaning }) => meaning.model !== 'ycbcr' && !patternOf(meaning),
  namesChannels: true,
};

const pitch = z.int().nullable();

const ycbcrSchema = z.strictObject({
  op: z.literal('ycbcr'),
  matrix: matrix.describe('(default: as stored, else bt601)'),
  range: range.describe('(default: as stored, else limited)'),
  subsampling: z.enum(SUBSAMPLINGS).optional().describe('(default: as stored, else 420)'),
  siting: siting.describe('where chroma samples lie (default: as stored, else centre)'),
  depth,
  pitches: z
    .tuple([pitch, pitch, pitch])
    .readonly()
    .optional()
    .describe('bytes per row of Y, Cb and Cr, or null for the usual'),
  match,
});
type YcbcrStep = z.output<typeof ycbcrSchema>;

export interface YcbcrPlan extends Storage {
  coding: YcbcrCoding;
  subsampling: Pair;
  /** Whether the input already is what is asked for. */
  asStored: boolean;
  /** For a mosaic and any other Y'CbCr input: the way to the RGB that is encoded. */
  through?: RgbStep;
  /** The facts of a Y'CbCr input that the result depends on. */
  uses: (keyof YcbcrCoding)[];
}

export function planYcbcr(step: YcbcrStep, image: ImageInfo): YcbcrPlan {
  const stored = image.meaning.model === 'ycbcr' ? image.meaning : undefined;
  const usual = stored ?? DEFAULT_CODING;
  const coding = {
    matrix: step.matrix ?? usual.matrix,
    range: step.range ?? usual.range,
    siting: step.siting ?? usual.siting,
  };
  const subsampling =
    stored && !step.subsampling ? subsamplingOf(image) : SUBSAMPLING_FACTORS[step.subsampling ?? '420'];
  const { type, depth: bits } = storageFor(image, step.depth);
  const plan = { type, depth: bits, coding, subsampling, asStored: false, uses: [] };
  if (!stored) return patternOf(image.meaning) ? { ...plan, through: PLAIN_RGB } : plan;

  const chromaStays = String([stored.siting, subsamplingOf(image)]) === String([coding.siting, subsampling]);
  const codesStay = stored.matrix === coding.matrix && stored.range === coding.range && depthOf(image) === plan.depth;
  if (chromaStays && codesStay && !step.pitches) return { ...plan, asStored: true };
  // Floats neither round nor clip on the way, and chroma that stays in its place is not filtered.
  const upsampling = chromaStays && stored.siting === 'centre' ? 'nearest' : 'bilinear';
  const matters = {
    matrix: step.matrix !== undefined,
    range: !codesStay,
    siting: !chromaStays && isSubsampled(image),
  };
  return {
    ...plan,
    through: step.match ? PLAIN_RGB : { ...PLAIN_RGB, depth: 'float', upsampling },
    uses: CODING_FACTS.filter((fact) => matters[fact]),
  };
}

/** What the step does not set is known no better than it was. */
function encodedMeaning(step: YcbcrStep, { coding, depth: bits }: YcbcrPlan, stored: Meaning): Meaning {
  const meaning = withLightOf(stored, ycbcrMeaning('user', { ...coding, depth: bits }));
  for (const fact of CODING_FACTS) {
    if (stored.model === 'ycbcr' && step[fact] === undefined) meaning.origins[fact] = stored.origins[fact];
  }
  return meaning;
}

/** What is not given stays as stored, or for RGB is BT.601, limited, 4:2:0, centre. */
export const ycbcr: StepDefinition<typeof ycbcrSchema> = {
  label: "To Y'CbCr",
  schema: ycbcrSchema,
  describe(step, [image]) {
    checkColour(image);
    const plan = planYcbcr(step, image);
    if (plan.asStored) return image;
    const { type, coding, subsampling, through } = plan;
    const encoded = through ? rgb.describe(through, [image]) : image;
    if (step.match) checkNppStorage(encoded, type);
    return {
      ...image,
      planes: [...YCBCR, ...alphaOf(image)].map((name) =>
        planeOf(image, [name], type, name === 'cb' || name === 'cr' ? subsampling : [1, 1]),
      ),
      written: writtenBy(step.match && nppToYcbcr(encoded, coding, subsampling), image),
      meaning: encodedMeaning(step, plan, image.meaning),
      notes: notesAfterUsing(image, plan.uses),
    };
  },
  needs(step, region, inputs) {
    if (step.match || patternOf(inputs[0].meaning)) return undefined;
    return inPlace(inWholeSamples(region, inputs, 2 * CHROMA_REACH, planYcbcr(step, inputs[0]).subsampling));
  },
  keepsMeans(step, input) {
    const { asStored, through, coding } = planYcbcr(step, input);
    return asStored || (!through && !step.match && coding.siting === 'centre' && coding.matrix !== 'analogue');
  },
  keptChannels: (step, input) =>
    planYcbcr(step, input).asStored ? channelNames(input).map((name) => [name, name]) : undefined,
  namesChannels: true,
};
