// From an image to a file.

import { UserError, withContext } from '../model/errors.ts';
import { WRITABLE_EXTENSIONS } from '../model/extensions.ts';
import { summarise } from '../model/image.ts';
import { type Note, note, textsOf } from '../model/notes.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { type AtomicOptions, type Content, fileError, writeAtomically } from '../system/files.ts';
import { containerNamed } from './containers.ts';
import { type Prepared, writePieces } from './output.ts';

const MAX_LATER_NOTES = 5;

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
  throw new UserError(
    'invalid',
    `${path} names no format that can be written; use one of .${WRITABLE_EXTENSIONS.join(', .')}.`,
  );
}

/** The frames of a sequence after its first. */
export interface LaterFrames {
  /** With the first. */
  count: number;
  at(compute: Compute, frame: number): Promise<Image>;
}

/** Frees the frame's memory afterwards, and names it in any error. */
function forFrame<T>(outer: Compute, index: number, work: (compute: Compute) => Promise<T>): Promise<T> {
  return outer.scoped(work).catch((error: unknown) => {
    throw withContext(error, `Frame ${index}`);
  });
}

function checkAlike(later: Image, first: Image): void {
  if (summarise(later) === summarise(first)) return;
  throw new UserError('invalid', `It is ${summarise(later)}, but frame 0 is ${summarise(first)}.`);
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
): Promise<Note[]> {
  const { content, notes, frame } = await prepare(compute, image, path, options.to).catch((error: unknown) =>
    Promise.reject(fileError(error, path, 'written')),
  );
  if (!later || !frame) {
    await writeAtomically(path, content, options);
    return notes;
  }
  const known = new Set(textsOf([...image.notes, ...notes]));
  const laterNotes: Note[] = [];
  const sequence: Content = async (file, passOn) => {
    let end = await frame.writeFirst(file);
    for (let index = 1; index < later.count; index++) {
      end = await forFrame(compute, index, async (owner) => {
        const next = await later.at(owner, index);
        checkAlike(next, image);
        const prepared = await prepare(owner, next, path, options.to);
        const fresh = [...next.notes, ...prepared.notes].filter(({ text }) => !known.has(text));
        laterNotes.push(...fresh.map((each) => ({ ...each, text: `Frame ${index}: ${each.text}` })));
        return writePieces(file, await passOn(end), prepared.frame?.pieces ?? []);
      });
    }
  };
  await writeAtomically(path, sequence, options);
  const more = laterNotes.splice(MAX_LATER_NOTES).length;
  return [
    ...notes,
    ...laterNotes,
    ...(more > 0 ? [note('converted', `Later frames have ${more} more such notes.`)] : []),
  ];
}

/** Whether this path's format, Y4M or raw, stores Y'CbCr planes as they are, and any number of frames. */
export const isVideoFormat = (path: string): boolean => (containerNamed(path)?.id ?? 'y4m') === 'y4m';
