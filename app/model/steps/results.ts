// Pieces of the descriptions that steps give.

import type { YcbcrCoding } from '../colour.ts';
import { UserError } from '../errors.ts';
import { type Pair, type Size, sameSize, subsampledRect, wholeOf } from '../geometry.ts';
import { type ImageInfo, type PlaneInfo, rowBytes, summarise } from '../image.ts';
import { CODING_FACTS, isGuessed } from '../meaning.ts';
import { type Note, note } from '../notes.ts';
import type { Remedy } from '../remedies.ts';
import type { SampleType } from '../samples.ts';

/** A plane of a picture of this size, with its rows packed. */
export function planeOf(
  picture: Size,
  channels: readonly string[],
  type: SampleType,
  subsampling: Pair = [1, 1],
): PlaneInfo {
  const { width, height } = subsampledRect(wholeOf(picture), subsampling);
  return { width, height, channels, type, subsampling, pitch: rowBytes({ width, channels, type }) };
}

/** The image at another size, where its window no longer says where it lies. */
export function atSize(image: ImageInfo, { width, height }: Size): ImageInfo {
  const size = { width, height };
  const planes = image.planes.map(({ channels, type, subsampling }) => planeOf(size, channels, type, subsampling));
  if (!image.window || sameSize(image, size)) return { ...image, width, height, planes };
  const dropped = note('dropped', 'The data and display windows do not fit the new size, and are dropped.');
  return { ...image, width, height, planes, window: undefined, notes: [...image.notes, dropped] };
}

export const unsuitable = (needs: string, image: ImageInfo, remedies: Remedy[] = []): UserError =>
  new UserError('unsuitable-image', `${needs}, not ${summarise(image)}.`, {}, remedies);

/** The likeliest other value, for the remedy. */
const otherCoding = ({ matrix, range, siting }: YcbcrCoding): YcbcrCoding => ({
  matrix: matrix === 'bt709' ? 'bt601' : 'bt709',
  range: range === 'full' ? 'limited' : 'full',
  siting: siting === 'left' ? 'centre' : 'left',
});

/** The image's notes, with one that names each guess among the facts that this step and earlier ones have used. */
export function notesAfterUsing({ meaning, notes }: ImageInfo, used: readonly (keyof YcbcrCoding)[]): readonly Note[] {
  if (meaning.model !== 'ycbcr') return notes;
  const earlier = notes.flatMap((each) => (each.code === 'assumed-coding' ? each.facts.facts : []));
  const facts = CODING_FACTS.filter((fact) => isGuessed(meaning, fact) && [...used, ...earlier].includes(fact));
  if (facts.every((fact) => earlier.includes(fact))) return notes;
  const guesses = facts.map((fact) => `${fact} ${meaning[fact]}`).join(', ');
  const remedies = facts.map((fact) => ({ kind: 'assume', settings: { [fact]: otherCoding(meaning)[fact] } }) as const);
  return [
    ...notes.filter(({ code }) => code !== 'assumed-coding'),
    note('assumed-coding', `The result rests on Y'CbCr settings that nothing states: ${guesses}.`, { facts }, remedies),
  ];
}
