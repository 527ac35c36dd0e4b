// What a file's name, or else its folder's, says about its layout.
import type { Size } from '../geometry.ts';
import type { Padding } from './layout.ts';
import { findPixelFormat } from './pixel-formats.ts';

export interface NameHints {
  size?: Size | undefined;
  padding: Padding;
  /** The formats that the name allows, the usual one first. Empty if it says nothing. */
  formats: string[];
}

const NAMED_SIZES: Record<string, [number, number]> = {
  sqcif: [128, 96],
  qcif: [176, 144],
  cif: [352, 288],
  '4cif': [704, 576],
  '16cif': [1408, 1152],
  sif: [352, 240],
  qvga: [320, 240],
  vga: [640, 480],
  svga: [800, 600],
  xga: [1024, 768],
  fhd: [1920, 1080],
  uhd: [3840, 2160],
  '4k': [3840, 2160],
  '8k': [7680, 4320],
};
const WIDTHS: Record<string, number> = {
  360: 640,
  540: 960,
  576: 720,
  720: 1280,
  1080: 1920,
  1440: 2560,
  2160: 3840,
  4320: 7680,
};
/** These also describe pictures, so they count only where nothing more exact is said. */
const VAGUE = /^(rgb|bgr|gr[ae]y|[uif]\d+)$/;

const lastMatch = (text: string, pattern: RegExp): (string | undefined)[] => [...text.matchAll(pattern)].at(-1) ?? [];
const wordsOf = (name: string): string[] => name.split(/[^a-z\d]+/).filter(Boolean);

function sizeIn(name: string): Size | undefined {
  const pairs = [
    /(?<!\d)([1-9]\d{0,4}) ?[x×] ?([1-9]\d{0,4})(?!\d)/g,
    /(?<![a-z])w(?:idth)?[=_]?(\d+)[_ ,-]*h(?:eight)?[=_]?(\d+)/g,
  ];
  // Of several sizes the last is the file's own, as in `clip_1920x1080_to_640x360`, unless it is a kernel's, as in `blur_3x3`.
  const sizes = pairs
    .flatMap((pattern) => [...name.matchAll(pattern)])
    .map(([, width, height]) => ({ width: Number(width), height: Number(height) }));
  const stated = sizes.findLast(({ width, height }) => width * height > 1024) ?? sizes.at(-1);
  const named = wordsOf(name).flatMap((word): Size[] => {
    const lines = /^(\d+)[pi]\d*$/.exec(word)?.[1] ?? '';
    const [width, height] = Object.hasOwn(NAMED_SIZES, word)
      ? (NAMED_SIZES[word] as number[])
      : [WIDTHS[lines], Number(lines)];
    return width && height ? [{ width, height }] : [];
  });
  return stated ?? named.at(-1);
}

function paddingIn(name: string): Padding {
  const numberAfter = (label: string): number | undefined =>
    Number(lastMatch(name, new RegExp(`(?<![a-z])(?:${label})[=_-]?(\\d+)(?![\\dx])`, 'g'))[1]) || undefined;
  return { pitch: numberAfter('pitch|stride'), rows: numberAfter('rows'), offset: numberAfter('offset') };
}

/** NPP's and OpenCV's way: `8u`, `32f_c3`, `16uc1`. */
function typedFormats(name: string): string[] {
  const [, bits, kind, layout, count] = lastMatch(
    name,
    /(?<![a-z\d])(8|16|32|64)([usf])(?:_?(a?c|p)([1-4])r?)?(?![a-z\d])/g,
  );
  const word = `${kind?.replace('s', 'i')}${bits}`;
  if (!findPixelFormat(word)) return [];
  return count ? [`${word}x${count}${layout === 'p' ? 'p' : ''}`] : [word, `${word}x3`, `${word}x4`];
}

function depthIn(name: string): number | undefined {
  const [, bits, suffix] = lastMatch(
    name,
    /(?<!\d)(8|9|10|12|14|16)[_-]?(?:bits?|bpc|b)(?![a-z])|4[0-4][0-4]p?_?(10|12|16)(?![\dx]|_?fps)(?=le|be|\.|$)/g,
  );
  return Number(bits ?? suffix) || undefined;
}

