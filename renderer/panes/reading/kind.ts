// The chip's facts about what the samples are.
import { formatNumber } from '../../../app/model/figures.ts';
import { channelNames, type ImageInfo, nominalRangeOf, sampleTypeOf } from '../../../app/model/image.ts';
import { ASSUMABLE_KINDS } from '../../../app/model/meaning.ts';
import { isFloat } from '../../../app/model/samples.ts';
import type { Fact } from './facts.ts';

const KIND_WORDS: Record<(typeof ASSUMABLE_KINDS)[number], string> = {
  colour: 'a picture',
  scalar: 'measurements',
  labels: 'labels',
  mask: 'a mask',
  vectors: 'vectors',
  distance: 'a distance field',
};

function invalid(image: ImageInfo): Fact {
  const { meaning } = image;
  const usual = isFloat(sampleTypeOf(image)) ? [0, -1] : [0, ...nominalRangeOf(image)];
  const wordsOf = (value: number | 'none'): string => (value === 'none' ? 'none' : `${formatNumber(value)} invalid`);
  return {
    heading: 'Invalid',
    words: wordsOf(meaning.invalid ?? 'none'),
    origin: meaning.origins.invalid,
    told: meaning.invalid === undefined ? 'never' : 'always',
    choices: [...new Set(['none', ...usual, meaning.invalid ?? 0] as const)].map((value) => ({
      words: wordsOf(value),
      settings: { invalid: value },
    })),
  };
}

export function kindFacts(image: ImageInfo): Fact[] {
  const { meaning } = image;
  const kind = ASSUMABLE_KINDS.find((each) => each === meaning.kind);
  if (!kind || meaning.model === 'ycbcr') return [];
  const isAlone = channelNames(image).length === 1;
  const suits = {
    colour: meaning.model !== 'data',
    scalar: isAlone,
    mask: isAlone,
    vectors: !isAlone,
    labels: true,
    distance: true,
  };
  const fact: Fact = {
    heading: 'Content',
    words: KIND_WORDS[kind],
    origin: meaning.origins.kind,
    told: kind === 'colour' ? 'never' : 'always',
    choices: ASSUMABLE_KINDS.filter((each) => suits[each] || each === kind).map((each) => ({
      words: KIND_WORDS[each],
      settings: { kind: each },
    })),
  };
  return kind === 'scalar' || kind === 'labels' || kind === 'vectors' ? [fact, invalid(image)] : [fact];
}
