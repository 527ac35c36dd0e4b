import { basename, dirname, resolve } from 'node:path';
import { hintsIn, type NameHints } from '../../model/raw/names.ts';

/** What the names of a file and of its folder say. */
export const hintsAt = (path: string): NameHints => hintsIn(basename(path), basename(dirname(resolve(path))));
