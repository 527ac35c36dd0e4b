// Between an image's planes and the uncompressed layouts that files have.

import { channelOf, rowBytes } from '../model/image.ts';
import { type Meaning, meaningOf } from '../model/meaning.ts';
import { type Field, interleaved, type StoredPlane, sampleTypeFor } from '../model/raw/fields.ts';
import { bytesPerSample } from '../model/samples.ts';
import { addon, type Channel, type Image, type Memory, type Plane } from '../runtime/addon.ts';
import { modelOf, usualChannels } from '../runtime/arrays.ts';
import type { Compute } from '../runtime/compute.ts';
import { codecs, type Findings, type PackingJob } from './codecs.ts';
import { damaged, unsupported } from './faults.ts';

const MAX_PITCH = 2 ** 31 - 1;
const MAX_CHANNELS = 1024;

export function checkChannels(count: number): void {
  if (count > MAX_CHANNELS) throw unsupported(`it has ${count} channels, past the limit of ${MAX_CHANNELS}`);
}

/** Meaning for channel names that are not Y'CbCr. */
export function colourOf(names: readonly string[], depth?: number): Meaning {
  const model = modelOf(names);
  return meaningOf(model === 'ycbcr' ? 'data' : model, 'file', { depth });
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

/** Planes that are stored as the engine wants them share `memory`; the rest are unpacked. */
export async function unpackPlanes(
  compute: Compute,
  memory: Memory,
  layout: readonly StoredPlane[],
): Promise<{ planes: Plane[]; paddingSet: boolean }> {
  const work: PackingJob['planes'] = [];
  const planes = layout.map((stored): Plane => {
    const { width, height, subsampling, offset, pitch, fields } = stored;
    const channels = fields.map(({ channel }) => channel);
    const shape = { width, height, subsampling, channels, type: sampleTypeFor(fields[0] as Field) };
    if (isNative(stored, shape.type)) return { ...shape, memory, offset, pitch };
    const plane = compute.plane(shape, rowBytes(shape));
    work.push(boundTo(stored, (_, index) => ({ ...plane, index })));
    return plane;
  });
  const findings = work.length > 0 ? await codecs.unpack({ memory, planes: work }) : undefined;
  if (findings?.inexact) throw unsupported('it has 64-bit integers that no f64 sample holds exactly');
  return { planes, paddingSet: findings?.paddingSet ?? false };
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
  return { memory, bytes, ...(await codecs.pack({ memory, planes })) };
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
  const valid = await codecs.lookUp({ indices: { ...indices, index: 0 }, palette, entries, target });
  if (!valid) throw damaged('a pixel lies past the end of its palette');
  return target;
}
