// Between an image's planes and the uncompressed layouts that files have.

import type { Size } from '../model/geometry.ts';
import { channelOf, type PlaneInfo, rowBytes } from '../model/image.ts';
import { type Field, interleaved, type StoredPlane, sampleTypeFor } from '../model/raw/fields.ts';
import { bytesPerSample } from '../model/samples.ts';
import { addon, type Channel, type Image, type Memory, type Plane } from '../runtime/addon.ts';
import { usualChannels } from '../runtime/arrays.ts';
import type { Compute } from '../runtime/compute.ts';
import { codecs, type Findings, type PackingJob } from './codecs.ts';
import { damaged, unsupported } from './faults.ts';
import type { InputFile } from './input.ts';

const MAX_PITCH = 2 ** 31 - 1;

/** A whole-size plane with no bytes between its rows. */
export function packedPlane({ width, height }: Size, channels: readonly string[], type: PlaneInfo['type']): PlaneInfo {
  return { width, height, channels, type, subsampling: [1, 1], pitch: rowBytes({ width, channels, type }) };
}

/** Whether the engine can use the stored bytes as they are. */
function isNative({ offset, pitch, fields, width }: StoredPlane, type: Plane['type']): boolean {
  const channels = fields.map(({ channel }) => channel);
  const size = bytesPerSample(type);
  const plain = interleaved(channels, type).every(({ step, slots }, index) => {
    const field = fields[index] as Field;
    const whole = field.word === type && !field.bits && !field.padding && (!field.bigEndian || size === 1);
    return whole && field.step === step && field.slots.length === 1 && field.slots[0]?.byte === slots[0]?.byte;
  });
  const aligned = offset % size === 0 && pitch % size === 0;
  return plain && aligned && pitch >= rowBytes({ width, channels, type }) && pitch <= MAX_PITCH;
}

function boundTo(stored: StoredPlane, samplesOf: (field: Field, index: number) => Channel): PackingJob['planes'][0] {
  return { ...stored, fields: stored.fields.map((field, index) => ({ ...field, samples: samplesOf(field, index) })) };
}

const typeOf = ({ fields }: StoredPlane): Plane['type'] => sampleTypeFor(fields[0] as Field);

/** What unpacking makes of a stored plane. */
export function unpackedPlane(stored: StoredPlane): PlaneInfo {
  const channels = stored.fields.map(({ channel }) => channel);
  const plane = { ...packedPlane(stored, channels, typeOf(stored)), subsampling: stored.subsampling };
  return isNative(stored, plane.type) ? { ...plane, pitch: stored.pitch } : plane;
}

/**
 * Planes that are stored as the engine wants them share `memory`; the rest are unpacked. Where the layout repeats,
 * the planes of each frame follow those of the last.
 */
export async function unpackPlanes(
  compute: Compute,
  memory: Memory,
  layout: readonly StoredPlane[],
  { count, stride } = { count: 1, stride: 0 },
): Promise<{ planes: Plane[]; paddingSet: boolean }> {
  const work: PackingJob['planes'] = [];
  const planes = Array<Plane>(count * layout.length);
  for (const [place, stored] of layout.entries()) {
    const shape = unpackedPlane(stored);
    const { width, height, channels, type, subsampling, pitch } = shape;
    const isShared = isNative(stored, shape.type) && stride % bytesPerSample(shape.type) === 0;
    for (let frame = 0; frame < count; frame++) {
      const offset = stored.offset + frame * stride;
      // Written out, since a spread is slow enough to show in a clip of small frames.
      const plane = isShared
        ? { width, height, channels, type, subsampling, pitch, memory, offset }
        : compute.plane(shape, shape.pitch);
      if (!isShared) work.push(boundTo({ ...stored, offset }, (_, index) => ({ ...plane, index })));
      planes[frame * layout.length + place] = plane;
    }
  }
  const findings = work.length > 0 ? await compute.call(() => codecs.unpack({ memory, planes: work })) : undefined;
  if (findings?.inexact) throw unsupported('it has 64-bit integers that no f64 sample holds exactly');
  return { planes, paddingSet: findings?.paddingSet ?? false };
}

/** What unpacking needs beside its result, given the bytes of the layout. */
export function bytesToUnpack(layout: readonly StoredPlane[], bytes: number): number {
  const shared = layout.filter((stored) => isNative(stored, typeOf(stored)));
  return Math.max(0, bytes - shared.reduce((sum, { pitch, height }) => sum + pitch * height, 0));
}

/** A picture whose samples lie in a file as a layout says. */
export function uncompressed(file: InputFile, position: number, bytes: number, layout: readonly StoredPlane[]) {
  file.checkHolds(position + bytes);
  const { width, height } = layout[0] as StoredPlane;
  return {
    width,
    height,
    planes: layout.map(unpackedPlane),
    workingBytes: bytesToUnpack(layout, bytes),
    uncompressed: { file, position, bytes, layout },
    decode: async (compute: Compute) => unpackPlanes(compute, await file.memory(compute, position, bytes), layout),
  };
}

export interface Packed extends Findings {
  memory: Memory;
  bytes: number;
}

/** The bytes of a layout. Whatever no field covers is zero. */
export async function packPlanes(
  compute: Compute,
  image: Image,
  layout: readonly StoredPlane[],
  bytes: number,
): Promise<Packed> {
  const memory = compute.own(addon.allocate(bytes));
  const planes = layout.map((stored) => boundTo(stored, ({ channel }) => channelOf(image, channel)));
  return { memory, bytes, ...(await compute.call(() => codecs.pack({ memory, planes }))) };
}

/** `colours` lists each entry's samples, of which there are `count`. */
export async function applyPalette(
  compute: Compute,
  indices: Plane,
  colours: Uint8Array | Uint16Array,
  count: number,
): Promise<Plane> {
  const entries = Math.min(Math.floor(colours.length / count), 256);
  if (entries === 0) throw damaged('it has no palette');
  const shape = {
    ...indices,
    channels: usualChannels(count),
    type: colours instanceof Uint8Array ? 'u8' : 'u16',
  } as const;
  const target = compute.plane(shape, rowBytes(shape));
  const used = colours.slice(0, entries * count);
  const palette = compute.table(new Uint8Array(used.buffer, used.byteOffset, used.byteLength));
  const valid = await compute.call(() =>
    codecs.lookUp({ indices: { ...indices, index: 0 }, palette, entries, target }),
  );
  if (!valid) throw damaged('a pixel lies past the end of its palette');
  return target;
}
