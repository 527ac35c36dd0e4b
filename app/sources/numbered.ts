// Numbered files, such as `shot%04d.exr`, as the frames of one source. Frame 0 is the file with the lowest number.
import { createHash } from 'node:crypto';
import { checkFrame } from '../formats/index.ts';
import { UserError } from '../model/errors.ts';
import { formatSize, type Point, sameSize } from '../model/geometry.ts';
import type { FileInfo, ImageInfo } from '../model/image.ts';
import { type Note, note } from '../model/notes.ts';
import { type Numbering, numberingOf, pathAt, rangesInWords } from '../model/numbered.ts';
import type { StoredSample } from '../model/queries.ts';
import type { LayoutGuesses } from '../model/raw/guess.ts';
import type { Source } from '../model/source.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { fileError, stampOf } from '../system/files.ts';
import { filesNamed, numberingAt, numbersOnDisk } from '../system/numbered.ts';
import type { FileProvider } from './file.ts';
import type { Provider, UnreadDigest } from './provider.ts';

const POLL_MS = 500;
/** A version takes a look at every file, so one is trusted for this many times as long as it took. */
const REST_FACTOR = 20;
/** Any more was spent waiting for other work. */
const MOST_MS_PER_FILE = 0.05;

interface Listing {
  /** Of the folder. */
  stamp: string;
  numbers: number[];
  notes: Note[];
  /** Frame 0, by how it is read. */
  first: Map<string, Promise<ImageInfo | undefined>>;
}

interface Member {
  source: Source;
  number: number;
  listing: Listing;
}

function notesOn(path: string, numbers: readonly number[]): Note[] {
  const [first = 0] = numbers;
  const gaps = numbers.flatMap((number, index): [number, number][] => {
    const expected = (numbers[index - 1] ?? first - 1) + 1;
    return number > expected ? [[expected, number - 1]] : [];
  });
  const texts = [
    first > 1 && `${path} starts at number ${first}, which is frame 0.`,
    gaps.length > 0 && `${path} has no file numbered ${rangesInWords(gaps)}, so the later frames move up.`,
  ];
  return texts.flatMap((text) => (text ? note('reading', text, { path }) : []));
}

export class NumberedProvider implements Provider {
  private readonly listings = new Map<string, Listing>();
  private readonly versions = new Map<string, { version: string; until: number }>();

  constructor(
    private readonly files: FileProvider,
    private readonly checkAccess: (path: string) => void,
  ) {}

  handles({ path }: Source): boolean {
    return numberingAt(path) !== undefined;
  }

  async versionOf({ path }: Source): Promise<string> {
    const began = performance.now();
    const known = this.versions.get(path);
    if (known && began < known.until) return known.version;
    const files = await filesNamed(path);
    const stamps = await Promise.all(files.map(stampOf));
    const version = files.length > 0 ? createHash('sha1').update([files, stamps].join()).digest('hex') : 'absent';
    const took = performance.now() - began;
    this.versions.set(path, { version, until: began + REST_FACTOR * Math.min(took, MOST_MS_PER_FILE * files.length) });
    return version;
  }

  watch(source: Source, onChange: () => void): () => void {
    let last = this.versionOf(source);
    const look = async (): Promise<void> => {
      const before = last;
      last = before.then(() => this.versionOf(source));
      if ((await last) !== (await before)) onChange();
    };
    const timer = setInterval(() => void look(), POLL_MS).unref();
    return () => clearInterval(timer);
  }

  async describe(source: Source): Promise<ImageInfo> {
    const member = await this.memberOf(source);
    return this.asFrame(source, member, await this.files.describe(member.source));
  }

  async read(compute: Compute, source: Source): Promise<Image> {
    return (await this.readLayers(compute, [source]))[0] as Image;
  }

  async readLayers(compute: Compute, sources: readonly Source[]): Promise<Image[]> {
    const member = await this.memberOf(sources[0] as Source);
    const parts = sources.map(({ layer }) => ({ ...member.source, layer }));
    const images = await this.files.readLayers(compute, parts);
    return Promise.all(images.map((image, index) => this.asFrame(sources[index] as Source, member, image)));
  }

  async digestsOfUnread(source: Source): Promise<UnreadDigest[]> {
    return this.files.digestsOfUnread((await this.memberOf(source)).source);
  }

  async digestOfBytes(source: Source, position: number, bytes: number): Promise<string> {
    return this.files.digestOfBytes((await this.memberOf(source)).source, position, bytes);
  }

  async guessLayouts(source: Source, format: string | undefined): Promise<LayoutGuesses> {
    return this.files.guessLayouts((await this.memberOf(source)).source, format);
  }

  async locateSample(source: Source, channel: string, at: Point): Promise<StoredSample | undefined> {
    return this.files.locateSample((await this.memberOf(source)).source, channel, at);
  }

  async close(): Promise<void> {
    this.listings.clear();
    this.versions.clear();
  }

  private async listingOf(path: string, numbering: Numbering): Promise<Listing> {
    const stamp = await stampOf(numbering.folder || '.');
    const known = this.listings.get(path);
    if (known?.stamp === stamp) return known;
    const numbers = await numbersOnDisk(numbering).catch((error) => Promise.reject(fileError(error, path, 'read')));
    if (numbers.length === 0) {
      const text = `${path} cannot be read: there is no file named like ${pathAt(numbering, 1)}.`;
      throw new UserError('missing-file', text, { path });
    }
    const listing = { stamp, numbers, notes: notesOn(path, numbers), first: new Map() };
    this.listings.set(path, listing);
    return listing;
  }

  private async memberOf({ path, frame = 0, raw, layer, axes }: Source): Promise<Member> {
    const numbering = numberingOf(path) as Numbering;
    const listing = await this.listingOf(path, numbering);
    checkFrame(path, frame, listing.numbers.length);
    const number = listing.numbers[frame] as number;
    const source = { path: pathAt(numbering, number), raw, layer, axes };
    this.checkAccess(source.path);
    return { source, number, listing };
  }

  private async sizeNotes(source: Source, { listing, source: own }: Member, info: ImageInfo): Promise<Note[]> {
    const key = JSON.stringify([source.raw, source.layer, source.axes]);
    if (!source.frame) listing.first.set(key, Promise.resolve({ ...info, planes: [] }));
    if (!listing.first.has(key))
      listing.first.set(
        key,
        this.describe({ ...source, frame: 0 }).catch(() => undefined),
      );
    const first = await listing.first.get(key);
    if (!first || sameSize(first, info)) return [];
    const text = `${own.path} is ${formatSize(info)}, but the first of ${source.path} is ${formatSize(first)}.`;
    return [note('reading', text, { path: source.path })];
  }

  private async asFrame<Info extends ImageInfo>(source: Source, member: Member, info: Info): Promise<Info> {
    const { path, frame = 0 } = source;
    const { extent: _, ...own } = info.file as FileInfo;
    if (own.frames > 1) {
      const text = `${own.path} has ${own.frames} frames, so it cannot be one frame of ${path}.`;
      throw new UserError('unsupported-file', text, { path });
    }
    const frames = member.listing.numbers.length;
    const file: FileInfo = {
      ...{ ...own, path, frame, frames, member: { path: own.path, number: member.number } },
      ...(own.layers && { layers: own.layers.map((layer) => ({ ...layer, frames })) }),
      tags: { file: own.path.replace(/^.*[\\/]/s, ''), ...own.tags },
    };
    const notes = [...info.notes, ...member.listing.notes, ...(await this.sizeNotes(source, member, info))];
    return { ...info, file, notes };
  }
}
