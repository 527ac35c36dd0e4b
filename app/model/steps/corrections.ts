// Steps that undo, or repeat, the usual mistakes.

import * as z from 'zod';
import { cositing, MATRICES } from '../colour.ts';
import { UserError } from '../errors.ts';
import { FILTERS } from '../filters.ts';
import { extentOf, type Pair, perAxis, type Rect, rectOf, type Span, spanOf } from '../geometry.ts';
import {
  ALPHA,
  depthOf,
  hasChannel,
  type ImageInfo,
  isSubsampled,
  type PlaneInfo,
  resolveChannel,
  rowBytes,
} from '../image.ts';
import { primariesOf } from '../light.ts';
import { MAX_SIDE } from '../limits.ts';
import { withFacts, withoutFacts } from '../meaning.ts';
import { startingAt } from '../mosaic.ts';
import { note } from '../notes.ts';
import { bytesPerSample } from '../samples.ts';
import { CURVES, isBt2100 } from '../transfer.ts';
import {
  CHROMA_REACH,
  inPlace,
  inWholeSamples,
  needsEverything,
  needsSamePlace,
  type StepDefinition,
} from './definition.ts';
import { flag, shift } from './fields.ts';
import { atSize, notesAfterUsing, unsuitable } from './results.ts';
import { convert } from './samples.ts';

const flipSchema = z.strictObject({
  op: z.literal('flip'),
  axis: z.enum(['horizontal', 'vertical', 'both']).default('vertical').describe('the direction to reverse'),
});
type FlipStep = z.output<typeof flipSchema>;

export const flippedAxes = ({ axis }: FlipStep): Pair<boolean> => [axis !== 'vertical', axis !== 'horizontal'];

/** How far, in its own samples, a mirrored plane must move to lie over its luma again. */
export function driftOfFlip(step: FlipStep, image: ImageInfo, plane: PlaneInfo): Pair {
  return perAxis((axis) => {
    if (!flippedAxes(step)[axis] || image.meaning.model !== 'ycbcr') return 0;
    const factor = plane.subsampling[axis];
    const firstSite = cositing(image.meaning.siting)[axis] ? 0 : (factor - 1) / 2;
    return (extentOf(image, axis) - 1 - (extentOf(plane, axis) - 1) * factor - 2 * firstSite) / factor;
  });
}

const resamplesChroma = (step: FlipStep, image: ImageInfo): boolean =>
  image.planes.some((plane) => driftOfFlip(step, image, plane).some((drift) => drift !== 0));

function mirrored(step: FlipStep, rect: Rect, within: Rect): Rect {
  return rectOf(
    perAxis((axis): Span => {
      const [[start, end], [low, high]] = [spanOf(rect, axis), spanOf(within, axis)];
      return flippedAxes(step)[axis] ? [low + high - end, low + high - start] : [start, end];
    }),
  );
}

export const flip: StepDefinition<typeof flipSchema> = {
  label: 'Flip',
  schema: flipSchema,
  describe(step, [image]) {
    const { window, width, height } = image;
    const place = window && mirrored(step, { ...window, width, height }, window.display);
    const corner = perAxis((axis) => (flippedAxes(step)[axis] ? extentOf(image, axis) - 1 : 0));
    const moved = note('converted', 'The chroma was resampled, so that it stays over its luma.');
    return {
      ...image,
      meaning: startingAt(image.meaning, corner),
      written: undefined,
      window: place && { ...window, x: place.x, y: place.y },
      notes: [
        ...notesAfterUsing(image, isSubsampled(image) ? ['siting'] : []),
        ...(resamplesChroma(step, image) ? [moved] : []),
      ],
    };
  },
  needs(step, region, [image]) {
    const hasCutBlocks = image.planes.some(({ subsampling: [x, y] }) => image.width % x || image.height % y);
    if (hasCutBlocks || resamplesChroma(step, image)) return undefined;
    // A crop may end inside a chroma sample, where the mirrored region would start.
    const gives = inWholeSamples(region, [image]);
    return { input: mirrored(step, gives, { ...image, x: 0, y: 0 }), gives };
  },
};

const mixedChannel = z
  .strictObject({
    name: z.string(),
    from: z.array(z.string()).max(3),
    gains: z.array(z.number()).max(3),
    offset: z.number().default(0),
  })
  .refine(({ from, gains }) => from.length === gains.length, 'needs one gain for each channel in from');

const mixSchema = z.strictObject({
  op: z.literal('mix'),
  channels: z.array(mixedChannel).describe('the channels to replace, each by a weighted sum and an offset'),
});

export const mix: StepDefinition<typeof mixSchema> = {
  label: 'Mix channels',
  schema: mixSchema,
  describe({ channels }, [image]) {
    for (const { name, from } of channels) for (const each of [name, ...from]) resolveChannel(image, each);
    return image;
  },
  needs: (_, region, inputs) => inPlace(inWholeSamples(region, inputs, CHROMA_REACH)),
  namesChannels: true,
};

