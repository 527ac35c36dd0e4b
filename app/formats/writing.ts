// From an image to a file.

import { UserError, withContext } from '../model/errors.ts';
import { WRITABLE_EXTENSIONS } from '../model/extensions.ts';
import type { ImageInfo } from '../model/image.ts';
import { type Note, note, textsOf } from '../model/notes.ts';
import { type Numbering, pathAt } from '../model/numbered.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { type AtomicOptions, type Content, fileError, writeAtomically } from '../system/files.ts';
import { numberingAt } from '../system/numbered.ts';
import { type Container, containerNamed, extensionOf } from './containers.ts';
import type { LaterFrames, Prepared, Writer } from './output.ts';

const MAX_LATER_NOTES = 5;

const WRITERS: Partial<Record<Container['id'], () => Promise<{ prepare: Writer }>>> = {
  png: () => import('./write/png.ts'),
  jpeg: () => import('./write/jpeg.ts'),
  tiff: () => import('./write/tiff.ts'),
  exr: () => import('./write/exr.ts'),
  pnm: () => import('./write/pnm.ts'),
  pfm: () => import('./write/pfm.ts'),
  flo: () => import('./write/flo.ts'),
  npy: () => import('./write/npy.ts'),
  y4m: () => import('./write/y4m.ts'),
};

export const isWritable = ({ id }: Container): boolean => id in WRITERS;

export interface WriteOptions extends AtomicOptions {
  /** A pixel format to convert to first. For a raw file it is the layout too, and may add `,pitch=BYTES` and the like. */
  to?: string | undefined;
  /** The extension of the format to write, whatever the path's is. */
  as?: string | undefined;
  /** Refuse an image that would have to be converted to fit, instead of converting it with a note. */
  exact?: boolean | undefined;
  /** Of a JPEG, from 1 to 100. It is 90 unless given. */
  quality?: number | undefined;
}

/** The path as far as choosing a format goes. */
const formatName = (path: string, as: string | undefined): string => (as === undefined ? path : `${path}.${as}`);

function checkQuality(quality: number | undefined, container: Container | undefined, path: string): void {
  if (quality === undefined) return;
  const facts = { setting: 'quality' };
  if (container?.id !== 'jpeg')
    throw new UserError('invalid', `Only a JPEG has a quality, and ${path} is none.`, facts);
  if (!Number.isInteger(quality) || quality < 1 || quality > 100)
    throw new UserError('invalid', `A quality is a whole number from 1 to 100, not ${quality}.`, facts);
}

async function prepareAny(compute: Compute, image: Image, path: string, options: WriteOptions): Promise<Prepared> {
  const { to, exact, as, quality } = options;
  const name = formatName(path, as);
  const container = containerNamed(name);
  checkQuality(quality, container, path);
  // PBM shares a reader with PGM, but cannot be written.
  const writer = container && extensionOf(name) !== 'pbm' && WRITERS[container.id];
  if (writer) return (await writer()).prepare(compute, image, { path, to, exact, quality });
  const { isRawOutput, prepareRaw } = await import('./write/raw.ts');
  if (!container && isRawOutput(name, to)) return prepareRaw(compute, image, { path, to, exact });
  const text = `${path} names no format that can be written; those are .${WRITABLE_EXTENSIONS.join(', .')}.`;
  const { exactFormats } = await import('./write/refusal.ts');
  throw new UserError('unfit-format', text, { path }, to === undefined ? exactFormats(image, path) : []);
}

async function prepare(compute: Compute, given: Image, path: string, options: WriteOptions): Promise<Prepared> {
  const { image, ...prepared } = await prepareAny(compute, given, path, options).catch((error: unknown) =>
    Promise.reject(fileError(error, path, 'written')),
  );
  const { lossesIn } = await import('./write/statements.ts');
  return { ...prepared, image: { ...image, notes: [...image.notes, ...lossesIn(prepared.keeping, given, image)] } };
}

/** Frees the frame's memory afterwards, and names it in any error. */
function forFrame<T>(outer: Compute, index: number, work: (compute: Compute) => Promise<T>): Promise<T> {
  return outer.scoped(work).catch((error: unknown) => {
    throw withContext(error, `Frame ${index}`);
  });
}

