import { type AtomicOptions, writeAtomically } from '../atomic.ts';
import type { Image } from '../engine/addon.ts';
import type { Compute } from '../engine/compute.ts';
import { UserError } from '../model/errors.ts';
import type { Point } from '../model/geometry.ts';
import type { FileInfo } from '../model/image.ts';
import type { StoredSample } from '../model/queries.ts';
import type { Source } from '../model/recipe.ts';
import { codecs } from './codecs.ts';
import { containerNamed, containerOf } from './containers.ts';
import { readFault } from './faults.ts';
import { fitTo } from './fit.ts';
import { withFile } from './input.ts';

export interface WriteOptions extends AtomicOptions {
  /** A pixel format to convert to first. */
  to?: string | undefined;
}

/** One frame of a file, with `file` filled in. Its memory belongs to `compute`. */
export function readImage(compute: Compute, { path, frame = 0 }: Source): Promise<Image> {
  return withFile(path, async (file) => {
    const container = containerOf(file.head);
    if (!container) throw new UserError(`${path} is in no known format.`);
    const { read } = await container.reader();
    const loaded = await read(compute, file, frame).catch((error) =>
      Promise.reject(readFault(error, path, container.label)),
    );
    const {
      width,
      height,
      planes,
      colour,
      notes = [],
      frames = 1,
      orientation = 1,
      colourTags = {},
      tags = {},
    } = loaded;
    file.checkFrame(frame, frames);
    return {
      width,
      height,
      planes,
      colour,
      notes,
      file: { path, format: container.id, frames, frame, orientation, colourTags, tags },
    };
  });
}

/** Writes atomically, in the format of the path's extension. Gives the notes that the user should see. */
export async function writeImage(
  compute: Compute,
  image: Image,
  path: string,
  options: WriteOptions = {},
): Promise<string[]> {
  const container = containerNamed(path);
  if (!container?.writer) throw new UserError(`${path} names no known format.`);
  const { writer } = await container.writer();
  const fitted = await fitTo(compute, image, writer, container.label, path);
  await writeAtomically(path, await writer.encode(compute, fitted.image, fitted.channels), options);
  return fitted.notes;
}

/** The bytes of a PNG file. */
export async function encodePng(compute: Compute, image: Image): Promise<Buffer> {
  const { writer, pngPieces } = await import('./write/png.ts');
  const fitted = await fitTo(compute, image, writer, 'PNG', 'The picture');
  const pieces = await pngPieces(compute, fitted.image, fitted.channels);
  return Buffer.concat(
    pieces.map((piece) => (Buffer.isBuffer(piece) ? piece : codecs.copyBytes(piece.memory, piece.bytes))),
  );
}

/** Whether the format of this path stores Y'CbCr planes as they are. */
export function holdsYcbcr(_path: string): boolean {
  return false;
}

/** Where a sample, in its channel's own coordinates, lies in a file that stores samples uncompressed. */
export async function locateSample(_file: FileInfo, _channel: string, _at: Point): Promise<StoredSample | undefined> {
  return undefined;
}
