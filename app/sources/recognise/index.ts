// Guesses what a source's samples are, where its file does not say. Only how they are shown depends on the guess.

import { channelNames, type ImageInfo } from '../../model/image.ts';
import { withFacts } from '../../model/meaning.ts';
import { mayBeNormalised } from '../../model/normalisation.ts';
import { type Source, sourceName } from '../../model/source.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { kindInName, mayBeData } from './names.ts';

/** What the name alone says. It takes samples to tell labels or a mask from a picture of that name. */
export function withNamedKind(source: Source, image: ImageInfo): ImageInfo {
  const kind = mayBeData(image) ? kindInName(sourceName(source), image) : undefined;
  return kind && kind !== 'labels' && kind !== 'mask'
    ? { ...image, meaning: withFacts(image.meaning, 'name', { kind }) }
    : image;
}

export async function withGuessedKind(compute: Compute, source: Source, image: Image): Promise<Image> {
  if (!mayBeData(image)) return image;
  const named = kindInName(sourceName(source), image);
  const isPlainPicture =
    !named && image.meaning.kind === 'colour' && channelNames(image).length > 1 && !image.file?.palette;
  if (isPlainPicture && image.file?.dtype && mayBeNormalised(image)) {
    const { withNormalisation } = await import('./normalisation.ts');
    return { ...image, meaning: await compute.scoped((inner) => withNormalisation(inner, image)) };
  }
  if (isPlainPicture) return image;
  const { meaningOfContent } = await import('./content.ts');
  return { ...image, meaning: await compute.scoped((inner) => meaningOfContent(inner, image, named)) };
}
