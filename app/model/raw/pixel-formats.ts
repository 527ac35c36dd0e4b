// The table of raw pixel formats, by ffmpeg's names.

import type { Pair } from '../geometry.ts';
import { PATTERNS, type Pattern } from '../meaning.ts';
import { type Field, WORDS, type Word } from './fields.ts';
import {
  BYTES,
  bitFields,
  type Coding,
  FILLER,
  FULL,
  mipi,
  nv15,
  packed422,
  type Region,
  region,
  regions,
  uyvp,
  V210,
} from './regions.ts';

export interface PixelFormat {
  name: string;
  regions: readonly Region[];
  /** Of the codes, where they do not fill their sample type. */
  depth?: number;
  fullRange?: boolean;
  /** Of a Bayer mosaic. */
  pattern?: Pattern;
}

export const MAX_RAW_CHANNELS = 64;

const CHROMA: Record<string, Pair> = { 444: FULL, 422: [2, 1], 420: [2, 2], 440: [1, 2], 411: [4, 1], 410: [4, 4] };

/** Formats are built when asked for, since a command needs one of several hundred. */
type Entry = [name: string, build: () => Omit<PixelFormat, 'name'>];

const plain = (name: string, letters: string, chroma?: Pair): Entry => [
  name,
  () => ({ regions: regions(letters, BYTES, chroma) }),
];

function bothOrders(name: string, coding: Coding, build: (coding: Coding) => Region[]): Entry[] {
  return (['le', 'be'] as const).map((order) => [
    name + order,
    () => ({ regions: build({ ...coding, bigEndian: order === 'be' }), ...(coding.depth && { depth: coding.depth }) }),
  ]);
}

const wide = (name: string, letters: string, word: Word): Entry[] =>
  bothOrders(name, { word }, (coding) => regions(letters, coding));

function everyDepth(name: string, letters: string, chroma?: Pair): Entry[] {
  const deep = (depth: number): Entry[] =>
    bothOrders(name + depth, { word: 'u16', depth }, (coding) => regions(letters, coding, chroma));
  return [plain(name, letters, chroma), ...[9, 10, 12, 14, 16].flatMap(deep)];
}

const highBits = (prefix: string, build: (coding: Coding) => Region[]): Entry[] =>
  [10, 12, 16].flatMap((depth) => bothOrders(prefix + depth, { word: 'u16', depth, high: true }, build));
const floats = (name: string, letters: string): Entry[] =>
  (['f16', 'f32'] as const).flatMap((word) => wide(name + word, letters, word));

const MIPI_DEPTHS = [10, 12, 14];
const packedAsMipi = (prefix: string): Entry[] =>
  MIPI_DEPTHS.map((depth) => [`${prefix}${depth}p`, () => ({ regions: mipi(depth), depth })]);
const tenBitWord = (name: string, letters: string, widths: number[]): Entry => [
  name,
  () => ({ regions: bitFields(letters, widths, 10), depth: 10 }),
];

function mosaics(pattern: Pattern): Entry[] {
  const inWords = (depth: number): Entry[] =>
    bothOrders(`bayer_${pattern}${depth}`, { word: 'u16', depth }, (coding) => regions('y', coding));
  const entries = [
    plain(`bayer_${pattern}8`, 'y'),
    ...[...MIPI_DEPTHS, 16].flatMap(inWords),
    ...packedAsMipi(`s${pattern}`),
  ];
  return entries.map(([name, build]) => [name, () => ({ ...build(), pattern })]);
}

