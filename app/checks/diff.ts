// Diff images.

import { extensionOf } from '../formats/containers.ts';
import { applyPalette } from '../formats/packing.ts';
import { writeImage } from '../formats/writing.ts';
import { channelNames, channelOf, hasChannel, nominalRangeOf } from '../model/image.ts';
import { meaningOf } from '../model/meaning.ts';
import { type Note, note } from '../model/notes.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { fill } from '../runtime/planes.ts';
import { difference } from '../steps/difference.ts';
import { bytePlane } from '../steps/masks.ts';
import { writeAtomically } from '../system/files.ts';
import type { Scope } from './changes.ts';
import type { Judged } from './frame.ts';

const FOR_NUMBERS = ['npy', 'pfm', 'exr'];

const GREYS = [171, 183, 195, 207, 219, 231, 243, 255];
/** In the order that the kernel gives: unchanged and then ignored shades, changed, anti-aliased and shifted. */
const PALETTE = Uint8Array.from(
  [
    ...GREYS.map((grey) => [grey, grey, grey]),
    ...GREYS.map((grey) => [grey - 56, grey - 28, grey]),
    [255, 0, 0],
    [255, 200, 0],
    [220, 0, 220],
  ].flat(),
);

/** A pale reference with the changes on it, as indices into the palette. */
async function paint(compute: Compute, { reference, mask }: Scope, changes?: Plane): Promise<Plane> {
  const map = changes ?? bytePlane(compute, reference);
  if (!changes) await fill(compute, map, () => 0);
  const bright = ['g', 'y'].find((name) => hasChannel(reference, name)) ?? (channelNames(reference)[0] as string);
  const target = bytePlane(compute, reference);
  await compute.run('paintChanges', {
    backdrop: channelOf(reference, bright),
    range: nominalRangeOf(reference),
    map,
    mask,
    target,
  });
  return target;
}

/** Writes a picture of the changes or, in a format made for numbers, |actual - reference|. Gives notes. */
export async function writeDiff(compute: Compute, { scope, changes }: Partial<Judged>, path: string): Promise<Note[]> {
  if (!scope)
    return [
      note('dropped', `${path} was not written, because no pixel of one image corresponds to a pixel of the other.`),
    ];
  const extension = extensionOf(path);
  const quickly = { sync: false };
  if (FOR_NUMBERS.includes(extension)) {
    return writeImage(compute, await difference(compute, scope.actual, scope.reference, false), path, quickly);
  }
  const indices = await paint(compute, scope, changes);
  if (extension === 'png') {
    const { indexedPng } = await import('../formats/write/png.ts');
    await writeAtomically(path, await indexedPng(compute, indices, PALETTE), quickly);
    return [];
  }
  const planes = [await applyPalette(compute, indices, PALETTE, 3)];
  const picture: Image = { width: indices.width, height: indices.height, planes, meaning: meaningOf('rgb'), notes: [] };
  return writeImage(compute, picture, path, quickly);
}
