// Which of a TIFF's directories are frames, which are the levels of a pyramid, and which are mere thumbnails.
import type { TiffDirectory } from '../codecs.ts';
import type { Unread } from '../reader.ts';

const pixelsOf = ({ width, height }: TiffDirectory): number => width * height;

/** Whether it is smaller by 2, 4, 8 or so, however the sides were rounded. */
function isLevelOf(full: TiffDirectory, { width, height }: TiffDirectory): boolean {
  const factor = 2 ** Math.round(Math.log2(full.width / width));
  return factor > 1 && Math.abs(full.width / factor - width) < 1 && Math.abs(full.height / factor - height) < 1;
}

/** A single small picture is a thumbnail, unless it is the half-size SubIFD that a pyramid of one level has. */
function levelsOf(full: TiffDirectory, smaller: TiffDirectory[]): TiffDirectory[] {
  const levels = smaller.filter((each) => isLevelOf(full, each));
  const isFirstLevel = ({ nested, width }: TiffDirectory): boolean => nested > 0 && 3 * width > full.width;
  return new Set(levels.map(({ width }) => width)).size > 1 || levels.some(isFirstLevel) ? levels : [];
}

export function sortDirectories(all: TiffDirectory[]): { pages: TiffDirectory[]; unread: Unread[] } {
  // Some writers mark every page as reduced. A picture that none is larger than is no thumbnail.
  const largest = all.reduce((most, each) => Math.max(most, pixelsOf(each)), 0);
  const groups: { page: TiffDirectory; smaller: TiffDirectory[] }[] = [];
  for (const each of all) {
    if (!each.reduced || pixelsOf(each) === largest) groups.push({ page: each, smaller: [] });
    else groups.at(-1)?.smaller.push(each);
  }
  const levels = groups.flatMap(({ page, smaller }) => levelsOf(page, smaller));
  return {
    pages: groups.map(({ page }) => page),
    unread: [
      { what: "of a pyramid's smaller levels", spans: levels.flatMap(({ reduced = [] }) => reduced) },
      { what: "of Photoshop's layers", spans: all.flatMap(({ layers = [] }) => layers) },
    ],
  };
}
