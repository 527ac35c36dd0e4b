// What a file's name, and its folder's, say about its layout. Each word is honoured, or else named as the fault.
import type { YcbcrCoding } from '../colour.ts';
import type { Size } from '../geometry.ts';
import type { Padding } from './layout.ts';
import { formatsOf } from './name-formats.ts';
import { measuresIn } from './name-sizes.ts';
import { asExtension, type NameWord, SIZE_MARK, wordsIn } from './name-words.ts';
import { type Claim, without } from './traits.ts';

export interface NameHints {
  size?: Size | undefined;
  padding: Padding;
  /** The formats that the name allows, the likeliest first. Empty if it says nothing, or has a fault. */
  formats: string[];
  /** Those of them that people mean by such a name. A depth alone has none. */
  usual: string[];
  coding: Partial<YcbcrCoding>;
  /** A clause that names the words that cannot be honoured. */
  fault?: string | undefined;
}

const FACTS = ['matrix', 'range', 'siting'] as const;

const isFirm = ({ says, isVague }: NameWord): boolean => !isVague && Boolean(says.model ?? says.chroma);
const onlyCoding = (words: NameWord[]): NameWord[] =>
  words.flatMap(({ text, coding, format }) => (coding && !format ? [{ text, says: {}, coding }] : []));

/** `weaker` are the words of a folder, or of what a file was made from. They count where `own` leaves a gap. */
function withGapsFilled(own: NameWord[], weaker: NameWord[]): NameWord[] {
  const isYuv = own.some(({ says }) => says.model === 'yuv');
  const naming = own.filter((word) => isFirm(word) || (word.says.model && !isYuv));
  const differs = ({ says, format }: NameWord): boolean =>
    naming.some((word) => (word.format ? word.format !== format : word.says.model !== says.model && says.model));
  // A depth beside another format's name is that format's.
  const kept = weaker.some((word) => word.format && differs(word)) ? onlyCoding(weaker) : weaker;
  const said = own.filter(({ isVague }) => !isVague).map(({ says }) => says);
  const isOpen = ([fact]: [string, unknown]): boolean => !own.some(({ coding = {} }) => fact in coding);
  const rest = kept
    .filter((word) => naming.length === 0 || !word.isVague)
    .map((word) => ({
      ...word,
      says: without(word.says, said),
      coding: Object.fromEntries(Object.entries(word.coding ?? {}).filter(isOpen)),
    }));
  return [...own, ...rest];
}

/** In `nv12_to_rgb` and `rgb_from_nv12`, the file is RGB. */
function ownWords(words: NameWord[]): NameWord[] {
  const [to, from] = ['to', 'from'].map((link) => words.findLastIndex(({ role }) => role === link)) as [number, number];
  if (to < 0 && from < 0) return words;
  const end = words.findIndex((word, at) => at > from + 1 && (word.role || word.says.model));
  const source = to >= 0 ? words.slice(0, to) : words.slice(from + 1, end < 0 ? undefined : end);
  const result = words.filter((word) => !source.includes(word) && !word.role);
  const isReplaced = Boolean(words[to >= 0 ? to + 1 : from - 1]?.says.model);
  const inherited = (isReplaced ? onlyCoding(source) : source).filter(({ role }) => !role);
  // The range of RGB says nothing of the video made from it, nor the other way round.
  const hasRgb = words.some(({ says }) => says.model === 'rgb');
  return withGapsFilled(
    result,
    inherited.filter(({ coding }) => !(hasRgb && coding?.range)),
  );
}

function read(name: string, hasExtension: boolean): ReturnType<typeof measuresIn> & { words: NameWord[] } {
  const measures = measuresIn(name.toLowerCase(), SIZE_MARK);
  const words = wordsIn(measures.rest).map((word, at, { length }) =>
    hasExtension && at === length - 1 && measures.rest.endsWith(`.${word.text}`) ? asExtension(word) : word,
  );
  return { ...measures, words: ownWords(words).filter(({ role }) => !role) };
}

