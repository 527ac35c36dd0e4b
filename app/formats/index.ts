// Opens a file of any format, and gives the description and the samples of each frame.
import { UserError } from '../model/errors.ts';
import { RAW_EXTENSIONS } from '../model/extensions.ts';
import type { FileInfo, ImageInfo } from '../model/image.ts';
import { type Note, note } from '../model/notes.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { checkMemory, memoryBudget } from '../runtime/memory.ts';
import { openWhole } from './concatenated.ts';
import { type Container, containerNamed, containerOf, extensionOf, foreignKindOf } from './containers.ts';
import { damaged, readFault, unsupported } from './faults.ts';
import { bytesIn, InputFile } from './input.ts';
import type { Contents, Picture, Unread } from './reader.ts';

/** Nobody asked for a thumbnail, so it must not crowd out what they did ask for. */
const BACKGROUND = { bytes: 512 * 2 ** 20, shareOfBudget: 1 / 4 };

interface Recognised {
  format: Pick<Container, 'label'> & { id: string };
  contents: Contents;
  notes?: readonly Note[];
}

async function asContainer(file: InputFile, container: Container): Promise<Recognised> {
  try {
    return { format: container, contents: await openWhole(file, container) };
  } catch (error) {
    throw readFault(error, file.path, container.label);
  }
}

async function recognise(file: InputFile, raw: string | undefined): Promise<Recognised> {
  const { path } = file;
  const asRaw = async (): Promise<Recognised> => ({
    format: { id: 'raw', label: 'raw' },
    contents: await (await import('./raw/read.ts')).openRaw(file, raw),
  });
  const head = file.head.toString('latin1');
  const [found, named] = [containerOf(head), containerNamed(path)];
  if (raw !== undefined) {
    // One layout may be given for a mix of files. An offset can still step over a header that we cannot read.
    if (!found || found !== named) return asRaw();
    const ignored = note('reading', `${path} is ${found.label}, so its raw layout is ignored.`, { path });
    return asContainer(file, found).then(
      (recognised) => ({ ...recognised, notes: [ignored] }),
      (error: unknown) => (/offset/i.test(raw) ? asRaw() : Promise.reject(error)),
    );
  }
  if (found) {
    // Raw samples can start like a header by chance.
    const mayBeRaw = RAW_EXTENSIONS.includes(extensionOf(path));
    return asContainer(file, found).catch((error: unknown) =>
      mayBeRaw ? asRaw().catch(() => Promise.reject(error)) : Promise.reject(error),
    );
  }
  const foreign = foreignKindOf(head);
  if (foreign) throw unsupported(`it is ${foreign}`);
  if (named) throw readFault(damaged('its signature is wrong, and no other format fits'), path, named.label);
  return asRaw();
}

function checkFrame(path: string, frame: number, frames: number): void {
  if (frame < frames) return;
  const has = frames === 1 ? 'only frame 0' : `frames 0 to ${frames - 1}`;
  throw new UserError('no-frame', `${path} has no frame ${frame}; it has ${has}.`, { path, frame, frames }, [
    { kind: 'read', path, settings: { frame: frames - 1 } },
  ]);
}

function checkFits({ context }: Compute, path: string, { planes, workingBytes }: Picture): void {
  const bytes = planes.reduce((sum, { pitch, height }) => sum + pitch * height, workingBytes);
  const most = Math.min(BACKGROUND.bytes, BACKGROUND.shareOfBudget * memoryBudget());
  if (context.unasked && context.priority === 'background' && bytes > most)
    throw new UserError('no-memory', `${path} is too large for a thumbnail.`, { what: path, bytes });
  checkMemory(path, bytes);
}

export class ImageFile {
  /** Each kind of picture data that the file has and no frame gives. */
  readonly unread: readonly Unread[];

  private constructor(
    readonly input: InputFile,
    private readonly recognised: Recognised,
  ) {
    this.unread = recognised.contents.unread.filter(({ spans }) => bytesIn(spans) > 0);
  }

  /** The caller closes it. */
  static async open(path: string, raw: string | undefined): Promise<ImageFile> {
    let input: InputFile | undefined;
    try {
      input = await InputFile.open(path);
      return new ImageFile(input, await recognise(input, raw));
    } catch (error) {
      await input?.close();
      throw readFault(error, path, 'raw');
    }
  }

  close(): Promise<void> {
    this.recognised.contents.close?.();
    return this.input.close();
  }

  describe(frame: number): Promise<ImageInfo> {
    return this.withPicture(frame, async (picture) => this.infoOf(picture, frame));
  }

  /** Its memory belongs to `compute`. */
  read(compute: Compute, frame: number): Promise<Image> {
    return this.withPicture(frame, async (picture) => {
      checkFits(compute, this.input.path, picture);
      const { planes, notes = [], maskedFrame } = await picture.decode(compute);
      const info = this.infoOf(picture, frame);
      const file = { ...info.file, ...(maskedFrame && { maskedFrame }) };
      return { ...info, planes, file, notes: [...info.notes, ...notes] };
    });
  }

  /** Whether the file's own checksums show it to be undamaged, with nothing to note. */
  async provesWhole(): Promise<boolean> {
    return this.unread.length === 0 && (this.recognised.contents.verify?.() ?? false);
  }

  private async withPicture<T>(frame: number, work: (picture: Picture) => Promise<T>): Promise<T> {
    const { contents, format } = this.recognised;
    try {
      checkFrame(this.input.path, frame, contents.frames);
      return await work(await contents.picture(frame));
    } catch (error) {
      throw readFault(error, this.input.path, format.label);
    }
  }

  private infoOf(picture: Picture, frame: number): ImageInfo & { file: FileInfo } {
    const { width, height, planes, meaning, window, facts } = picture;
    const { format, contents, notes = [] } = this.recognised;
    const { path } = this.input;
    const unread = this.unread.map(({ what, spans }) => ({ what, bytes: bytesIn(spans) }));
    const unreadNotes = this.unread.map(
      (each) =>
        each.note ??
        note('unread', `${path} has ${bytesIn(each.spans)} bytes ${each.what}, which are not read.`, { path }),
    );
    const file: FileInfo = {
      ...{ path, format: format.id, frame, frames: contents.frames, orientation: 1, colourTags: {}, tags: {} },
      ...facts,
      unread,
      unreadBytes: unread.reduce((sum, { bytes }) => sum + bytes, 0),
    };
    const all = [...(picture.notes ?? []), ...unreadNotes, ...notes];
    return { width, height, planes, meaning, ...(window && { window }), file, notes: all };
  }
}
