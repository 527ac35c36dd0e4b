// What two images say about their samples, compared before any sample is.

import {
  channelNames,
  depthOf,
  type ImageInfo,
  nominalRangeOf,
  sampleTypeOf,
  subsamplingOf,
  summarise,
} from '../image.ts';
import { isGuessed } from '../meaning.ts';
import { type Note, note } from '../notes.ts';
import { statedColoursDiffer } from '../stated-colours.ts';
import { type Mismatch, mismatchOf } from './verdict.ts';

export interface Mismatches<Remark = Note> {
  /** No tolerance excuses these. */
  reasons: Mismatch[];
  notes: Remark[];
}

const followedBy = (sentence: string, found: Mismatch[]): Mismatch[] =>
  found.map(({ subject, text }) => ({ subject, text: `${text} ${sentence}` }));

/** An array file has no place for a depth, so it agrees with any. */
const statesDepth = ({ file, meaning }: ImageInfo): boolean => file?.dtype === undefined || meaning.depth !== undefined;

const whiteOf = (image: ImageInfo): number => nominalRangeOf(image)[1];

/** Whether equal codes are other shades, because a file names its own white. */
export function whitesDiffer(actual: ImageInfo, reference: ImageInfo): boolean {
  const images = [actual, reference];
  const alike = images.every(statesDepth) && sampleTypeOf(actual) === sampleTypeOf(reference);
  return alike && images.some(({ meaning }) => meaning.white !== undefined) && whiteOf(actual) !== whiteOf(reference);
}

/** Whether one file says that its colours are multiplied by alpha, and the other that they are not. */
export const alphasDiffer = ({ meaning: ours }: ImageInfo, { meaning: theirs }: ImageInfo): boolean =>
  ours.alpha !== theirs.alpha && [ours, theirs].every(({ origins }) => origins.alpha === 'file');

function storageMismatches(actual: ImageInfo, reference: ImageInfo): Mismatch[] {
  const types = mismatchOf('sample type', sampleTypeOf(actual), sampleTypeOf(reference));
  if (types.length > 0 || !statesDepth(actual) || !statesDepth(reference) || whitesDiffer(actual, reference))
    return types;
  const [ours, theirs] = [depthOf(actual), depthOf(reference)];
  return ours && theirs ? mismatchOf('bit depth', ours, theirs) : [];
}

function codingMismatches({ meaning: ours }: ImageInfo, { meaning: theirs }: ImageInfo): Mismatches<Mismatch> {
  const found: Mismatches<Mismatch> = { reasons: [], notes: [] };
  if (ours.model !== 'ycbcr' || theirs.model !== 'ycbcr') return found;
  for (const key of ['range', 'matrix', 'siting'] as const) {
    const stated = !isGuessed(ours, key) && !isGuessed(theirs, key);
    // Under another range or matrix, equal codes are other colours.
    const list = stated && key !== 'siting' ? found.reasons : found.notes;
    list.push(...mismatchOf(`${stated ? 'stated' : 'assumed'} ${key}`, ours[key], theirs[key]));
  }
  return found;
}

/** Under other filters or levels, equal codes are other colours. What only one side states cannot disagree. */
function mosaicMismatches({ meaning: ours }: ImageInfo, { meaning: theirs }: ImageInfo): Mismatch[] {
  const labels = {
    pattern: 'Bayer pattern',
    blackLevel: 'black level',
    whiteLevel: 'white level',
    balance: 'white balance',
  };
  return (Object.keys(labels) as (keyof typeof labels)[]).flatMap((fact) =>
    ours[fact] === undefined || theirs[fact] === undefined
      ? []
      : mismatchOf(labels[fact], String(ours[fact]), String(theirs[fact])),
  );
}

function tagNotes(actual: ImageInfo, reference: ImageInfo): Mismatch[] {
  const [ours, theirs] = [actual.file?.colourTags ?? {}, reference.file?.colourTags ?? {}];
  // Where the kind of alpha matters, it has a note of its own.
  const tags = Object.keys({ ...ours, ...theirs }).filter((tag) => tag !== 'alpha' || !alphasDiffer(actual, reference));
  return tags.flatMap((tag) => mismatchOf(`colour tag ${tag}`, ours[tag] ?? 'none', theirs[tag] ?? 'none'));
}

/** Channels that both files name must have the same names. */
function nameMismatches(actual: ImageInfo, reference: ImageInfo): Mismatch[] {
  const images = [actual, reference];
  const unnamed = (image: ImageInfo): boolean => image.file?.dtype !== undefined || channelNames(image).length === 1;
  if (images.every(({ meaning }) => meaning.model !== 'data') || images.some(unnamed)) return [];
  const [ours, theirs] = images.map((image) => channelNames(image).sort().join(', '));
  return mismatchOf('set of channels', ours, theirs);
}

/** Whether the samples become comparable only through a conversion that rounds and clips. */
function needsLossyConversion(actual: ImageInfo, reference: ImageInfo): boolean {
  const colours = [actual.meaning, reference.meaning];
  if (colours.some(({ model }) => model === 'data')) return false;
  const sameModel = actual.meaning.model === reference.meaning.model;
  if (sameModel && String(subsamplingOf(actual)) === String(subsamplingOf(reference))) return false;
  return colours.some((meaning) => meaning.model === 'ycbcr' && !meaning.standsForRgb);
}

/** `exact` says that the check has no tolerance. */
export function compareDescriptions(actual: ImageInfo, reference: ImageInfo, exact: boolean): Mismatches {
  const coding = codingMismatches(actual, reference);
  const colours = statedColoursDiffer(actual.meaning, reference.meaning);
  const reasons = [
    ...storageMismatches(actual, reference),
    ...mismatchOf('EXIF orientation', actual.file?.orientation ?? 1, reference.file?.orientation ?? 1),
    ...nameMismatches(actual, reference),
    ...coding.reasons,
    ...mosaicMismatches(actual, reference),
    ...(colours ? [{ subject: 'stated colour', text: colours }] : []),
  ];
  const notes = [...coding.notes, ...(colours ? [] : tagNotes(actual, reference))];
  if (needsLossyConversion(actual, reference)) {
    const layouts = mismatchOf('colour layout', summarise(actual), summarise(reference));
    (exact ? reasons : notes).push(...followedBy('The figures are of both as RGB.', layouts));
  }
  if (whitesDiffer(actual, reference)) {
    const whites = mismatchOf('code of white', whiteOf(actual), whiteOf(reference));
    (exact ? reasons : notes).push(...followedBy("The figures are on the reference's scale.", whites));
  }
  if (alphasDiffer(actual, reference)) {
    const kinds = mismatchOf('kind of alpha', actual.meaning.alpha, reference.meaning.alpha);
    notes.push(...followedBy('The figures are of both as premultiplied.', kinds));
  }
  return { reasons, notes: notes.map(({ text }) => note('differs', text)) };
}