const GROUPS: Record<string, Entry[]> = {
  "Planar Y'CbCr": [
    ...['420', '422', '444', '440', '411', '410'].flatMap((key) =>
      everyDepth(`yuv${key}p`, 'y u v', CHROMA[key]).slice(0, key.includes('1') ? 1 : undefined),
    ),
    plain('yv12', 'y v u', CHROMA[420]),
    plain('yv16', 'y v u', CHROMA[422]),
    plain('yv24', 'y v u'),
    ...['420', '422', '444', '440', '411'].map(
      (key): Entry => [`yuvj${key}p`, () => ({ regions: regions('y u v', BYTES, CHROMA[key]), fullRange: true })],
    ),
    ...['420', '422', '444'].flatMap((key) => everyDepth(`yuva${key}p`, 'y u v a', CHROMA[key])),
  ],
  "Semi-planar Y'CbCr": [
    plain('nv12', 'y uv', CHROMA[420]),
    plain('nv21', 'y vu', CHROMA[420]),
    plain('nv16', 'y uv', CHROMA[422]),
    plain('nv61', 'y vu', CHROMA[422]),
    plain('nv24', 'y uv'),
    plain('nv42', 'y vu'),
    ...Object.entries({ p0: 420, p2: 422, p4: 444 }).flatMap(([prefix, key]) =>
      highBits(prefix, (coding) => regions('y uv', coding, CHROMA[key])),
    ),
    ...bothOrders('nv20', { word: 'u16', depth: 10 }, (coding) => regions('y uv', coding, CHROMA[422])),
    ['nv15', () => ({ regions: nv15(), depth: 10 })],
  ],
  "Packed Y'CbCr": [
    ...['yuyv', 'uyvy', 'yvyu', 'vyuy'].map(
      (order): Entry => [`${order}422`, () => ({ regions: packed422(order, BYTES) })],
    ),
    ['v210', () => ({ regions: V210, depth: 10 })],
    ...highBits('y2', (coding) => packed422('yuyv', coding)),
    plain('yuv24', 'yuv'),
    plain('vuya', 'vuya'),
    plain('vuyx', 'vuy0'),
    ...wide('ayuv64', 'ayuv', 'u16'),
    ['uyvp', () => ({ regions: uyvp(), depth: 10 })],
    plain('ayuv', 'ayuv'),
    plain('uyva', 'uyva'),
    plain('yuv24', 'yuv'),
    plain('vyu444', 'vyu'),
    tenBitWord('y410', 'uyva', [10, 10, 10, 2]),
    tenBitWord('xv30le', 'uyv0', [10, 10, 10, 2]),
    tenBitWord('v30xle', '0uyv', [2, 10, 10, 10]),
    ...bothOrders('y412', { word: 'u16', depth: 12, high: true }, (coding) => regions('uyva', coding)).slice(0, 1),
    ...bothOrders('xv36', { word: 'u16', depth: 12, high: true }, (coding) => regions('uyv0', coding)),
    ...wide('y416', 'uyva', 'u16').slice(0, 1),
    ...wide('xv48', 'uyv0', 'u16'),
  ],
  Grey: [
    ...everyDepth('gray', 'y'),
    ...floats('gray', 'y'),
    plain('ya8', 'ya'),
    ...wide('ya16', 'ya', 'u16'),
    ...packedAsMipi('y'),
  ],
  'Bayer mosaic': PATTERNS.flatMap(mosaics),
  'Packed RGB': [
    ...['rgb', 'bgr'].map((order) => plain(`${order}24`, order)),
    ...['rgba', 'bgra', 'argb', 'abgr', 'rgb0', 'bgr0', '0rgb', '0bgr'].map((order) => plain(order, order)),
    ...['rgb', 'bgr'].flatMap((order) => [
      ...wide(`${order}48`, order, 'u16'),
      ...wide(`${order}a64`, `${order}a`, 'u16'),
    ]),
    ...Object.entries({ rgb: 'bgr', bgr: 'rgb' }).flatMap(([order, upwards]) => [
      ...['565', '555', '444'].flatMap((widths) =>
        bothOrders(order + widths, { word: 'u16' }, ({ bigEndian }) =>
          bitFields(upwards, [...widths].map(Number), 8, bigEndian),
        ),
      ),
      ...bothOrders(`x2${order}10`, { word: 'u32', depth: 10 }, ({ bigEndian }) =>
        bitFields(`${upwards}0`, [10, 10, 10, 2], 10, bigEndian),
      ),
    ]),
    ...['rgb', 'rgba', 'bgr', 'bgra'].flatMap((order) => floats(order, order)),
  ],
  'Planar RGB': ['gbr', 'gbra', 'rgb', 'rgba', 'bgr', 'bgra'].flatMap((order) => {
    const letters = [...order].join(' ');
    return [...everyDepth(`${order}p`, letters), ...floats(`${order}p`, letters)];
  }),
};

