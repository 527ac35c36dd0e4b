// From an image to a file.
import type { FileHandle } from 'node:fs/promises';
import { type AtomicOptions, type Content, fileError, writeAtomically } from '../atomic.ts';
import type { Image } from '../engine/addon.ts';
import { Compute } from '../engine/compute.ts';
import { UserError } from '../model/errors.ts';
import { WRITABLE_EXTENSIONS } from '../model/extensions.ts';
import { summarise } from '../model/image.ts';
import { containerNamed } from './containers.ts';
import { type Prepared, writePieces } from './output.ts';

export interface WriteOptions extends AtomicOptions {
  /** A pixel format to convert to first. For a raw file it is the layout too, and may add `,pitch=BYTES` and the like. */
  to?: string | undefined;
}

async function prepare(compute: Compute, image: Image, path: string, to: string | undefined): Promise<Prepared> {
  const container = containerNamed(path);
  if (container?.writer) {
    const { prepare: write } = await container.writer();
    if (to === undefined) return write(compute, image, path);
    const converted = await (await import('./raw/convert.ts')).convertForContainer(compute, image, to);
    const prepared = await write(compute, converted.image, path, converted.order);
    return { ...prepared, notes: [...converted.notes, ...prepared.notes] };
  }
  const { isRawOutput, prepareRaw } = await import('./raw/write.ts');
  if (!container && isRawOutput(path, to)) return prepareRaw(compute, image, path, to);
  throw new UserError(`${path} names no format that can be written; use one of .${WRITABLE_EXTENSIONS.join(', .')}.`);
}

/** The frames of a sequence after its first. */
export interface LaterFrames {
  /** With the first. */
  count: number;
  at(compute: Compute, frame: number): Promise<Image>;
}

/**
 * Writes atomically, in the format of the path's extension. Gives the notes that the user should see.
 * `later` frames follow one at a time, if the format holds sequences.
 */
export async function writeImage(
  compute: Compute,
  image: Image,
  path: string,
  options: WriteOptions = {},
  later?: LaterFrames,
): Promise<string[]> {
  const { content, notes, frame } = await prepare(compute, image, path, options.to).catch((error: unknown) =>
    Promise.reject(fileError(error, path, 'written')),
  );
  const sequence = async (file: FileHandle, end: number, { count, at }: LaterFrames): Promise<void> => {
    for (let index = 1, position = end; index < count; index++) {
      position = await new Compute(compute.status).use(async (owner) => {
        const next = await at(owner, index);
        if (summarise(next) !== summarise(image))
          throw new UserError(`${path}: frame ${index} is ${summarise(next)}, but frame 0 is ${summarise(image)}.`);
        return writePieces(file, position, (await prepare(owner, next, path, options.to)).frame?.pieces ?? []);
      });
    }
  };
  const whole: Content = later && frame ? async (file) => sequence(file, await frame.writeFirst(file), later) : content;
  await writeAtomically(path, whole, options);
  return notes;
}

/** Whether this path's format, Y4M or raw, stores Y'CbCr planes as they are, and any number of frames. */
export const isVideoFormat = (path: string): boolean => (containerNamed(path)?.id ?? 'y4m') === 'y4m';
