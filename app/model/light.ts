// What an image's meaning says of the light that its samples stand for. The view and the tone step both go by this.

import { type ColourMatrix, legalCodes, triple, ycbcrToRgbMatrix } from './colour.ts';
import {
  colourChannelNames,
  depthOf,
  hasChannel,
  type ImageInfo,
  nominalRangeOf,
  RGB,
  sampleTypeOf,
  YCBCR,
} from './image.ts';
import { isGuessed, type Meaning, type Primaries, statedKind, type Transfer, withFacts } from './meaning.ts';
import { colorantsOf, PRIMARIES, samePrimaries, times } from './primaries.ts';
import { isSigned } from './samples.ts';
import { hlgGain, isBt2100, isPlainSrgbGamma, lightOfSignal, REFERENCE_WHITE_NITS } from './transfer.ts';

export const TONES = ['clip', 'shoulder', 'reinhard', 'aces', 'neutral'] as const;
/** How light above white is brought down to it. */
export type Tone = (typeof TONES)[number];

const COLOURED_INKS = ['cyan', 'magenta', 'yellow'] as const;
export const BLACK_INK = 'black';

/** The channels that give a picture its colours, but for black ink. Other images have none. */
export function signalChannels(image: ImageInfo): readonly string[] | undefined {
  const { model, inks } = image.meaning;
  if (statedKind(image.meaning) !== 'colour' || isSigned(sampleTypeOf(image))) return undefined;
  if (model !== 'data') return { rgb: RGB, ycbcr: YCBCR, grey: colourChannelNames(image).slice(0, 1) }[model];
  const hasAll = (names: readonly string[]): boolean => [...names, BLACK_INK].every((name) => hasChannel(image, name));
  return inks && [COLOURED_INKS, YCBCR].find(hasAll);
}

export const hasInks = (image: ImageInfo): boolean =>
  image.meaning.model === 'data' && signalChannels(image) !== undefined;

/** From the signal channels to red, green and blue from 0 to 1, or to amounts of ink. */
export function signalMatrix(image: ImageInfo): ColourMatrix {
  const { meaning } = image;
  const depths = { rgb: undefined, ycbcr: depthOf(image) };
  if (meaning.model === 'ycbcr') return ycbcrToRgbMatrix(meaning, depths);
  // Adobe's YCCK codes the three inks as if they were red, green and blue.
  if (signalChannels(image) === YCBCR) {
    return ycbcrToRgbMatrix({ matrix: 'bt601', range: 'full', siting: 'centre' }, depths);
  }
  const isVideo = meaning.model === 'grey' && meaning.range === 'limited';
  const [low, high] = isVideo ? legalCodes('luma', depthOf(image)) : nominalRangeOf(image);
  const [none, full] = meaning.inks === 'inverted' ? [high, low] : [low, high];
  return triple((c) => [...triple((i) => Number(i === c) / (full - none)), -none / (full - none)]);
}

export const impliedPrimaries = (transfer: Transfer | undefined): Primaries =>
  PRIMARIES[isBt2100(transfer) ? 'BT.2020' : 'sRGB'];
export const primariesOf = ({ primaries, transfer }: Meaning): Primaries => primaries ?? impliedPrimaries(transfer);

/** Video that is said to be PQ or HLG most likely has BT.2020's matrix. */
export const withGuessesFor = (meaning: Meaning, transfer: Transfer | undefined): Meaning =>
  isBt2100(transfer) && isGuessed(meaning, 'matrix') ? withFacts(meaning, 'guess', { matrix: 'bt2020' }) : meaning;

/** Grey is white under any primaries, and primaries that span no colours are ignored. */
export function hasOwnGamut(meaning: Meaning): boolean {
  const primaries = primariesOf(meaning);
  if (meaning.model === 'grey' || samePrimaries(primaries, PRIMARIES.sRGB)) return false;
  return colorantsOf(primaries).flat().every(Number.isFinite);
}

/** The curve by which a screen shows the signal. Video is made to be sent to a screen as it is. */
export function shownTransfer({ transfer = 'srgb', profile }: Meaning): Transfer {
  if (transfer === 1) return 'linear';
  return transfer === 'bt709' || (!profile && isPlainSrgbGamma(transfer)) ? 'srgb' : transfer;
}

/** Whether the light may be brighter than white. */
export function isHighRange(meaning: Meaning): boolean {
  const transfer = shownTransfer(meaning);
  return transfer === 'linear' || isBt2100(transfer);
}

/** Whether an ICC profile says more than a transfer and primaries can. */
export const hasOwnTables = ({ profile }: Meaning): boolean => profile?.digest !== undefined;

/** Whether it is a picture whose signal an sRGB screen would show wrongly. */
export function needsManaging(image: ImageInfo): boolean {
  const { meaning } = image;
  if (!signalChannels(image)) return false;
  return hasInks(image) || hasOwnTables(meaning) || shownTransfer(meaning) !== 'srgb' || hasOwnGamut(meaning);
}

/** PQ and HLG are made with highlights far above white. A render is better known by its plain values. */
export const usualTone = ({ transfer }: Meaning): Tone => (isBt2100(transfer) ? 'shoulder' : 'clip');

/** The luminance of one pixel of a PQ or HLG picture. */
export function nitsOf(image: ImageInfo, samples: readonly { name: string; value: number }[]): number | undefined {
  const { transfer } = image.meaning;
  const names = signalChannels(image);
  if (!names || !isBt2100(transfer)) return undefined;
  const values = triple((c) => samples.find(({ name }) => name === (names[c] ?? names[0]))?.value ?? Number.NaN);
  const matrix = signalMatrix(image);
  const signal = times(matrix, values);
  const light = triple((c) => lightOfSignal(transfer, Math.max(signal[c] + matrix[c][3], 0)));
  const luminance = times(colorantsOf(primariesOf(image.meaning), 'own white'), light)[1];
  return REFERENCE_WHITE_NITS * luminance * (transfer === 'hlg' ? hlgGain(luminance) : 1);
}
