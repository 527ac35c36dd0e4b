// A sensor's samples, each taken through one filter of a repeating block of 2x2.
import type { Pair } from './geometry.ts';
import { type Meaning, PATTERNS, type Pattern, withFacts, withoutFacts } from './meaning.ts';

/** `gr` is the green in red's rows, and `gb` that in blue's. */
export const FILTER_PLANES = ['r', 'gr', 'gb', 'b'] as const;

export const patternOf = (meaning: Meaning): Pattern | undefined =>
  meaning.kind === 'mosaic' ? (meaning.pattern ?? 'rggb') : undefined;

/** Where a filter lies in each block. */
export function siteOf(pattern: Pattern, filter: (typeof FILTER_PLANES)[number]): Pair {
  const place = PATTERNS.indexOf(pattern) ^ FILTER_PLANES.indexOf(filter);
  return [place & 1, place >> 1];
}

/** The meaning of an image whose top left sample was at this place. */
export function startingAt(meaning: Meaning, [x, y]: Pair): Meaning {
  const pattern = patternOf(meaning);
  return pattern ? { ...meaning, pattern: PATTERNS[PATTERNS.indexOf(pattern) ^ (x & 1) ^ ((y & 1) << 1)] } : meaning;
}

/** For a result whose samples no longer each belong to one filter. */
export function withoutMosaic(meaning: Meaning): Meaning {
  if (!patternOf(meaning)) return meaning;
  return withFacts(withoutFacts(meaning, 'pattern', 'blackLevel', 'whiteLevel', 'balance'), 'user', { kind: 'colour' });
}

/** The meaning after every code has been multiplied by `scale`. */
export function withScaledLevels(meaning: Meaning, scale: number): Meaning {
  const [blackLevel, whiteLevel] = [meaning.blackLevel, meaning.whiteLevel].map((level) => level && level * scale);
  return { ...meaning, blackLevel, whiteLevel };
}
