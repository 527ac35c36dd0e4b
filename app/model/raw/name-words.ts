// The words of a file's name that speak of its pixel format, and what each of them says.
import type { YcbcrCoding } from '../colour.ts';
import { findPixelFormat } from './pixel-formats.ts';
import { type Claim, traitsOf } from './traits.ts';

export interface NameWord {
  text: string;
  /** What must be true of the format. */
  says: Claim;
  /** What is true of it unless another word says otherwise, as the 8 bits of `nv12` are. */
  implies?: Claim;
  /** The format that the word names on its own. */
  format?: string;
  /** `null` is a value that we do not have, such as YCgCo. */
  coding?: { [Fact in keyof YcbcrCoding]?: YcbcrCoding[Fact] | null };
  /** It may describe the picture, as in `gray_ramp`, so it counts only where nothing more exact is said. */
  isVague?: boolean;
  /** It is an everyday word or number too, so it counts only beside another that we know. */
  isEveryday?: boolean;
  role?: 'size' | 'to' | 'from';
}
type Sense = Omit<NameWord, 'text' | 'says'> & { says?: Claim };

/** Stands in a name where its size or pitch was. */
export const SIZE_MARK = '#';

const GREY: Sense = { says: { model: 'grey' }, implies: { channels: 1, bits: 8 } };
const COLOUR: Claim = { channels: 3, arrangement: 'packed', bits: 8 };
const numberOf = (text: string | undefined): number | undefined => (text ? Number(text) : undefined);
const endianOf = (text: string | undefined): Claim['endian'] =>
  text ? (/^(be|big)/.test(text) ? 'be' : 'le') : undefined;
const stated = (claim: Claim): Claim => Object.fromEntries(Object.entries(claim).filter(([, value]) => value));

function sampled([whole, family, chroma, planes, bits, endian]: string[]): Sense {
  const isBare = whole === chroma;
  const isSwapped = family === 'yvu' || family === 'ycrcb';
  const arrangement = planes === 'sp' ? 'semi-planar' : planes || family === 'p' ? 'planar' : undefined;
  return {
    says: stated({
      model: chroma === '400' ? 'grey' : chroma === '444' && !family ? undefined : 'ycbcr',
      chroma,
      order: isSwapped ? 'vu' : undefined,
      arrangement,
      bits: numberOf(bits),
      endian: endianOf(endian),
    }),
    implies: chroma === '444' ? { model: 'ycbcr' } : {},
    // These are seldom subsampling, and often a bit rate or a count.
    isVague: isBare && /^4(00|1.|40)$/.test(chroma as string),
  };
}

/** NPP's and OpenCV's way: `8u`, `32f_c3`, `16uc1`. */
function typed([, bits, kind, planes, count]: string[]): Sense {
  const claim = { bits: Number(bits), number: kind?.replace('s', 'i'), channels: numberOf(count) };
  return { says: stated({ ...claim, arrangement: planes === 'p' ? 'planar' : undefined }) };
}

const matrix = (name: YcbcrCoding['matrix'] | null): Sense => ({ coding: { matrix: name } });
const MATRICES = { 601: 'bt601', 709: 'bt709', 2020: 'bt2020', 2100: 'bt2020' } as const;
const matrixOf = (number = ''): Sense => matrix(MATRICES[Number(number) as keyof typeof MATRICES]);
const rangeOf = (word = ''): Sense => ({ coding: { range: /^(full|pc|jpeg)/.test(word) ? 'full' : 'limited' } });
const sitingOf = (word = ''): Sense => ({
  coding: { siting: /^top/.test(word) ? 'top-left' : word === 'left' ? 'left' : 'centre' },
});
const RANGE = '(full|pc|jpeg|limited|tv|mpeg|studio|video|narrow|legal)';
const SITING = '(top_?left|left|center|centre)';

