// The ways in which pixel formats lay their samples out along a row.
import type { Pair } from '../geometry.ts';
import { bytesPerWord, type Field, interleaved, type Word, wordField } from './fields.ts';

/** One run of rows in a frame. Each row takes `bytes` bytes for every `pixels` pixels of the picture, or part thereof. */
export interface Region {
  pixels: number;
  bytes: number;
  /** Rows of the picture per row. */
  down: number;
  planes: readonly { subsampling: Pair; fields: readonly Field[] }[];
}

/** A byte or two bits that hold nothing. They are never read, and written as ones. */
export const FILLER = 'filler';

export const FULL: Pair = [1, 1];
const LETTERS: Record<string, string> = { u: 'cb', v: 'cr', 0: FILLER };
const channelsOf = (letters: string): string[] => [...letters].map((letter) => LETTERS[letter] ?? letter);

/** How samples sit in their words. */
export interface Coding {
  word: Word;
  bigEndian?: boolean;
  depth?: number;
  /** The code is in the word's high bits, as in P010. */
  high?: boolean;
}

export const BYTES: Coding = { word: 'u8' };

function coded(field: Field, { depth = 16, high }: Coding): Field {
  if (depth === 16) return field;
  const spare = 16 - depth;
  // A low code that overflows is kept, so that nothing in the file is hidden.
  if (!high) return { ...field, padding: 0x10000 - 2 ** depth };
  const slots = field.slots.map(({ byte }) => ({ byte, shift: spare }));
  return { ...field, slots, bits: depth, depth, padding: 2 ** spare - 1 };
}

/** A plane holds at most four channels. */
export function inFours<T>(channels: readonly T[]): T[][] {
  return Array.from({ length: Math.ceil(channels.length / 4) }, (_, index) => channels.slice(4 * index, 4 * index + 4));
}

export function region(channels: readonly string[], coding: Coding, subsampling = FULL): Region {
  const fields = interleaved(channels, coding.word, coding.bigEndian).map((field) => coded(field, coding));
  const bytes = channels.length * bytesPerWord(coding.word);
  const planes = inFours(fields).map((group) => ({ subsampling, fields: group }));
  return { pixels: subsampling[0], down: subsampling[1], bytes, planes };
}

/** `letters` lists the regions, such as `y uv`. */
export function regions(letters: string, coding: Coding, chroma = FULL): Region[] {
  return letters.split(' ').map((part) => region(channelsOf(part), coding, /^[uv]+$/.test(part) ? chroma : FULL));
}

/** Y'CbCr 4:2:2 in one region, from a field for each channel. */
function region422(pixels: number, bytes: number, fieldOf: (letter: string) => Field): Region[] {
  const planes = [...'yuv'].map((letter) => ({
    subsampling: (letter === 'y' ? FULL : [2, 1]) as Pair,
    fields: [{ ...fieldOf(letter), channel: LETTERS[letter] ?? letter }],
  }));
  return [{ pixels, bytes, down: 1, planes }];
}

export function packed422(order: string, coding: Coding): Region[] {
  const size = bytesPerWord(coding.word);
  return region422(2, 4 * size, (letter) => {
    const step = (letter === 'y' ? 2 : 4) * size;
    return coded(wordField(letter, coding.word, step, order.indexOf(letter) * size, coding.bigEndian), coding);
  });
}

/** Six pixels fill four words, three codes to a word, and rows are padded to 48 pixels. */
export const V210 = region422(48, 128, (letter) => {
  const slots = [...'uyvyuyvyuyvy'].flatMap((found, at) =>
    found === letter ? [{ byte: 4 * Math.floor(at / 3), shift: 10 * (at % 3) }] : [],
  );
  return { ...wordField(letter, 'u32', 16), slots, bits: 10, depth: 10, padding: 0xc000_0000 };
});

/** Codes of ten bits with no gaps, four to five bytes. `places` says which of the four are this channel's. */
function tenBitStream(channel: string, places: number[], bigEndian: boolean): Field {
  const slots = places.map((place) => ({ byte: place, shift: bigEndian ? 6 - 2 * place : 2 * place }));
  return { ...wordField(channel, 'u16', 5, 0, bigEndian), slots, bits: 10, depth: 10 };
}

export const uyvp = (): Region[] =>
  region422(2, 5, (letter) =>
    tenBitStream(
      letter,
      [...'uyvy'].flatMap((found, at) => (found === letter ? [at] : [])),
      true,
    ),
  );

export function nv15(): Region[] {
  const chroma = [tenBitStream('cb', [0, 2], false), tenBitStream('cr', [1, 3], false)];
  return [
    { pixels: 4, bytes: 5, down: 1, planes: [{ subsampling: FULL, fields: [tenBitStream('y', [0, 1, 2, 3], false)] }] },
    { pixels: 4, bytes: 5, down: 2, planes: [{ subsampling: [2, 2], fields: chroma }] },
  ];
}

/** MIPI CSI-2 gives the top byte of each sample of a group, and then all their low bits, the first sample's lowest. */
export function mipi(depth: number): Region[] {
  const [pixels, lowBits] = [depth === 12 ? 2 : 4, depth - 8];
  const bytes = (pixels * depth) / 8;
  const slots = Array.from({ length: pixels }, (_, top) => {
    const bit = 8 * pixels + top * lowBits;
    const byte = Math.min(Math.floor(bit / 8), bytes - 2);
    return { byte, shift: bit - 8 * byte, top };
  });
  const field = { ...wordField('y', 'u16', bytes), slots, bits: depth, depth };
  return [{ pixels, bytes, down: 1, planes: [{ subsampling: FULL, fields: [field] }] }];
}

const USUAL_ORDER = ['r', 'g', 'b', 'y', 'cb', 'cr', 'a', FILLER];

/** Channels that share one word, listed from its lowest bit up. */
export function bitFields(letters: string, widths: number[], depth: number, bigEndian = false): Region[] {
  const word = depth > 8 ? 'u32' : 'u16';
  const bytes = bytesPerWord(word);
  const fields = channelsOf(letters).map((channel, index): Field => {
    const shift = widths.slice(0, index).reduce((sum, bits) => sum + bits, 0);
    return {
      ...wordField(channel, word, bytes, 0, bigEndian),
      slots: [{ byte: 0, shift }],
      bits: widths[index] as number,
      depth,
    };
  });
  const inOrder = fields.toSorted((a, b) => USUAL_ORDER.indexOf(a.channel) - USUAL_ORDER.indexOf(b.channel));
  return [{ pixels: 1, bytes, down: 1, planes: [{ subsampling: FULL, fields: inOrder }] }];
}