function ycbcrFormats(name: string, depth: number | undefined): string[] {
  const stated = lastMatch(
    name,
    /(?<![a-z\d])(?:yuv|p)?(400|411|420|422|440|444)(?:p?(?:8|10|12|16)?(?:le|be)?)(?![a-z\d])/g,
  )[1];
  if (!stated && !wordsOf(name).includes('yuv')) return [];
  const order = /\dbe(?![a-z])/.test(name) ? 'be' : 'le';
  const deep = (bits: number, key: string): string[] => [
    `yuv${key}p${bits}${order}`,
    `p${{ 420: 0, 422: 2, 444: 4 }[key]}${bits}${order}`,
  ];
  const shallow: Record<string, string[]> = { 420: ['nv12'], 422: ['yuyv422', 'uyvy422', 'nv16'], 444: ['nv24'] };
  return (stated ? [stated] : ['420', '422', '444', '400']).flatMap((key) => {
    if (key === '400') return [depth && depth > 8 ? `gray${depth}${order}` : 'gray'];
    return depth && depth > 8
      ? deep(depth, key)
      : [`yuv${key}p`, ...(shallow[key] ?? []), ...(depth ? [] : deep(10, key))];
  });
}

const familyOf = (word: string): string | undefined =>
  findPixelFormat(word)
    ?.name.match(/gray|rgb|bgr|gbr/)?.[0]
    .replace(/bgr|gbr/, 'rgb');

function formatsIn(name: string): string[] {
  const depth = depthIn(name);
  // A size may run straight into a format, as in `640x480nv12`.
  const words = wordsOf(name.replace(/(?<![a-z\d])\d+x\d+/g, ' ')).filter((word) => findPixelFormat(word));
  // An extension wins, so `nv12_to_rgb.rgb` is RGB; but `bgra.rgb` and `gray16.gray` only say more than theirs.
  const ending = words.find((word) => name.endsWith(`.${word}`));
  const agrees = (word: string): boolean => !ending || !VAGUE.test(ending) || familyOf(word) === familyOf(ending);
  const exact = words.findLast((word) => !VAGUE.test(word) && agrees(word));
  const deepened = (format: string): string =>
    depth && depth > 8 ? (findPixelFormat(format + depth)?.name ?? format) : format;
  if (exact) return [deepened(findPixelFormat(exact)?.name as string)];
  const vague = words.at(-1)?.replace('grey', 'gray');
  const isExtension = vague !== undefined && name.endsWith(`.${words.at(-1)}`);
  const typed = typedFormats(name);
  if (typed.length === 1 && vague === 'bgr' && typed[0] === 'u8x3') return ['bgr24'];
  const described = [...typed, ...(isExtension ? [] : ycbcrFormats(name, depth))];
  if (!vague || typed.length === 1) return described;
  if (/^[uif]\d/.test(vague)) return [vague, `${vague}x3`, `${vague}x4`];
  const worded = vague === 'gray' ? deepened(vague) : `${vague}${depth === 16 ? '48le' : '24'}`;
  if (typed.length > 0)
    return [vague === 'gray' ? (typed[0] as string) : typed[0] === 'u8' ? worded : (typed[1] as string)];
  return name.endsWith('.yuv') ? [...described, worded] : [worded, ...described];
}

/** Respells `yuv42010le`, `float32` and `uint16` as we name them. */
const plainly = (name: string): string =>
  name
    .toLowerCase()
    .replace(/(yuv4\d\d)(1\d[lb]e)/, '$1p$2')
    .replace(/(?<![a-z])(?:(f)(?:loat|p)|(u)int|(i)nt)(8|16|32|64)(?!\d)/g, '$1$2$3$4');

export function hintsIn(name: string, folder = ''): NameHints {
  const [own, parent] = [plainly(name), plainly(folder)];
  const size = sizeIn(own);
  // A bare `.yuv` says less than a folder named `nv12`.
  const stem = own.replace(/\.yuv$/, '');
  const formats = formatsIn(formatsIn(stem).length > 0 || depthIn(own) ? own : `${parent}_${own}`);
  return {
    size: size ?? sizeIn(parent),
    padding: paddingIn(size ? own : `${parent}_${own}`),
    formats: [...new Set(formats)].filter((format) => findPixelFormat(format)),
  };
}
