import type { Image } from '../engine/addon.ts';
import type { Compute } from '../engine/compute.ts';
import { UserError } from '../model/errors.ts';
import type { Point } from '../model/geometry.ts';
import type { FileInfo } from '../model/image.ts';
import type { StoredSample } from '../model/queries.ts';
import type { Source } from '../model/recipe.ts';

export interface WriteOptions {
  /** A pixel format to convert to first. */
  to?: string | undefined;
}

/** One frame of a file, with `file` filled in. Its memory belongs to `compute`. */
export async function readImage(_compute: Compute, source: Source): Promise<Image> {
  throw new UserError(`${source.path} is in no known format.`);
}

/** Writes atomically, in the format of the path's extension. Gives the notes that the user should see. */
export async function writeImage(
  _compute: Compute,
  _image: Image,
  path: string,
  _options: WriteOptions = {},
): Promise<string[]> {
  throw new UserError(`${path} names no known format.`);
}

/** Whether the format of this path stores Y'CbCr planes as they are. */
export function holdsYcbcr(_path: string): boolean {
  return false;
}

/** Where a sample, in its channel's own coordinates, lies in a file that stores samples uncompressed. */
export async function locateSample(_file: FileInfo, _channel: string, _at: Point): Promise<StoredSample | undefined> {
  return undefined;
}
