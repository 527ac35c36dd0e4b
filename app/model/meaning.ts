// What an image's samples mean, and how each fact is known. Display, export and verdicts read this, and guess nothing.
import type { RangeName, YcbcrCoding } from './colour.ts';

/** `file` includes what its format defines, and `user` whatever a step decided. */
export type Origin = 'file' | 'name' | 'guess' | 'user';

/** A `scalar` is any other quantity, and `features` are many channels that are no colours. */
export type Kind =
  'colour' | 'scalar' | 'features' | 'vectors' | 'labels' | 'mosaic' | 'mask' | 'distance' | 'difference';

/** Those that a user may say an image is. */
export const ASSUMABLE_KINDS = ['colour', 'scalar', 'labels', 'mask', 'vectors', 'distance'] as const;

/** The filters of a mosaic's top left block, row by row. Red lies at the place that the index spells in binary. */
export const PATTERNS = ['rggb', 'grbg', 'gbrg', 'bggr'] as const;
export type Pattern = (typeof PATTERNS)[number];

export const NORMALISATIONS = ['none', 'imagenet', 'clip', 'signed'] as const;
export type Normalisation = (typeof NORMALISATIONS)[number];

export const TRANSFERS = ['linear', 'srgb', 'bt709', 'pq', 'hlg'] as const;
/** How codes stand for light. A number is a plain gamma, such as 2.2. */
export type Transfer = (typeof TRANSFERS)[number] | number;

/** CIE x and y of red, green, blue and white. */
export type Primaries = readonly [number, number, number, number, number, number, number, number];

export interface Profile {
  name: string;
  /** The ICC bytes. Descriptions that cross to another process leave them out. */
  data?: Uint8Array | undefined;
  /** In place of ICC bytes: the four numbers of a cICP that has no name here. */
  codePoints?: readonly number[] | undefined;
  /** Where no transfer fits: for each channel, the light at evenly spaced codes. */
  curves?: readonly (readonly number[])[];
  /** Where no transfer and primaries stand for it. Without curves, it agrees only with a profile of the same digest. */
  digest?: string;
}

interface Facts {
  kind: Kind;
  /** Samples are codes of this many bits. Floats have none, unless they hold unrounded codes. */
  depth?: number | undefined;
  /** The code of white, where that is not the depth's greatest, as a PNM's maxval need not be. */
  white?: number | undefined;
  transfer?: Transfer | undefined;
  primaries?: Primaries | undefined;
  profile?: Profile | undefined;
  /** Of a mosaic: its filters, the codes of black and white, and the gains of red and blue that make grey neutral. */
  pattern?: Pattern | undefined;
  blackLevel?: number | undefined;
  whiteLevel?: number | undefined;
  balance?: readonly [red: number, blue: number] | undefined;
  /** For CMYK: `inverted` where the greatest code is no ink, as in JPEG. */
  inks?: 'plain' | 'inverted' | undefined;
  /** The value of samples that hold no measurement. */
  invalid?: number | undefined;
  /** In a distance field, the value at the edge of the shape, where that is not the usual one. */
  edge?: number | undefined;
  /** In a distance field, the side on which values are greater, where that is known. */
  greater?: 'inside' | 'outside' | undefined;
  /** Of a network's input: how it was made of a picture. See normalisation.ts. */
  normalisation?: Normalisation | undefined;
  /** Absent means straight. */
  alpha?: 'straight' | 'premultiplied' | undefined;
}

export type FactName = keyof Facts | keyof YcbcrCoding;
export type SomeFacts = Partial<Facts & YcbcrCoding>;

interface Known extends Facts {
  origins: Partial<Record<FactName, Origin | undefined>>;
}

export interface YcbcrMeaning extends Known, YcbcrCoding {
  model: 'ycbcr';
  /** The file's format defines an RGB picture, as JPEG does, so making RGB of it is only the rest of decoding. */
  standsForRgb?: boolean;
}

/** Any model may come with a channel `a`. `data` has no colour, only named channels. */
export type Meaning =
  | YcbcrMeaning
  | (Known & { model: 'rgb' | 'data' })
  | (Known & { model: 'grey' /** Set on video's luma. */; range?: RangeName });
export type Model = Meaning['model'];

export const CODING_FACTS = ['matrix', 'range', 'siting'] as const;

/** Sets facts, and records how they are known. Those given as `undefined` stay as they were. */
export function withFacts<Given extends Meaning>(meaning: Given, origin: Origin, facts: SomeFacts): Given {
  const origins = { ...meaning.origins };
  const result: Record<string, unknown> = { ...meaning, origins };
  for (const name of Object.keys(facts) as FactName[]) {
    if (facts[name] === undefined) continue;
    result[name] = facts[name];
    origins[name] = origin;
  }
  return result as Given;
}

export function withoutFacts<Given extends Meaning>(meaning: Given, ...names: FactName[]): Given {
  const without = (from: object): object =>
    Object.fromEntries(Object.entries(from).filter(([name]) => !names.includes(name as FactName)));
  return { ...without(meaning), origins: without(meaning.origins) } as Given;
}

export const plainKind = (model: Model): Kind => (model === 'data' ? 'scalar' : 'colour');

export function meaningOf(model: Exclude<Model, 'ycbcr'>, origin: Origin = 'user', facts: SomeFacts = {}): Meaning {
  return withFacts<Meaning>({ model, kind: plainKind(model), origins: { kind: origin } }, origin, facts);
}

export function ycbcrMeaning(origin: Origin, facts: SomeFacts & YcbcrCoding): YcbcrMeaning {
  const { matrix, range, siting } = facts;
  const start: YcbcrMeaning = { model: 'ycbcr', kind: 'colour', matrix, range, siting, origins: { kind: origin } };
  return withFacts(start, origin, facts);
}

const LIGHT_FACTS = ['transfer', 'primaries', 'profile', 'alpha'] as const;

/** `to`, for the same light as `from` in another colour model. */
export function withLightOf<Given extends Meaning>(from: Meaning, to: Given): Given {
  const stated = LIGHT_FACTS.filter((fact) => from[fact] !== undefined);
  return stated.reduce((meaning, fact) => withFacts(meaning, from.origins[fact] ?? 'user', { [fact]: from[fact] }), to);
}

export const isGuessed = (meaning: Meaning, fact: FactName): boolean => meaning.origins[fact] === 'guess';

/** The parts of a Y'CbCr coding that nothing stated. */
export const guessedCoding = (meaning: Meaning): (keyof YcbcrCoding)[] =>
  CODING_FACTS.filter((fact) => isGuessed(meaning, fact));

/** The kind that numbers, files and verdicts go by. One guessed from a name or from samples changes only the look. */
export function statedKind({ kind, model, origins }: Meaning): Kind {
  const isGuess = origins.kind === 'guess' || origins.kind === 'name';
  return isGuess && kind !== 'colour' && ASSUMABLE_KINDS.some((each) => each === kind) ? plainKind(model) : kind;
}

/** Whether a step measured these values from a picture, so that they have no black and white of their own. */
export const isMeasure = (meaning: Meaning): boolean =>
  ['mask', 'distance', 'difference'].includes(statedKind(meaning));
