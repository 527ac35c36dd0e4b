// What the chip on a pane says of how its samples are read, and what it offers instead. A new fact is one entry.

import { MATRICES, RANGES, SITINGS } from '../../../app/model/colour.ts';
import { type ImageInfo, isSubsampled } from '../../../app/model/image.ts';
import { hasInks, hasOwnGamut, hasOwnTables, primariesOf, signalChannels } from '../../../app/model/light.ts';
import { NORMALISATIONS, type Normalisation, type Origin, PATTERNS, TRANSFERS } from '../../../app/model/meaning.ts';
import { patternOf } from '../../../app/model/mosaic.ts';
import { mayBeNormalised, SCALINGS, scalingOf } from '../../../app/model/normalisation.ts';
import { PRIMARIES_BY_ID, PRIMARIES_IDS, primariesName } from '../../../app/model/primaries.ts';
import type { OptionsOf } from '../../../app/model/steps.ts';
import { transferName } from '../../../app/model/transfer.ts';
import { label } from '../../ui/names.ts';
import { kindFacts } from './kind.ts';

export type Assumed = OptionsOf<'assume'>;

export interface Fact {
  /** Over its choices in the menu. */
  heading: string;
  /** The choice of the same words is ticked. */
  words: string;
  origin: Origin | undefined;
  /** `never` and `always` are whether the chip names it. `alone` is for when it would otherwise say nothing. */
  told: 'always' | 'alone' | 'never';
  choices: readonly { words: string; settings: Assumed }[];
}

export function choicesOf<Key extends keyof Assumed, Value extends Assumed[Key]>(
  key: Key,
  values: readonly Value[],
  words: (value: Value) => string,
): Fact['choices'] {
  return values.map((value) => ({ words: words(value), settings: { [key]: value } }));
}

const isLit = (image: ImageInfo): boolean =>
  image.meaning.kind === 'colour' && signalChannels(image) !== undefined && !hasInks(image) && !scalingOf(image);

function normalisation(image: ImageInfo): Fact | false {
  const { meaning, file } = image;
  if (!mayBeNormalised(image) || !(file?.dtype ?? file?.raw ?? meaning.normalisation)) return false;
  const wordsFor = (name: Normalisation): string => (name === 'none' ? 'not normalised' : SCALINGS[name].label);
  return {
    heading: 'Normalisation',
    words: wordsFor(meaning.normalisation ?? 'none'),
    origin: meaning.origins.normalisation,
    told: scalingOf(image) ? 'always' : 'never',
    choices: choicesOf('normalisation', NORMALISATIONS, wordsFor),
  };
}

function profile(image: ImageInfo): Fact | false {
  const { meaning } = image;
  if (!signalChannels(image) || !(hasOwnTables(meaning) || hasInks(image))) return false;
  const words = meaning.profile?.name ?? 'CMYK without a profile';
  return { heading: 'Profile', words, origin: meaning.origins.profile, told: 'always', choices: [] };
}

function transfer(image: ImageInfo): Fact | false {
  if (!isLit(image)) return false;
  const { meaning } = image;
  const { transfer = 'srgb' } = meaning;
  // The name of a space such as Display P3 or Adobe RGB covers its curve.
  const goesWithGamut = hasOwnGamut(meaning) && (transfer === 'srgb' || typeof transfer === 'number');
  return {
    heading: 'Transfer',
    words: hasOwnTables(meaning) ? '' : transferName(transfer),
    origin: meaning.origins.transfer,
    told:
      hasOwnTables(meaning) || goesWithGamut ? 'never' : ['srgb', 'bt709'].includes(`${transfer}`) ? 'alone' : 'always',
    choices: choicesOf('transfer', TRANSFERS, transferName),
  };
}

function primaries(image: ImageInfo): Fact | false {
  const { meaning } = image;
  if (!isLit(image) || meaning.model === 'grey') return false;
  const name = primariesName(primariesOf(meaning));
  return {
    heading: 'Primaries',
    words: hasOwnTables(meaning) ? '' : name === 'custom' ? (meaning.profile?.name ?? 'custom primaries') : name,
    origin: meaning.origins.primaries,
    told: meaning.primaries && hasOwnGamut(meaning) && !hasOwnTables(meaning) ? 'always' : 'never',
    choices: choicesOf('primaries', PRIMARIES_IDS, (id) => primariesName(PRIMARIES_BY_ID[id])),
  };
}

function coding(image: ImageInfo): Fact[] {
  const { meaning } = image;
  if (meaning.model !== 'ycbcr') return [];
  const { origins, standsForRgb } = meaning;
  const isVideo = (fact: 'matrix' | 'range'): boolean => !standsForRgb || origins[fact] === 'user';
  const rangeName = (range: string): string => `${range} range`;
  const facts: Fact[] = [
    {
      heading: 'Matrix',
      words: label(meaning.matrix),
      origin: origins.matrix,
      told: isVideo('matrix') ? 'always' : 'never',
      choices: choicesOf('matrix', MATRICES, label),
    },
    {
      heading: 'Range',
      words: rangeName(meaning.range),
      origin: origins.range,
      told: isVideo('range') && (meaning.range === 'full' || standsForRgb) ? 'always' : 'never',
      choices: choicesOf('range', RANGES, rangeName),
    },
  ];
  const choices = choicesOf('siting', SITINGS, label);
  const siting: Fact = {
    heading: 'Chroma siting',
    words: label(meaning.siting),
    origin: origins.siting,
    told: 'never',
    choices,
  };
  return isSubsampled(image) ? [...facts, siting] : facts;
}

function pattern({ meaning }: ImageInfo): Fact | false {
  const words = (filters: string): string => `Bayer ${filters.toUpperCase()}`;
  const own = patternOf(meaning);
  if (!own) return false;
  return {
    heading: 'Filters',
    words: words(own),
    origin: meaning.origins.pattern,
    told: 'always',
    choices: choicesOf('pattern', PATTERNS, words),
  };
}

/** In the order in which the chip names them. Each gives what applies to an image. */
const FACTS: ((image: ImageInfo) => Fact | Fact[] | false)[] = [
  kindFacts,
  normalisation,
  pattern,
  profile,
  transfer,
  primaries,
  coding,
];

export const factsOf = (image: ImageInfo): Fact[] => FACTS.flatMap((fact) => fact(image) || []);

export const ORIGIN_WORDS: Record<Origin, string> = {
  file: 'from the file',
  name: 'from its name',
  guess: 'assumed',
  user: 'as set',
};

/** Such as `PQ, from the file · BT.2020, assumed`. */
export function sentenceOf(facts: readonly Fact[]): string {
  const always = facts.filter(({ told }) => told === 'always');
  const told = always.length > 0 ? always : facts.filter((fact) => fact.told === 'alone').slice(0, 1);
  const originOf = ({ origin = 'guess' }: Fact): Origin => origin;
  const wordsFrom = (origin: Origin): Set<string> =>
    new Set(told.filter((fact) => originOf(fact) === origin).map(({ words }) => words));
  return [...new Set(told.map(originOf))]
    .map((origin) => [...wordsFrom(origin), ORIGIN_WORDS[origin]].join(', '))
    .join(' · ');
}
