// Opens a file of any format, and gives the description and the samples of each frame.

import { UserError } from '../model/errors.ts';
import { RAW_EXTENSIONS } from '../model/extensions.ts';
import type { ClipFrames, FileInfo, ImageInfo } from '../model/image.ts';
import type { LayerInfo } from '../model/layers.ts';
import { distinctNotes, type Note, note } from '../model/notes.ts';
import type { Source } from '../model/source.ts';
import type { Image } from '../runtime/addon.ts';
import { type Compute, together } from '../runtime/compute.ts';
import { checkMemory, memoryBudget } from '../runtime/memory.ts';
import type { Urgency } from '../runtime/scheduler.ts';
import { openWhole } from './concatenated.ts';
import { type Container, containerNamed, containerOf, extensionOf } from './containers.ts';
import { CUT_SHORT, damaged, readFault, unsupported } from './faults.ts';
import { withGuessedLight } from './float-light.ts';
import { foreignKindOf, foreignTiffKind } from './foreign.ts';
import { bytesIn, InputFile } from './input.ts';
import { chooseLayer, infoOfLayer } from './layers.ts';
import type { Contents, Picture, Reading, Samples, Unread } from './reader.ts';
import type { Run, RunRequest } from './runs.ts';

/** Nobody asked for a thumbnail, so it must not crowd out what they did ask for. */
const BACKGROUND = { bytes: 512 * 2 ** 20, shareOfBudget: 1 / 4 };

interface Recognised {
  format: Pick<Container, 'label'> & { id: string };
  contents: Contents;
  notes?: readonly Note[];
}

async function asContainer(file: InputFile, container: Container, reading: Reading): Promise<Recognised> {
  try {
    return { format: container, contents: await openWhole(file, container, reading) };
  } catch (error) {
    throw readFault(error, file.path, container.label);
  }
}

async function recognise(file: InputFile, { raw, axes }: Source): Promise<Recognised> {
  const { path } = file;
  const asRaw = async (): Promise<Recognised> => ({
    format: { id: 'raw', label: 'raw' },
    contents: await (await import('./raw/read.ts')).openRaw(file, raw),
  });
  const head = file.head.toString('latin1');
  const named = containerNamed(path);
  const found = containerOf(head, named);
  if (raw !== undefined) {
    // One layout may be given for a mix of files. An offset can still step over a header that we cannot read.
    if (!found || found !== named) return asRaw();
    const ignored = note('reading', `${path} is ${found.label}, so its raw layout is ignored.`, { path });
    return asContainer(file, found, { axes }).then(
      (recognised) => ({ ...recognised, notes: [ignored] }),
      (error: unknown) => (/offset/i.test(raw) ? asRaw() : Promise.reject(error)),
    );
  }
  if (found) {
    const foreign = found.id === 'tiff' && foreignTiffKind(extensionOf(path));
    if (foreign) throw unsupported(`it is ${foreign}`);
    // Raw samples can start like a header by chance.
    const mayBeRaw = RAW_EXTENSIONS.includes(extensionOf(path));
    return asContainer(file, found, { axes }).catch((error: unknown) =>
      mayBeRaw ? asRaw().catch(() => Promise.reject(error)) : Promise.reject(error),
    );
  }
  const foreign = foreignKindOf(head);
  if (foreign) throw unsupported(`it is ${foreign}`);
  if (named) throw readFault(damaged('its signature is wrong, and no other format fits'), path, named.label);
  return asRaw();
}

export function checkFrame(path: string, frame: number, frames: number): void {
  if (frame < frames) return;
  const has = frames === 1 ? 'only frame 0' : `frames 0 to ${frames - 1}`;
  throw new UserError('no-frame', `${path} has no frame ${frame}; it has ${has}.`, { path, frame, frames }, [
    { kind: 'read', path, settings: { frame: frames - 1 } },
  ]);
}

function checkFits({ context }: Compute, path: string, pictures: readonly Picture[]): void {
  const working = pictures.reduce((sum, { workingBytes }) => sum + workingBytes, 0);
  const bytes = pictures
    .flatMap(({ planes }) => planes)
    .reduce((sum, { pitch, height }) => sum + pitch * height, working);
  const most = Math.min(BACKGROUND.bytes, BACKGROUND.shareOfBudget * memoryBudget());
  if (context.unasked && context.priority === 'background' && bytes > most)
    throw new UserError('no-memory', `${path} is too large for a thumbnail.`, { what: path, bytes });
  checkMemory(path, bytes);
}

type Part = Pick<Source, 'frame' | 'layer'>;

/** A picture, and where in its file it is. */
interface Found extends Pick<FileInfo, 'frame' | 'frames' | 'layer'> {
  picture: Picture;
}

export class ImageFile {
  /** Each kind of picture data that the file has and no frame gives. */
  readonly unread: readonly Unread[];
  private readonly layers: readonly LayerInfo[] | undefined;