const TABLE = new Map(Object.values(GROUPS).flat());

/** For menus. Beside these, `TYPE[xCHANNELS][p][be]` names any sample type, interleaved or planar. */
export const PIXEL_FORMAT_GROUPS: Record<string, string[]> = {
  ...Object.fromEntries(Object.entries(GROUPS).map(([label, entries]) => [label, entries.map(([name]) => name)])),
  'Any type': WORDS.flatMap((word) => [word, `${word}x2`, `${word}x3`, `${word}x3p`, `${word}x4`]),
};

const ALIASES = new Map(
  Object.entries({
    yuv420p: 'i420 iyuv yu12',
    yuv422p: 'i422',
    yuv444p: 'i444',
    yuv420p10le: 'i010',
    yuv422p10le: 'i210',
    yuv444p10le: 'i410',
    yuv420p12le: 'i012',
    yuyv422: 'yuyv yuy2',
    uyvy422: 'uyvy 2vuy',
    yvyu422: 'yvyu',
    gray: 'gray8 y8 y800 mono8',
    gray10le: 'mono10',
    gray12le: 'mono12',
    gray16le: 'y16 mono16',
    rgba64le: 'rgba16',
    rgbaf16le: 'rgba16f',
    rgbaf32le: 'rgba32f',
    rgb24: 'rgb rgb888',
    bgr24: 'bgr bgr888',
    rgba: 'rgba8 rgba32 rgba8888',
    bgra: 'bgra8 bgra32 bgra8888',
    rgb0: 'rgbx',
    bgr0: 'bgrx',
    v30xle: 'v410',
    uyva: 'v408',
    vyu444: 'v308',
    '0rgb': 'xrgb',
    '0bgr': 'xbgr',
  }).flatMap(([name, others]) => others.split(' ').map((other) => [other, name])),
);

/** Two channels of signed or float numbers are vectors, such as flow, and not grey with alpha. */
export function plainChannels(count: number, word: Word): string[] {
  const letters = ['y', word === 'u8' || word === 'u16' ? 'ya' : undefined, 'rgb', 'rgba'][count - 1];
  return letters ? [...letters] : Array.from({ length: count }, (_, index) => `c${index}`);
}

function anyType(name: string): PixelFormat | undefined {
  const [, type, count = '1', planar, order] = /^([uif]\d+|bf16)(?:x([1-9]\d?))?(p)?(le|be)?$/.exec(name) ?? [];
  const word = WORDS.find((known) => known === type);
  if (!word || Number(count) > MAX_RAW_CHANNELS) return undefined;
  const channels = plainChannels(Number(count), word);
  const groups = planar ? channels.map((channel) => [channel]) : [channels];
  return { name, regions: groups.map((group) => region(group, { word, bigEndian: order === 'be' })) };
}

/** In any letter case. With no `le` or `be`, words are little-endian. */
export function findPixelFormat(given: string): PixelFormat | undefined {
  // V4L2 calls ffmpeg's bayer_rggb8 srggb8.
  const lower = given
    .toLowerCase()
    .replace('grey', 'gray')
    .replace(/^s(?=[rgb]{4}\d+$)/, 'bayer_');
  const name = ALIASES.get(lower) ?? (TABLE.has(`${lower}le`) ? `${lower}le` : lower);
  const build = TABLE.get(name);
  return build ? { name, ...build() } : anyType(name);
}

export const fieldsOf = ({ regions }: PixelFormat): Field[] =>
  regions.flatMap(({ planes }) => planes.flatMap(({ fields }) => fields)).filter(({ channel }) => channel !== FILLER);

export const chromaOf = ({ regions }: PixelFormat): Pair =>
  regions.flatMap(({ planes }) => planes).find(({ fields }) => fields.some(({ channel }) => channel === 'cb'))
    ?.subsampling ?? FULL;
