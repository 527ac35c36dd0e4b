// Everything that is known of a step without running it.
import type * as z from 'zod';
import { extentOf, overlap, type Pair, perAxis, type Rect, rectOf, type Size, spanOf } from '../geometry.ts';
import type { ImageInfo } from '../image.ts';
import type { AxisPlan } from '../taps.ts';

/** The image so far, and for some steps a second one. */
export type Inputs<Image = ImageInfo> = readonly [first: Image, second?: Image];

/** Run on the part `input` of its inputs, a step makes the part `gives` of its result. */
export interface Need {
  input: Rect;
  gives: Rect;
}

/** Where the input lies in the result: result = input * factor + offset. Shifts are left out, so that they show. */
export interface Movement {
  factor: Pair;
  offset: Pair;
  /** The result is the same picture at another resolution, as a chroma plane is, and is drawn at the input's shape. */
  keepsShape: boolean;
}

export interface StepDefinition<Schema extends z.ZodObject = z.ZodObject, Step = z.output<Schema>> {
  label: string;
  /** Gives its validation, its type, its command-line options, its editor and its saved form. */
  schema: Schema;
  /** The result, but for what only the samples can tell. It throws if the step cannot run on such inputs. */
  describe(step: Step, inputs: Inputs): ImageInfo;
  /** What it takes to get a region of the result exactly. `undefined` means the whole input. */
  needs(step: Step, region: Rect, inputs: Inputs): Need | undefined;
  /** Absent where every pixel stays in its place. */
  movement?(step: Step, input: ImageInfo, result: Size): Movement;
  /** For a step that resamples: how, for each plane. */
  axes?(step: Step, input: ImageInfo): Pair<AxisPlan>[];
  /** Whether it makes the mean of results out of the mean of inputs, so that far out it can run on a smaller copy. */
  keepsMeans?(step: Step, input: ImageInfo): boolean;
  /** For a step that can draw at any size: the one whose result is the same picture, `by` times smaller. */
  coarser?(step: Step, by: number): Step | undefined;
  /** A plane of the input to give it as a second input, which is then kept while the step's settings are dragged. */
  usesPlane?(step: Step, input: ImageInfo): string | undefined;
  /** Where it changes no sample and moves none: each channel of the result, and its name in the input. */
  keptChannels?(step: Step, input: ImageInfo): [name: string, was: string][] | undefined;
  /** It treats channels by their names, and so does not suit an image whose channels are known only by place. */
  namesChannels?: boolean;
  /** Its result is a chart of the input, whose pixels have no place in the picture. */
  isChart?: boolean;
  /** Its result's description gains facts from the samples, such as the threshold that was found. */
  measures?: boolean;
}

const commonMultiple = (a: number, b: number): number => {
  let multiple = a;
  while (multiple % b) multiple += a;
  return multiple;
};

/** The smallest block of pixels that holds whole samples of every plane. */
function blockOf(images: readonly (ImageInfo | undefined)[]): Pair {
  const planes = images.flatMap((image) => image?.planes ?? []);
  return perAxis((axis) => planes.reduce((block, { subsampling }) => commonMultiple(block, subsampling[axis]), 1));
}

/** A region grown to whole samples of every plane of these images, and by `margin` samples more. */
export function inWholeSamples(region: Rect, images: Inputs, margin = 0, further: Pair = [1, 1]): Rect {
  const blocks = blockOf(images);
  return rectOf(
    perAxis((axis) => {
      const block = commonMultiple(blocks[axis], further[axis]);
      const [start, end] = spanOf(region, axis);
      const reach = block > 1 ? margin : 0;
      const grown = [(Math.floor(start / block) - reach) * block, (Math.ceil(end / block) + reach) * block] as const;
      return overlap(grown, [0, extentOf(images[0], axis)]);
    }),
  );
}

export const inPlace = (input: Rect): Need => ({ input, gives: input });

/** For a step whose every sample comes from the samples at its own place. */
export const needsSamePlace = (_: unknown, region: Rect, inputs: Inputs): Need =>
  inPlace(inWholeSamples(region, inputs));

export const needsEverything = (): undefined => undefined;

/** Chroma filters read no further than this many chroma samples. */
export const CHROMA_REACH = 2;