const transferSchema = z.strictObject({
  op: z.literal('transfer'),
  curve: z
    .union([z.enum(CURVES), z.number().min(0.01).max(100)])
    .default('srgb')
    .describe('srgb, bt709, pq, hlg or a gamma'),
  direction: z.enum(['encode', 'decode']).default('decode').describe('from linear light, or to it'),
});

type ConvertStep = z.output<typeof convert.schema>;

/** The light of PQ and HLG goes far past white, so their codes decode to floats. */
export function beforeTransfer(
  { curve, direction }: z.output<typeof transferSchema>,
  image: ImageInfo,
): ConvertStep | undefined {
  const needsFloats = isBt2100(curve) && direction === 'decode' && depthOf(image) !== undefined;
  return needsFloats ? { op: 'convert', type: 'f32', rescale: true, gain: 1, offset: 0 } : undefined;
}

/** Leaves alpha and chroma alone. */
export const transfer: StepDefinition<typeof transferSchema> = {
  label: 'Transfer curve',
  schema: transferSchema,
  describe(step, [given]) {
    const { curve, direction } = step;
    if (isBt2100(curve) && given.meaning.model === 'ycbcr') throw unsuitable('PQ and HLG apply to RGB or grey', given);
    const first = beforeTransfer(step, given);
    const image = first ? convert.describe(first, [given]) : given;
    // Those that PQ and HLG imply must neither be lost nor gained.
    const from = direction === 'decode' ? { ...image.meaning, transfer: curve } : image.meaning;
    const primaries = isBt2100(curve) && image.meaning.model === 'rgb' ? primariesOf(from) : undefined;
    const facts = { transfer: direction === 'decode' ? 'linear' : curve, primaries } as const;
    return {
      ...image,
      meaning: withFacts(withoutFacts(image.meaning, 'profile'), 'user', facts),
      notes: notesAfterUsing(image, ['range']),
    };
  },
  needs: needsSamePlace,
  namesChannels: true,
};

const premultiplySchema = z.strictObject({
  op: z.literal('premultiply'),
  undo: flag('divide by alpha instead'),
});

export const premultiply: StepDefinition<typeof premultiplySchema> = {
  label: 'Premultiply',
  schema: premultiplySchema,
  describe({ undo }, [image]) {
    if (!hasChannel(image, ALPHA) || image.meaning.model === 'ycbcr') {
      throw unsuitable('Premultiplying needs RGB or grey with alpha', image);
    }
    return { ...image, meaning: withFacts(image.meaning, 'user', { alpha: undo ? 'straight' : 'premultiplied' }) };
  },
  needs: needsSamePlace,
  namesChannels: true,
};

const repitchSchema = z.strictObject({
  op: z.literal('repitch'),
  padding: z
    .int()
    .min(0)
    .max(4 * MAX_SIDE)
    .describe('the samples to skip after each row'),
});

/** The rows that a plane's packed samples fill at a greater pitch. */
export const rowsAtPitch = (plane: PlaneInfo, pitch: number): number =>
  Math.floor((rowBytes(plane) * (plane.height - 1)) / pitch) + 1;

/** Straightens a picture whose padded rows were read as if they were packed. Rows that are left empty are dropped. */
export const repitch: StepDefinition<typeof repitchSchema> = {
  label: 'Skip row padding',
  schema: repitchSchema,
  describe({ padding }, [image]) {
    const [plane, ...others] = image.planes;
    if (!plane || others.length > 0) {
      const text = `A new pitch needs an image of one plane, but this one has ${image.planes.length}.`;
      throw new UserError('unsuitable-image', text);
    }
    const height = rowsAtPitch(plane, rowBytes(plane) + padding * bytesPerSample(plane.type));
    return { ...atSize(image, { width: image.width, height }), written: undefined };
  },
  needs: needsEverything,
};

const shearSchema = z.strictObject({
  op: z.literal('shear'),
  slope: z.int().min(-MAX_SIDE).max(MAX_SIDE).describe('pixels that each row moves right of the one above, wrapping'),
});

export const shear: StepDefinition<typeof shearSchema> = {
  label: 'Shear',
  schema: shearSchema,
  describe(_, [image]) {
    if (isSubsampled(image)) throw unsuitable('A shear needs planes of one size', image);
    return { ...image, written: undefined };
  },
  needs: needsEverything,
};

const shiftChromaSchema = z.strictObject({
  op: z.literal('shiftChroma'),
  shift: shift.describe('move colour, but not luma, right and down, in pixels'),
  filter: z.enum(FILTERS).default('linear').describe('how samples are weighed'),
  matrix: z.enum(MATRICES).default('bt601').describe('defines the luma of an RGB input'),
});

export const shiftChroma: StepDefinition<typeof shiftChromaSchema> = {
  label: 'Shift chroma',
  schema: shiftChromaSchema,
  describe(_, [image]) {
    if (image.meaning.model === 'rgb' || image.meaning.model === 'ycbcr') return image;
    throw unsuitable("Shifting chroma needs RGB or Y'CbCr", image);
  },
  needs: needsEverything,
  namesChannels: true,
};
