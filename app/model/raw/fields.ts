// Where the samples of an uncompressed image lie. One description serves reading, writing and the probe.
import type { Pair, Point, Size } from '../geometry.ts';
import type { SampleType } from '../samples.ts';

export const WORDS = ['u8', 'i8', 'u16', 'i16', 'f32', 'f64', 'f16', 'u32', 'i32', 'u64', 'i64', 'bf16'] as const;
export type Word = (typeof WORDS)[number];

export const bytesPerWord = (word: Word): number => Number(word.replace(/^\D+/, '')) / 8;

/** A sample's word within its group, and the sample's lowest bit within that word. */
export interface Slot {
  byte: number;
  shift: number;
  /** As MIPI packs them: the byte that holds the sample's top eight bits, while the word holds the rest. */
  top?: number;
}

/** One channel along a row: groups lie `step` bytes apart, and each holds one sample per slot. */
export interface Field {
  channel: string;
  word: Word;
  bigEndian: boolean;
  step: number;
  slots: readonly Slot[];
  /** The bits of a sample, or 0 if it is the whole word. */
  bits: number;
  /** Fewer bits than this are repeated to fill it, so that white stays white. */
  depth: number;
  /** The bits of a word that ought to be zero. */
  padding: number;
}

export interface StoredPlane extends Size {
  subsampling: Pair;
  /** Of the top row. */
  offset: number;
  /** Negative if rows are stored bottom up. */
  pitch: number;
  fields: readonly Field[];
}

/** The narrowest type that holds a field's samples. */
export function sampleTypeFor({ word, bits, depth }: Pick<Field, 'word' | 'bits' | 'depth'>): SampleType {
  if (bits) return depth > 8 ? 'u16' : 'u8';
  if (word === 'f16' || word === 'bf16') return 'f32';
  return word === 'u32' || word === 'i32' || word === 'u64' || word === 'i64' ? 'f64' : word;
}

export function wordField(channel: string, word: Word, step: number, byte = 0, bigEndian = false): Field {
  return { channel, word, bigEndian, step, slots: [{ byte, shift: 0 }], bits: 0, depth: 0, padding: 0 };
}

/** Whole words, one for each channel in turn. */
export function interleaved(channels: readonly string[], word: Word, bigEndian = false): Field[] {
  const size = bytesPerWord(word);
  return channels.map((channel, index) => wordField(channel, word, size * channels.length, size * index, bigEndian));
}

/** Samples of `bits` bits with no gaps between them, the most significant bit first. */
export function bitStream(channels: readonly string[], bits: number, depth = bits): Field[] {
  const word = 8 % bits === 0 ? 'u8' : 'u32';
  return channels.map((channel, index) => {
    const slots = Array.from({ length: 8 }, (_, pixel) => {
      const bit = (pixel * channels.length + index) * bits;
      return { byte: Math.floor(bit / 8), shift: 8 * bytesPerWord(word) - bits - (bit % 8) };
    });
    return { channel, word, bigEndian: true, step: channels.length * bits, slots, bits, depth, padding: 0 };
  });
}

export function storedPlane({ width, height }: Size, fields: readonly Field[], pitch: number, offset = 0): StoredPlane {
  return { width, height, subsampling: [1, 1], offset, pitch, fields };
}

export function bottomUp(plane: StoredPlane): StoredPlane {
  return { ...plane, offset: plane.offset + (plane.height - 1) * plane.pitch, pitch: -plane.pitch };
}

/** The first byte of the word that holds a sample, or its top byte. */
export function byteOf(plane: StoredPlane, { slots, step }: Field, { x, y }: Point): number {
  const slot = slots[x % slots.length] as Slot;
  return plane.offset + y * plane.pitch + Math.floor(x / slots.length) * step + (slot.top ?? slot.byte);
}