const inFrame =
  (index: number) =>
  (each: Note): Note => ({ ...each, text: `Frame ${index}: ${each.text}` });

function firstFew(notes: readonly Note[]): Note[] {
  const more = notes.length - MAX_LATER_NOTES;
  const rest = more > 0 ? [note('converted', `Later frames have ${more} more such notes.`)] : [];
  return [...notes.slice(0, MAX_LATER_NOTES), ...rest];
}

/** Each file is written atomically, and those that are done stay if a later one fails. */
async function writeNumbered(
  compute: Compute,
  first: Image,
  path: string,
  numbering: Numbering,
  options: WriteOptions,
  later: LaterFrames | undefined,
): Promise<ImageInfo> {
  const { numberOf, sizeNotes, staleNotes } = await import('./write/numbered.ts');
  const written = new Set<number>();
  const write = async (owner: Compute, image: Image, number: number): Promise<ImageInfo> => {
    const name = pathAt(numbering, number);
    const prepared = await prepare(owner, image, name, options);
    await writeAtomically(name, prepared.content, options);
    written.add(number);
    return prepared.image;
  };
  const stored = await write(compute, first, numberOf(first));
  if (!later) return stored;
  const known = new Set(textsOf(stored.notes));
  const notes: Note[] = [];
  let previous: ImageInfo = first;
  for (let index = 1; index < later.count; index++) {
    await forFrame(compute, index, async (owner) => {
      const image = await later.at(owner, index);
      const number = numberOf(image, index);
      // A note that differs only in the file's name has been given.
      const asFirst = (text: string): string =>
        text.replaceAll(pathAt(numbering, number), () => pathAt(numbering, numberOf(first)));
      const fresh = (await write(owner, image, number)).notes.filter(({ text }) => !known.has(asFirst(text)));
      notes.push(...sizeNotes(pathAt(numbering, number), image, previous), ...fresh.map(inFrame(index)));
      previous = image;
    });
    later.onProgress?.({ done: index + 1, total: later.count });
  }
  return { ...stored, notes: [...stored.notes, ...firstFew(notes), ...(await staleNotes(path, numbering, written))] };
}

/**
 * Writes atomically, in the format of the path's extension. `later` frames follow, if the format holds
 * sequences or the name is that of numbered files. Gives what was stored, whose notes are the image's own and those on writing it.
 */
export async function writeFrames(
  compute: Compute,
  image: Image,
  path: string,
  options: WriteOptions = {},
  later?: LaterFrames,
): Promise<ImageInfo> {
  const numbering = options.exact ? undefined : numberingAt(path);
  if (numbering) return writeNumbered(compute, image, path, numbering, options, later);
  const { content, frame, image: stored } = await prepare(compute, image, path, options);
  if (!later || !frame) {
    await writeAtomically(path, content, options);
    return stored;
  }
  const known = new Set(textsOf(stored.notes));
  const laterNotes: Note[] = [];
  const { writeLaterFrames } = await import('./write/sequence.ts');
  const sequence: Content = async (file, passOn) =>
    writeLaterFrames(compute, file, passOn, await frame.writeFirst(file), {
      first: image,
      later,
      prepare: (owner, next) => prepare(owner, next, path, options),
      onNotes: (index, notes) => laterNotes.push(...notes.filter(({ text }) => !known.has(text)).map(inFrame(index))),
      flushes: options.sync !== false,
    });
  await writeAtomically(path, sequence, options);
  return { ...stored, notes: [...stored.notes, ...firstFew(laterNotes)] };
}

/** `writeFrames`, for callers that want only the notes which the image did not have before. */
export async function writeImage(...given: Parameters<typeof writeFrames>): Promise<Note[]> {
  const known = textsOf(given[1].notes);
  return (await writeFrames(...given)).notes.filter(({ text }) => !known.includes(text));
}

/** Raw files have none. */
export const containerFor = (path: string, as?: string): Container['id'] | undefined =>
  containerNamed(formatName(path, as))?.id;

/** Whether this path's format, Y4M or raw, stores Y'CbCr planes as they are, and any number of frames. */
export const isVideoFormat = (path: string, as?: string): boolean => (containerFor(path, as) ?? 'y4m') === 'y4m';

export const holdsFrames = (path: string, as?: string): boolean => isVideoFormat(path, as) || !!numberingAt(path);
