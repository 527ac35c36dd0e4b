import { extname } from 'node:path';
import type { Compute } from '../engine/compute.ts';
import { difference } from '../engine/steps/difference.ts';
import { writeImage } from '../formats/index.ts';
import { paintChanges } from './changes.ts';
import type { Judged } from './frame.ts';

const FOR_NUMBERS = ['.npy', '.pfm', '.exr'];

/** Writes a picture of the changes or, in a format made for numbers, |actual - reference|. Gives notes. */
export async function writeDiff(
  compute: Compute,
  { scope, changes }: Partial<Judged>,
  path: string,
): Promise<string[]> {
  if (!scope) return [`${path} was not written, because no pixel of one image corresponds to a pixel of the other.`];
  const image = FOR_NUMBERS.includes(extname(path).toLowerCase())
    ? await difference(compute, scope.actual, scope.reference, false)
    : await paintChanges(compute, scope, changes);
  return writeImage(compute, image, path, { sync: false });
}