/** The formats for each way to read the words. Each vague word is one way, unless a firm one names the colours. */
function readingsOf(words: NameWord[]): string[][] {
  const firm = words.filter(({ isVague }) => !isVague);
  const rank = ({ says }: NameWord): number => (says.chroma ? 0 : says.model === 'yuv' ? 1 : 2);
  const vague = words.filter(({ isVague }) => isVague).sort((a, b) => rank(a) - rank(b));
  const isSettled = firm.some(({ says }) => says.model);
  const readings = (isSettled ? [] : vague).map((word) => formatsOf([...firm, word]));
  const found = readings.filter(({ length }) => length > 0);
  if (found.length > 0) return found;
  // Any raw file may be called `.yuv`.
  const yields = vague.every(({ says }) => says.model === 'yuv') || firm.some(isFirm);
  const formats = yields ? formatsOf(firm) : [];
  return formats.length > 0 ? [formats] : [];
}

function listed(words: NameWord[]): string {
  const texts = [...new Set(words.map(({ text }) => `"${text}"`))];
  return new Intl.ListFormat('en-GB').format(texts);
}

/** Leaves out each word without which the others still fit no format. */
function clashing(words: NameWord[]): NameWord[] {
  return words.reduce((kept, word) => {
    const others = kept.filter((other) => other !== word);
    return readingsOf(others).length === 0 ? others : kept;
  }, words);
}

function codingOf(words: NameWord[]): Pick<NameHints, 'coding' | 'fault'> {
  const coding: Record<string, string> = {};
  let fault: string | undefined;
  for (const fact of FACTS) {
    const speaking = words.filter((word) => word.coding?.[fact] !== undefined);
    const [value, ...others] = new Set(speaking.map((word) => word.coding?.[fact]));
    if (others.length > 0) fault = `${listed(speaking)} in its name contradict each other`;
    else if (value === null) fault = `${listed(speaking)} in its name is a ${fact} that is not supported`;
    else if (value) coding[fact] = value;
  }
  return { coding, fault };
}

/** RGB has no limited range here. Beside a matrix, the word tells of the video that the RGB was made from. */
function rangeFault(words: NameWord[], { matrix, range }: Partial<YcbcrCoding>): string | undefined {
  const rgb = words.filter(({ says }) => says.model === 'rgb');
  const isRgb = rgb.length > 0 && !words.some(({ says }) => says.model === 'yuv' || says.model === 'ycbcr');
  if (!isRgb || range !== 'limited' || matrix) return undefined;
  return `${listed([...rgb, ...words.filter(({ coding }) => coding?.range)])} in its name describe limited-range RGB, which is not supported`;
}

/** A sensor's depth is as often packed as not, so the file's size decides. Its pattern cannot be assumed. */
function usualOf(formats: string[], words: NameWord[]): string[] {
  const isSaid = (trait: keyof Claim): boolean => words.some(({ says }) => says[trait]);
  if (!words.some(({ says }) => says.model === 'mosaic')) return formats.slice(0, 1);
  return isSaid('order') ? formats.slice(0, isSaid('bits') ? undefined : 1) : [];
}

export function hintsIn(name: string, folder = ''): NameHints {
  const [own, parent] = [read(name, true), read(folder, false)];
  const words = withGapsFilled(own.words, parent.words);
  const speaking = words.filter(({ says }) => Object.keys(says).length > 0);
  const readings = speaking.length > 0 ? readingsOf(words) : [];
  const { coding, fault = rangeFault(words, coding) } = codingOf(words);
  const clash = speaking.length > 0 && readings.length === 0 ? clashing(speaking) : undefined;
  const namesOne = speaking.some(({ says }) => says.model ?? says.chroma ?? says.number);
  return {
    size: own.size ?? parent.size,
    // A folder's pitch belongs to the folder's size.
    padding: own.size && parent.size ? own.padding : { ...parent.padding, ...own.padding },
    formats: [...new Set(readings.flat())],
    usual: namesOne ? readings.flatMap((formats) => usualOf(formats, speaking)) : [],
    coding,
    fault: clash ? `no pixel format fits ${listed(clash)} in its name` : fault,
  };
}