/** An underscore stands for any one separator. The first pattern that fits wins. */
const VOCABULARY = (
  [
    [SIZE_MARK, () => ({ role: 'size' })],
    ['to|from', ([role]) => ({ role })],
    ['gr[ae]y(?:scale)?|mono|luma', () => ({ ...GREY, isVague: true })],
    ['rgb', () => ({ says: { model: 'rgb', order: 'rgb' }, implies: COLOUR, isVague: true })],
    ['bgr|gbr|grb|rbg|brg', ([order]) => ({ says: { model: 'rgb', order }, implies: COLOUR })],
    ['(yuv|yvu|ycbcr|ycrcb|p)?_?(4(?:00|11|10|20|22|40|44))(p|sp)?(8|9|10|12|14|16)?([lb]e)?', sampled],
    ['yuv|ycbcr', () => ({ says: { model: 'yuv' }, isVague: true })],
    ['yvu|ycrcb', () => ({ says: { model: 'ycbcr', order: 'vu' } })],
    ['bayer|cfa', () => ({ says: { model: 'mosaic' } })],
    [
      '(rggb|bggr|grbg|gbrg)(8|1[0246])?(p)?',
      ([, order, bits, packed]) => ({
        says: stated({ model: 'mosaic', order, bits: numberOf(bits), arrangement: packed ? 'mipi' : undefined }),
      }),
    ],
    ['raw(8|1[0246])', ([, bits]) => ({ says: { bits: Number(bits), channels: 1 } })],
    [
      '(?:mipi|csi2?p?)(1[024])?',
      ([, bits]) => ({ says: stated({ arrangement: 'packed', channels: 1, bits: numberOf(bits) }) }),
    ],
    ['unpacked', () => ({ says: { arrangement: 'unpacked' } })],
    ['vu|crcb', () => ({ says: { order: 'vu' } })],
    ['semi_?planar|bi_?planar', () => ({ says: { arrangement: 'semi-planar' } })],
    ['planar|n?chw', () => ({ says: { arrangement: 'planar' } })],
    ['packed|n?hwc', () => ({ says: { arrangement: 'packed' } })],
    ['interleaved', () => ({ says: { arrangement: 'interleaved' } })],
    ['(8|16|32|64)([usf])(?:_?(a?c|p)([1-4])r?)?', typed],
    ['([1-4])_?(?:ch|channels?)', ([, count]) => ({ says: { channels: Number(count) } })],
    [
      '(float|fp|uint|int)(8|16|32|64)',
      ([, kind = '', bits]) => ({ says: { number: kind.charAt(0), bits: Number(bits) } }),
    ],
    ['half_?float', () => ({ says: { number: 'f', bits: 16 } })],
    ['float', () => ({ says: { number: 'f' }, implies: { bits: 32 } })],
    ['signed', () => ({ says: { number: 'i' } })],
    ['(9|1[0246])_?([lb]e)', ([, bits, endian]) => ({ says: { bits: Number(bits), endian: endianOf(endian) } })],
    [
      '([1-9]\\d?)_?(?:bits?|bp[cs])|(8|9|1[0246])_?b|(8|10|14|24|32|48|64)_?bpp',
      ([, ...found]) => {
        const bits = Number(found.find(Boolean));
        return { says: { bits }, implies: bits >= 32 ? { number: undefined } : {} };
      },
    ],
    // Bits per pixel are a sample's in grey, but NV12 has 12 and YUYV 16.
    ['(12|16)_?bpp', ([, bits]) => ({ implies: { bits: Number(bits) } })],
    [
      '(big|little)_?endian|([lb]e)',
      ([, long, short]) => ({ says: { endian: endianOf(long ?? short) }, isEveryday: !long }),
    ],
    ['([lm])sb', ([, end]) => ({ says: { alignment: end === 'm' ? 'high' : 'low' } })],
    ['(?:bt|rec|itu)_?(601|709|2020|2100)(?:_?ncl?)?', ([, number]) => matrixOf(number)],
    ['smpte_?170m?|bt_?470_?bg', () => matrix('bt601')],
    ['smpte_?240m?|ycgco|ycocg|ictcp|bt_?2020_?cl?', () => matrix(null)],
    ['601|709|2020', ([number]) => ({ ...matrixOf(number), isEveryday: true })],
    [`${RANGE}_?(?:range|swing)|range_?${RANGE}|(limited)`, ([, ...found]) => rangeOf(found.find(Boolean))],
    ['full|pc|tv', ([word]) => ({ ...rangeOf(word), isEveryday: true })],
    [`(?:chroma_?loc|chroma|siting)_?${SITING}|${SITING}_?(?:sited|siting)`, ([, a, b]) => sitingOf(a ?? b)],
    ['co_?sited', () => sitingOf('left')],
  ] as [string, (match: string[]) => Sense][]
).map(([pattern, sense]) => ({ pattern: new RegExp(`^(?:${pattern})$`), sense }));

/** A format's name says all of it but what its spelling leaves out: `nv12` has no depth, and `p010` no byte order. */
function formatSense(text: string): Sense | undefined {
  const format = findPixelFormat(text);
  if (!format) return undefined;
  const all = Object.fromEntries(Object.entries(traitsOf(format)).map(([trait, [value]]) => [trait, value])) as Claim;
  const { model, bits, number, channels, arrangement } = all;
  const endian = /[lb]e$/.test(text) ? all.endian : undefined;
  // A type, as in `u8x3`, has no colours of its own.
  const type = /^[uif](?:8|16|32|64)(x\d+)?(p)?([lb]e)?$/.exec(text);
  if (type)
    return { says: stated({ bits, number, endian, ...(type[1] && { channels }), ...(type[2] && { arrangement }) }) };
  const isOpen: Record<string, boolean> = {
    bits: bits === 8 && !/8|(rgb|bgr)a?(24|32)/.test(text),
    number: bits === 8,
    endian: !endian,
    arrangement: arrangement === 'unpacked' || (model === 'rgb' && arrangement === 'packed'),
    alignment: bits === 8 || bits === 16,
  };
  const part = (open: boolean): Claim =>
    Object.fromEntries(Object.entries(all).filter(([trait]) => Boolean(isOpen[trait]) === open));
  const { alignment: _, ...implies } = part(true);
  return { says: part(false), implies, format: format.name, ...(format.fullRange && rangeOf('full')) };
}