  private constructor(
    readonly input: InputFile,
    private readonly recognised: Recognised,
  ) {
    this.unread = recognised.contents.unread.filter(({ spans }) => bytesIn(spans) > 0);
    this.layers = recognised.contents.layers?.map(infoOfLayer);
  }

  /** The caller closes it. */
  static async open(source: Source): Promise<ImageFile> {
    const { path } = source;
    let input: InputFile | undefined;
    try {
      input = await InputFile.open(path);
      return new ImageFile(input, await recognise(input, source));
    } catch (error) {
      await input?.close();
      throw readFault(error, path, 'raw');
    }
  }

  async close(): Promise<void> {
    await this.recognised.contents.close?.();
    await this.input.close();
  }

  get idleSeconds(): number | undefined {
    return this.recognised.contents.idleSeconds;
  }

  listFrames({ layer }: Part): ClipFrames | undefined {
    return this.recognised.contents.listFrames?.(layer);
  }

  describe(part: Part): Promise<ImageInfo> {
    return this.naming(async () => this.infoOf(await this.find(part)));
  }

  /** Several parts are layers of one group. Their memory belongs to `compute`. */
  read(compute: Compute, parts: readonly Part[]): Promise<Image[]> {
    return this.naming(async () => {
      const found = await together(parts.map((part) => this.find(part, compute.context)));
      const pictures = found.map(({ picture }) => picture);
      checkFits(compute, this.input.path, pictures);
      const decoded = await (this.recognised.contents.decodeTogether?.(compute, pictures) ??
        together(pictures.map((picture) => picture.decode(compute))));
      const images = found.map((each, index) => {
        const { planes, notes = [], maskedFrame } = decoded[index] as Samples;
        const info = this.infoOf(each);
        const file = { ...info.file, ...(maskedFrame && { maskedFrame }) };
        return { ...info, planes, file, notes: [...info.notes, ...notes] };
      });
      return together(images.map(async (image) => ({ ...image, meaning: await withGuessedLight(compute, image) })));
    });
  }

  /** Frames from the part's on, which share one description. Undefined where they must be read one by one. */
  readRun(compute: Compute, part: Part, request: RunRequest): Promise<Run | undefined> {
    return this.naming(async () => {
      const first = await this.find(part);
      if (!first.picture.uncompressed) return undefined;
      const last = request.count === 1 ? first : await this.find({ ...part, frame: first.frame + request.count - 1 });
      const run = await (await import('./runs.ts')).readRun(compute, first.picture, last.picture, request);
      if (!run) return undefined;
      const { file, ...info } = this.infoOf(first);
      const { position = 0, bytes = 0 } = file.extent ?? {};
      const images = run.planes.map((planes, at) => {
        const extent = { position: position + at * bytes, bytes };
        return { ...info, planes, file: { ...file, frame: file.frame + at, extent } };
      });
      const meaning = await withGuessedLight(compute, images[0] as Image);
      for (const image of images) image.meaning = meaning;
      const confirm = (): void => {
        if (!run.isIntact()) throw readFault(damaged(CUT_SHORT), this.input.path, this.recognised.format.label);
      };
      return { images, confirm };
    });
  }

  /** Whether the file's own checksums show it to be undamaged, with nothing to note. */
  async provesWhole(): Promise<boolean> {
    return this.unread.length === 0 && (this.recognised.contents.verify?.() ?? false);
  }

  private async find({ layer, frame: given = 0 }: Part, urgency?: Urgency): Promise<Found> {
    const { path } = this.input;
    const chosen = chooseLayer(path, this.recognised.contents, layer, given);
    const frame = given === chosen.frame ? 0 : given;
    checkFrame(path, frame, chosen.frames);
    const picture = await chosen.picture(frame, urgency);
    return { picture, frame, frames: chosen.frames, ...(chosen.name !== undefined && { layer: chosen.name }) };
  }

  /** Names the file in whatever goes wrong. */
  private naming<T>(work: () => Promise<T>): Promise<T> {
    return work().catch((error: unknown) =>
      Promise.reject(readFault(error, this.input.path, this.recognised.format.label)),
    );
  }

  private infoOf({ picture, ...place }: Found): ImageInfo & { file: FileInfo } {
    const { width, height, planes, meaning, window, facts } = picture;
    const { format, notes = [] } = this.recognised;
    const { path } = this.input;
    const unread = this.unread.map(({ what, spans }) => ({ what, bytes: bytesIn(spans) }));
    const unreadNotes = this.unread.map(
      (each) =>
        each.note ??
        note('unread', `${path} has ${bytesIn(each.spans)} bytes ${each.what}, which are not read.`, { path }),
    );
    const file: FileInfo = {
      ...{ path, format: format.id, ...place, orientation: 1, colourTags: {}, tags: {} },
      ...(this.layers && { layers: this.layers }),
      ...facts,
      unread,
      unreadBytes: unread.reduce((sum, { bytes }) => sum + bytes, 0),
    };
    const all = distinctNotes([...(picture.notes ?? []), ...unreadNotes, ...notes]);
    return { width, height, planes, meaning, ...(window && { window }), file, notes: all };
  }
}
