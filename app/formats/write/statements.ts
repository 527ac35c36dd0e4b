// What an image states about itself, and the notes on whatever a format cannot record.

import { sameSize } from '../../model/geometry.ts';
import { ALPHA, channelNames, hasChannel, type ImageInfo, sampleTypeOf } from '../../model/image.ts';
import { isGuessed, type Meaning, statedKind } from '../../model/meaning.ts';
import { patternOf } from '../../model/mosaic.ts';
import { type Note, note } from '../../model/notes.ts';
import { PRIMARIES, samePrimaries } from '../../model/primaries.ts';
import { isFloat } from '../../model/samples.ts';
import { transferName } from '../../model/transfer.ts';
import type { Keeping, Statement } from '../output.ts';

const ICC_COLOUR_SPACE = 16;

export type StatedLight = Pick<Meaning, 'transfer' | 'primaries' | 'profile' | 'alpha'>;

/** A guess is never written down as a fact, and a measurement has no colours. */
export function statedLight(image: ImageInfo): StatedLight {
  const { meaning } = image;
  const stated = <Name extends keyof StatedLight>(name: Name): Meaning[Name] | undefined =>
    statedKind(meaning) === 'colour' && !isGuessed(meaning, name) ? meaning[name] : undefined;
  const hasAlpha = hasChannel(image, ALPHA) && meaning.model !== 'data' && channelNames(image).length > 1;
  return {
    transfer: stated('transfer'),
    primaries: stated('primaries'),
    profile: stated('profile'),
    alpha: hasAlpha ? stated('alpha') : undefined,
  };
}

/** The bytes of the image's ICC profile, unless it describes channels of another kind. */
export function profileBytes(image: ImageInfo): Uint8Array | undefined {
  const data = statedLight(image).profile?.data;
  const space = data && String.fromCharCode(...data.subarray(ICC_COLOUR_SPACE, ICC_COLOUR_SPACE + 4));
  return space === (image.meaning.model === 'grey' ? 'GRAY' : 'RGB ') ? data : undefined;
}

function hasOwnWindows({ window, ...size }: ImageInfo): boolean {
  if (!window) return false;
  return [window.x, window.y, window.display.x, window.display.y].some(Boolean) || !sameSize(window.display, size);
}

/** `given` is the image as it came, and `stored` what a conversion has made of it. */
export function lossesIn(keeping: Keeping, given: ImageInfo, stored: ImageInfo = given): Note[] {
  const { label, records, alpha: alphaKept } = keeping;
  const { meaning, file } = stored;
  // Colours that were converted to sRGB have not lost what described them.
  const isConverted = meaning.origins.primaries === 'user' && meaning.primaries === PRIMARIES.sRGB;
  const { profile, primaries } = statedLight(isConverted ? stored : given);
  const { transfer, alpha } = statedLight(stored);
  // Where a file is silent, integers are taken for sRGB and floats for linear light.
  const usualTransfer = isFloat(sampleTypeOf(stored)) ? 'linear' : 'srgb';
  const lacks = (statement: Statement): boolean => !records.includes(statement);
  const keepsProfile = meaning.profile?.codePoints
    ? !lacks('transfer')
    : !lacks('profile') && profileBytes(stored) !== undefined;
  const keepsPrimaries = !lacks('primaries') && meaning.primaries !== undefined;
  const pattern = patternOf(meaning);
  const sentences = [
    profile && !keepsProfile && `The colour profile ${profile.name} was dropped.`,
    !profile &&
      primaries &&
      !keepsPrimaries &&
      !samePrimaries(primaries, PRIMARIES.sRGB) &&
      `The chromaticities were dropped, so the colours will be taken for sRGB's.`,
    !profile &&
      transfer &&
      transfer !== usualTransfer &&
      lacks('transfer') &&
      `${label} does not record that the samples are ${transferName(transfer)}, so that was dropped.`,
    alpha === 'premultiplied' &&
      alphaKept !== 'premultiplied' &&
      alphaKept !== 'either' &&
      `${label} does not record that the colours are premultiplied by alpha; they are kept so.`,
    meaning.white !== undefined &&
      lacks('white') &&
      `${label} does not record that white is ${meaning.white}; the codes are kept as they are.`,
    meaning.model === 'grey' &&
      meaning.range === 'limited' &&
      meaning.origins.range === 'file' &&
      lacks('levels') &&
      `${label} does not record that the codes are video levels; they are kept as they are.`,
    pattern && lacks('pattern') && `${label} does not record the Bayer pattern, so it holds the mosaic as grey.`,
    pattern &&
      (meaning.blackLevel ?? meaning.whiteLevel ?? meaning.balance) !== undefined &&
      `${label} does not record the mosaic's levels and white balance, so they were dropped.`,
    hasOwnWindows(stored) &&
      lacks('window') &&
      `${label} has no data and display windows, so they were dropped; it holds the data window's pixels.`,
    (file?.orientation ?? 1) > 1 &&
      lacks('orientation') &&
      `${label} has no orientation, so that was dropped; the samples lie as they were stored.`,
  ];
  return sentences.flatMap((text) => (text ? [note('dropped', text)] : []));
}
