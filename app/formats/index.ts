import { RAW_EXTENSIONS } from '../model/extensions.ts';
import type { Point } from '../model/geometry.ts';
import type { FileInfo } from '../model/image.ts';
import { note } from '../model/notes.ts';
import type { StoredSample } from '../model/queries.ts';
import type { LayoutGuesses } from '../model/raw/guess.ts';
import type { Source } from '../model/source.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { type Container, containerNamed, containerOf, extensionOf, foreignKindOf } from './containers.ts';
import { damaged, readFault, unsupported } from './faults.ts';
import { type InputFile, type Loaded, withFile } from './input.ts';

async function readContainer(
  compute: Compute,
  file: InputFile,
  frame: number,
  container: Container,
): Promise<Loaded & { format: string }> {
  try {
    const loaded = await (await container.reader()).read(compute, file, frame);
    file.checkFrame(frame, loaded.frames ?? 1);
    return { ...loaded, format: container.id };
  } catch (error) {
    throw readFault(error, file.path, container.label);
  }
}

async function load(
  compute: Compute,
  file: InputFile,
  { path, raw, frame = 0 }: Source,
): Promise<Loaded & { format: string }> {
  const asRaw = async (): Promise<Loaded & { format: string }> => ({
    ...(await (await import('./raw/read.ts')).readRaw(compute, file, frame, raw)),
    format: 'raw',
  });
  const head = file.head.toString('latin1');
  const [found, named] = [containerOf(head), containerNamed(path)];
  if (raw !== undefined) {
    // One layout may be given for a mix of files. An offset can still step over a header that we cannot read.
    if (!found || found !== named) return asRaw();
    const ignored = note('reading', `${path} is ${found.label}, so its raw layout is ignored.`, { path });
    return readContainer(compute, file, frame, found).then(
      (loaded) => ({ ...loaded, notes: [...(loaded.notes ?? []), ignored] }),
      (error: unknown) => (/offset/i.test(raw) && frame === 0 ? asRaw() : Promise.reject(error)),
    );
  }
  if (found) {
    // Raw samples can start like a header by chance.
    const mayBeRaw = RAW_EXTENSIONS.includes(extensionOf(path));
    return readContainer(compute, file, frame, found).catch((error: unknown) =>
      mayBeRaw ? asRaw().catch(() => Promise.reject(error)) : Promise.reject(error),
    );
  }
  const foreign = foreignKindOf(head);
  if (foreign) throw unsupported(`it is ${foreign}`);
  if (named) throw readFault(damaged('its signature is wrong, and no other format fits'), path, named.label);
  return asRaw();
}

/** One frame of a file, with `file` filled in. Its memory belongs to `compute`. */
export function readImage(compute: Compute, source: Source): Promise<Image> {
  const { path, frame = 0 } = source;
  return withFile(path, async (file) => {
    const { width, height, planes, meaning, notes = [], ...facts } = await load(compute, file, source);
    const info: FileInfo = { path, frame, frames: 1, orientation: 1, colourTags: {}, tags: {}, ...facts };
    return { width, height, planes, meaning, notes, file: info };
  });
}

/** Whether a file's own checksums show it to be an undamaged image. Most formats have none. */
export function provesWhole(path: string): Promise<boolean> {
  return withFile(path, async (file) => {
    const reader = await containerOf(file.head.toString('latin1'))?.reader();
    await reader?.verify?.(file);
    return reader?.verify !== undefined;
  }).catch(() => false);
}

/** Where a sample, in its channel's own coordinates, lies in a raw file. */
export async function locateSample(
  { path, raw, frame = 0 }: Source,
  channel: string,
  at: Point,
): Promise<StoredSample | undefined> {
  return raw === undefined
    ? undefined
    : (await import('./raw/read.ts')).locateRawSample({ path, raw, frame }, channel, at);
}

/** The likeliest layouts of a raw file, from its name and its content. With `format`, only of that pixel format. */
export async function guessLayouts(path: string, format?: string): Promise<LayoutGuesses> {
  return (await import('./raw/find.ts')).guessLayouts(path, format);
}
