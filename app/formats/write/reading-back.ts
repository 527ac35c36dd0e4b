// What a video file does not say of itself, as the remedy that brings it back.
import { cositing, type YcbcrCoding } from '../../model/colour.ts';
import { type ImageInfo, subsamplingOf } from '../../model/image.ts';
import { CODING_FACTS, isGuessed } from '../../model/meaning.ts';
import type { Remedy } from '../../model/remedies.ts';

/** `read` is the coding that the file will be taken to have. What was only a guess is not worth bringing back. */
export function lostCoding(image: ImageInfo, read: YcbcrCoding): (Remedy & { kind: 'assume' })[] {
  const { meaning } = image;
  if (meaning.model !== 'ycbcr') return [];
  // Siting means nothing along an axis that is not subsampled.
  const effectOf = (coding: YcbcrCoding): Record<keyof YcbcrCoding, string> => ({
    ...coding,
    siting: String(subsamplingOf(image).map((factor, axis) => factor > 1 && cositing(coding.siting)[axis])),
  });
  const lost = CODING_FACTS.filter(
    (fact) => effectOf(meaning)[fact] !== effectOf(read)[fact] && !isGuessed(meaning, fact),
  );
  return lost.length > 0
    ? [{ kind: 'assume', settings: Object.fromEntries(lost.map((fact) => [fact, meaning[fact]])) }]
    : [];
}
