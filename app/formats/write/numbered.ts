// Frames as numbered files. They count as frames do, unless they came from numbered files, whose numbers they keep.
import { formatSize, sameSize } from '../../model/geometry.ts';
import type { ImageInfo } from '../../model/image.ts';
import { type Note, note } from '../../model/notes.ts';
import { type Numbering, pathAt, rangesInWords, rangesOf } from '../../model/numbered.ts';
import { numbersOnDisk } from '../../system/numbered.ts';

export const numberOf = ({ file }: ImageInfo, otherwise = file?.frame ?? 0): number =>
  file?.member?.number ?? otherwise;

export const sizeNotes = (path: string, image: ImageInfo, previous: ImageInfo): Note[] =>
  sameSize(image, previous)
    ? []
    : [note('converted', `From ${path} on, the frames are ${formatSize(image)} instead of ${formatSize(previous)}.`)];

/** Files of an earlier run would be read as frames of this one. */
export async function staleNotes(path: string, numbering: Numbering, written: ReadonlySet<number>): Promise<Note[]> {
  const stale = (await numbersOnDisk(numbering).catch(() => [])).filter((number) => !written.has(number));
  const [first] = stale;
  if (first === undefined) return [];
  const which = stale.length === 1 ? pathAt(numbering, first) : `numbers ${rangesInWords(rangesOf(stale))}`;
  return [note('stale-files', `${path} also covers what was there before and was not replaced: ${which}.`, { path })];
}
