// Reads consecutive uncompressed frames in one go, straight from the system's cache.
import type { StoredPlane } from '../model/raw/fields.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { codecs } from './codecs.ts';
import { unpackPlanes } from './packing.ts';
import type { Picture } from './reader.ts';

export interface RunRequest {
  count: number;
  /** Nobody reads the frames' notes, so samples need not be looked at only to make one. */
  withoutNotes?: boolean;
}

export interface Run {
  images: Image[];
  /** Call it after the last use of the samples. It throws if the file lost them meanwhile. */
  confirm(): void;
}

/** Frames that were read as a run, or one by one. */
export type Batch = Pick<Run, 'images'> & Partial<Run>;

interface PlanesOfRun {
  /** Of each frame. */
  planes: Plane[][];
  isIntact(): boolean;
}

/** A code that overflows its depth is kept whole, so its padding only ever makes a note. */
const unchecked = (plane: StoredPlane): StoredPlane => ({
  ...plane,
  fields: plane.fields.map((field) => (field.bits ? field : { ...field, padding: 0 })),
});

/** Undefined where the frames must be read one by one, because they lie unevenly or differ in more than samples. */
export async function readRun(
  compute: Compute,
  first: Picture,
  last: Picture,
  { count, withoutNotes }: RunRequest,
): Promise<PlanesOfRun | undefined> {
  const [stored, end, extent] = [first.uncompressed, last.uncompressed, first.facts?.extent];
  if (!stored || !extent || extent.bytes >= 2 ** 31) return undefined;
  const [stride, header] = [extent.bytes, stored.position - extent.position];
  if (end?.file !== stored.file || end.position !== stored.position + (count - 1) * stride) return undefined;

  const part = stored.file.part(stored.position, end.position + stored.bytes);
  const memory = await compute.call(() => codecs.mapBytes(part).then((mapped) => mapped && compute.own(mapped)));
  if (!memory) return undefined;
  // The first header, such as Y4M's FRAME line, has been read, and the others must be the same.
  if (count > 1 && header > 0) {
    const expected = await stored.file.bytes(extent.position, header);
    const shape = { width: header, height: count - 1, pitch: stride, channels: ['bytes'], type: 'u8' } as const;
    const found = await compute.download({ ...shape, subsampling: [1, 1], memory, offset: stride - header });
    if (!found.equals(Buffer.alloc(found.length, expected))) return undefined;
  }

  const layout = withoutNotes ? stored.layout.map(unchecked) : stored.layout;
  const { planes, paddingSet } = await unpackPlanes(compute, memory, layout, { count, stride });
  if (paddingSet) return undefined;
  return {
    planes: Array.from({ length: count }, (_, frame) =>
      planes.slice(frame * layout.length, (frame + 1) * layout.length),
    ),
    isIntact: () => codecs.isIntact(memory),
  };
}
