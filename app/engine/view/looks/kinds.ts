import type { ImageInfo } from '../../../model/image.ts';
import type { Kind } from '../../../model/meaning.ts';
import { colourLook } from './colour.ts';
import { differenceLook } from './difference.ts';
import { distanceLook } from './distance.ts';
import { featuresLook } from './features.ts';
import type { KindLook } from './kind.ts';
import { labelsLook } from './labels.ts';
import { mosaicLook } from './mosaic.ts';
import { maskLook, scalarLook } from './scalar.ts';
import { vectorsLook } from './vectors.ts';

const LOOKS: Partial<Record<Kind, KindLook>> = {
  colour: colourLook,
  difference: differenceLook,
  distance: distanceLook,
  features: featuresLook,
  mosaic: mosaicLook,
  labels: labelsLook,
  mask: maskLook,
  scalar: scalarLook,
  vectors: vectorsLook,
};

export const kindLookOf = ({ meaning }: ImageInfo): KindLook => LOOKS[meaning.kind] ?? {};