function senseOf(text: string): NameWord | undefined {
  const isFamily = /^(rgb|bgr|gr[ae]y)$/.test(text);
  const sense =
    (isFamily ? undefined : formatSense(text)) ??
    VOCABULARY.flatMap(({ pattern, sense }) => {
      const match = pattern.exec(text);
      return match ? [sense(match)] : [];
    })[0];
  return sense && { text, says: {}, ...sense };
}

/** Known words with nothing between them, as in `yuv420p10bit`, `nv12bt709` and `rgb2yuv`. */
function gluedWords(text: string, most = 3): NameWord[] | undefined {
  const whole = senseOf(text);
  if (whole) return whole.role ? undefined : [{ ...whole, isEveryday: false }];
  // `yuv420p10bit` has its depth apart, though it starts like the name of another format.
  const depth = /^(.+?)((?:8|9|1[0246])bits?.*)$/.exec(text);
  const cuts = Array.from({ length: Math.min(text.length - 2, 16) }, (_, index) => index + 1).reverse();
  for (const cut of most > 1 ? [...(depth ? [(depth[1] as string).length] : []), ...cuts] : []) {
    const first = senseOf(text.slice(0, cut));
    if (!first || first.role || first.isEveryday) continue;
    const [after, link] = [text.slice(cut), /^(2|to)(?=[a-z])/.exec(text.slice(cut))?.[0]];
    const rest = gluedWords(after, most - 1);
    if (rest) return [first, ...rest];
    const result = link && gluedWords(after.slice(link.length), most - 1);
    if (result) return [first, senseOf('to') as NameWord, ...result];
  }
  // Anything may run into a depth, as in `foreman10bit`.
  return /[a-z]$/.test(depth?.[1] ?? '') ? gluedWords(depth?.[2] as string, most - 1) : undefined;
}

/** Each of a name's words: what it says, or its text where we do not know it. */
function split(name: string): (NameWord | string)[] {
  const tokens = name.match(/[a-z\d]+|#/g) ?? [];
  const words: (NameWord | string)[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as string;
    const phrase = [3, 2, 1]
      .map((count) => tokens.slice(at, at + count).join('_'))
      .map(senseOf)
      .find(Boolean);
    words.push(...(phrase ? [phrase] : (gluedWords(token) ?? [token])));
    at += phrase ? phrase.text.split('_').length - 1 : 0;
  }
  return words;
}

const COUNTED = /^(frames?|fr?|img|image|no|idx|index|run|step|iter|build|seed)$/;
const QUALIFIED = /^(hd|frames?|size|res|resolution|screen|page|scale|colou?r)$/;

/** `name` is in lower case, with `SIZE_MARK` for its sizes. */
export function wordsIn(name: string): NameWord[] {
  const respelt = name
    .replace(/(?<!\d)4[:_-]([0-4])[:_-]([0-4])(?!\d)/g, '4$1$2')
    .replace(/(?<!\d)(4[0-4][0-4]p?)_(10|12|16)(?=\.|$)/, '$1_$2bit');
  const words = split(respelt);
  return words.flatMap((word, at): NameWord[] => {
    if (typeof word === 'string') return [];
    const [before, after] = [words[at - 1], words[at + 1]];
    const isKnown = (other: typeof before): other is NameWord => typeof other === 'object';
    if (/^\d+$/.test(word.text) && typeof before === 'string' && COUNTED.test(before)) return [];
    if (word.role === 'to' || word.role === 'from') return isKnown(after) ? [word] : [];
    if (!word.isEveryday) return [word];
    // A year stands beside sizes and extensions too.
    const vouches = (other: typeof before): boolean =>
      isKnown(other) &&
      (word.text === '2020' ? !other.role && (other === before || !!other.coding) : other.role !== 'to');
    const isAlone = words.length === 1 && 'endian' in word.says;
    const qualifies = typeof after === 'string' && QUALIFIED.test(after);
    return (vouches(before) || vouches(after) || isAlone) && !qualifies ? [word] : [];
  });
}

/** An extension always speaks of the file, and `.rgb` is any order of the colours. Any raw file may be a `.yuv`. */
export function asExtension(word: NameWord): NameWord {
  if (word.text === 'rgb')
    return { ...word, says: { model: 'rgb' }, implies: { ...COLOUR, order: 'rgb' }, isVague: false };
  return word.says.model === 'grey' ? { ...word, isVague: false } : word;
}
