import type { ImageInfo } from '../../../model/image.ts';
import type { Kind } from '../../../model/meaning.ts';
import { colourLook } from './colour.ts';
import { differenceLook } from './difference.ts';
import { distanceLook } from './distance.ts';
import type { KindLook } from './kind.ts';
import { mosaicLook } from './mosaic.ts';

const LOOKS: Partial<Record<Kind, KindLook>> = {
  colour: colourLook,
  difference: differenceLook,
  distance: distanceLook,
  mosaic: mosaicLook,
};

export const kindLookOf = ({ meaning }: ImageInfo): KindLook => LOOKS[meaning.kind] ?? {};
