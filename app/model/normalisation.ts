// How a network's input was made of a picture: (picture - mean) / deviation, where the picture runs from 0 to 1.
import type { Triple } from './colour.ts';
import { type ImageInfo, sampleTypeOf } from './image.ts';
import type { Normalisation } from './meaning.ts';
import { isFloat } from './samples.ts';

export interface Scaling {
  label: string;
  mean: Triple;
  deviation: Triple;
}

export const SCALINGS: Record<Exclude<Normalisation, 'none'>, Scaling> = {
  signed: { label: 'normalised to ±1', mean: [0.5, 0.5, 0.5], deviation: [0.5, 0.5, 0.5] },
  imagenet: { label: 'normalised for ImageNet', mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] },
  clip: {
    label: 'normalised for CLIP',
    mean: [0.48145466, 0.4578275, 0.40821073],
    deviation: [0.26862954, 0.26130258, 0.27577711],
  },
};

export const mayBeNormalised = (image: ImageInfo): boolean =>
  image.meaning.model === 'rgb' && image.meaning.kind === 'colour' && isFloat(sampleTypeOf(image));

/** Only the view goes by it. */
export function scalingOf(image: ImageInfo): Scaling | undefined {
  const { normalisation = 'none' } = image.meaning;
  return normalisation !== 'none' && mayBeNormalised(image) ? SCALINGS[normalisation] : undefined;
}
