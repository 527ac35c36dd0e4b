// A file's bytes seen through a layout, without unpacking them.
import { byteOf, bytesPerWord, type Field, type Slot, type StoredPlane } from '../../../model/raw/fields.ts';
import type { Plan } from '../../../model/raw/layout.ts';

export interface ChannelView {
  name: string;
  plane: StoredPlane;
  /** From 0 to 255 whatever the depth, in the channel's own coordinates. */
  at(x: number, y: number): number;
}

function wordReader(data: Buffer, { word, bigEndian }: Field): (at: number) => number {
  const size = bytesPerWord(word);
  if (size === 1) return (at) => data[at] ?? 0;
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const read =
    { f32: view.getFloat32, f64: view.getFloat64, i16: view.getInt16 }[word as string] ??
    (size === 2 ? view.getUint16 : view.getUint32);
  return (at) => (at + size <= data.length ? read.call(view, at, !bigEndian) : 0);
}

function viewOf(data: Buffer, { start, format }: Plan, plane: StoredPlane, field: Field): ChannelView {
  const { bits, slots, word } = field;
  const read = wordReader(data, field);
  const [first, pitch, step] = [start + plane.offset + (slots[0] as Slot).byte, plane.pitch, field.step];
  const wordAt =
    slots.length === 1
      ? (x: number, y: number): number => read(first + y * pitch + x * step)
      : (x: number, y: number): number => read(start + byteOf(plane, field, { x, y }));
  const view = { name: field.channel, plane };
  if (slots[0]?.top !== undefined) return { ...view, at: (x, y) => data[start + byteOf(plane, field, { x, y })] ?? 0 };
  if (word === 'f32' || word === 'f64') {
    // Floats have no fixed range, so a few samples set the scale.
    const sizes = Array.from(
      { length: 15 },
      (_, index) => Math.abs(wordAt((index * plane.width) >> 5, (index * plane.height) >> 4)) || 0,
    );
    const gain = 255 / Math.max(1, sizes.sort((a, b) => a - b)[13] as number);
    return { ...view, at: (x, y) => Math.min(Math.max(gain * wordAt(x, y), -255), 510) || 0 };
  }
  const gain = 2 ** (8 - (bits || format.depth || 8 * bytesPerWord(word)));
  if (word === 'u8' && !bits) return { ...view, at: wordAt };
  const mask = 256 / gain - 1;
  if (!bits) return { ...view, at: (x, y) => gain * ((wordAt(x, y) & mask) >>> 0) };
  return { ...view, at: (x, y) => gain * ((wordAt(x, y) >>> (slots[x % slots.length]?.shift ?? 0)) & (2 ** bits - 1)) };
}

/** Each sample of a format with one channel. */
export function samplesIn(data: Buffer, plan: Plan): ChannelView['at'] {
  const plane = plan.planes[0] as StoredPlane;
  return viewOf(data, plan, plane, plane.fields[0] as Field).at;
}

/** A mosaic is seen by one green of each cell, which is as smooth as a picture. */
function greenOf(data: Buffer, plan: Plan, pattern: string): ChannelView {
  const [at, green] = [samplesIn(data, plan), pattern.indexOf('g')];
  return { name: 'y', plane: plan.planes[0] as StoredPlane, at: (x, y) => at((x & ~1) + green, y & ~1) };
}

/** The first is the one with the most detail: luma, or green. */
export function channelsIn(data: Buffer, plan: Plan): [ChannelView, ...ChannelView[]] {
  if (plan.format.pattern) return [greenOf(data, plan, plan.format.pattern)];
  const views = plan.planes.flatMap((plane) => plane.fields.map((field) => viewOf(data, plan, plane, field)));
  const isMain = ({ name, plane }: ChannelView): number => Number((name === 'y' || name === 'g') && plane.offset === 0);
  return views.sort((a, b) => isMain(b) - isMain(a)) as [ChannelView, ...ChannelView[]];
}
