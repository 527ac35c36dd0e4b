// The pixel formats of which every word of a name is true.
import type { NameWord } from './name-words.ts';
import { findPixelFormat, PIXEL_FORMAT_GROUPS } from './pixel-formats.ts';
import { type Claim, meets, type Traits, traitsOf, without } from './traits.ts';

/** What a vague name may mean, the usual first. `*` is the byte order. */
const COMMON = [
  'yuv420p nv12 yuv420p10* p010* yuv420p12* p012* yuv420p16* p016*',
  'yuv422p yuyv422 uyvy422 nv16 yuv422p10* p210* yuv422p12* yuv422p16*',
  'yuv444p nv24 yuv444p10* p410* yuv444p12* yuv444p16*',
  'gray gray16* gray10* gray12* grayf32* rgb24 bgr24 rgba bgra rgb48* rgba64* rgbf32* rgbaf32*',
].join(' ');

const known = new Map<string, Traits | undefined>();

function traitsNamed(name: string): Traits | undefined {
  if (!known.has(name)) {
    const format = findPixelFormat(name);
    known.set(name, format && traitsOf(format));
  }
  return known.get(name);
}

/** Formats such as `f32x3p`, for words that give a type but no colours. */
function plainFormats({ number, bits, channels, arrangement, endian }: Claim): string[] {
  const suffix = endian === 'be' && bits !== 8 ? 'be' : '';
  return (channels ? [channels] : arrangement ? [3, 4] : [1, 3, 4]).map(
    (count) => `${number}${bits}${count > 1 ? `x${count}${arrangement === 'planar' ? 'p' : ''}` : ''}${suffix}`,
  );
}

/** Where words imply different things, a sample's type outweighs a format's name, and a family such as `gray` yields to all. */
const weightOf = ({ format, says }: NameWord): number =>
  format ? 2 : says.number || says.bits ? 3 : says.model ? 0 : 1;

/** The usual one first. Empty if the words contradict each other, or name a format that we lack. */
export function formatsOf(words: readonly NameWord[]): string[] {
  const said = words.map(({ says }) => says);
  // Bytes have no order, so an order alone speaks of words.
  const ofOrder = words.filter(({ says, format }) => says.endian && !format).map(() => ({ bits: 16 }));
  const implied = (weights: number[]): Claim[] =>
    weights.flatMap((weight) => words.filter((word) => weightOf(word) === weight).map(({ implies = {} }) => implies));
  const usual: Claim = Object.assign({ endian: 'le', number: 'u' }, ...implied([0]), ...ofOrder, ...implied([1, 2, 3]));
  const claims = [...said, without(usual, said)];
  const all: Claim = Object.assign({}, usual, ...said);
  const least = Math.min(...said.map(({ bits }) => bits ?? Infinity));
  // `rgba_32bit` may be floats too, so it is not settled by the format that it names.
  const named = all.number ? words.flatMap(({ format }) => format ?? []) : [];
  // One channel of no stated colour may be a mosaic.
  const isSensor = all.channels === 1 && !all.model;
  const common = isSensor ? [] : COMMON.replaceAll('*', all.endian ?? 'le').split(' ');
  const isPlain = said.some(({ number }) => number) && !all.model && !all.chroma;
  const plain = isPlain ? (least > 8 && least < 16 ? [`gray${least}${all.endian}`] : plainFormats(all)) : [];
  const others = (): string[] =>
    Object.values(PIXEL_FORMAT_GROUPS)
      .flat()
      .filter((name) => !/^(yuvj|[uif](8|16|32|64)(x|$))/.test(name));
  const fitting = (names: string[], depth?: number): string[] =>
    names.filter((name) => {
      const traits = traitsNamed(name);
      return traits && (depth ?? traits.bits[0]) === traits.bits[0] && claims.every((claim) => meets(traits, claim));
    });
  // `16bit` is also true of 10 bits in a word, but only where no format has 16 of its own.
  for (const depth of least <= 16 ? [least, undefined] : [undefined]) {
    for (const pool of [() => named, () => plain, () => common, others, () => plainFormats(all)]) {
      const found = fitting(pool(), depth);
      if (found.length > 0) return [...new Set(found)];
    }
  }
  return [];
}
