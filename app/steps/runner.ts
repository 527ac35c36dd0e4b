// A runner makes the samples of what a step's definition has described.
import type * as z from 'zod';
import type { ImageInfo } from '../model/image.ts';
import type { Need, StepDefinition } from '../model/steps/definition.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';

/** Says that the inputs are only the part `input` of `whole`, and that only `result`, the part `gives`, is wanted. */
export interface Part extends Need {
  whole: ImageInfo;
  result: ImageInfo;
}

export interface Extras {
  second?: Image | undefined;
  part?: Part | undefined;
}

export interface Work<Step> extends Extras {
  compute: Compute;
  image: Image;
  step: Step;
  result: ImageInfo;
}

/** The result's planes, with whatever the samples have added to its description. */
type Made =
  readonly Plane[] | (Pick<Image, 'planes'> & Pick<Partial<Image>, 'threshold' | 'field' | 'meaning' | 'notes'>);

export type Runner<Step> = (compute: Compute, image: Image, step: Step, extras?: Extras) => Promise<Image>;

export function runnerOf<Schema extends z.ZodObject>(
  definition: StepDefinition<Schema>,
  make: (work: Work<z.output<Schema>>) => Promise<Made>,
): Runner<z.output<Schema>> {
  return async (compute, image, step, { second, part } = {}) => {
    const result = part?.result ?? definition.describe(step, [image, second]);
    const made = await make({ compute, image, step, result, second, part });
    return 'planes' in made ? { ...result, ...made } : { ...result, planes: made };
  };
}
