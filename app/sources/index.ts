// The one way to a source's description, samples and version, and so the one place where access is checked.

import type { Run, RunRequest } from '../formats/runs.ts';
import type { Point } from '../model/geometry.ts';
import type { ClipFrames, FileInfo, ImageInfo } from '../model/image.ts';
import type { StoredSample } from '../model/queries.ts';
import type { LayoutGuesses } from '../model/raw/guess.ts';
import { filesOfSource, type Source } from '../model/source.ts';
import type { Image } from '../runtime/addon.ts';
import { type Compute, together } from '../runtime/compute.ts';
import { FileProvider } from './file.ts';
import { NumberedProvider } from './numbered.ts';
import type { Provider, UnreadDigest } from './provider.ts';
import { withGuessedKind, withNamedKind } from './recognise/index.ts';

export interface SourcesOptions {
  /** A pipe may keep its reader waiting for ever, so this is for paths that the user named, not those in a folder. */
  readsPipes?: boolean | undefined;
  /** A guess at the kind of data changes only an image's look, so those who show none can save the time. */
  guessesKinds?: boolean | undefined;
}

/** The sources that one client has open. `Provider` says what each method gives. */
export class Sources {
  /** The first that handles a source gets it, and the last handles all. */
  private readonly providers: readonly Provider[];
  private readonly guessesKinds: boolean;

  /** `checkAccess` throws for a file that the client may not read. */
  constructor(
    private readonly checkAccess: (path: string) => void = () => {},
    { readsPipes = false, guessesKinds = true }: SourcesOptions = {},
  ) {
    const files = new FileProvider(readsPipes);
    this.providers = [new NumberedProvider(files, checkAccess), files];
    this.guessesKinds = guessesKinds;
  }

  private async recognised(compute: Compute, source: Source, image: Image): Promise<Image> {
    return this.guessesKinds ? withGuessedKind(compute, source, image) : image;
  }

  private providerOf(source: Source): Provider {
    for (const path of filesOfSource(source)) this.checkAccess(path);
    return this.providers.find((provider) => provider.handles(source)) as Provider;
  }

  async versionOf(source: Source): Promise<string> {
    return this.providerOf(source).versionOf(source);
  }

  watch(source: Source, onChange: () => void): () => void {
    return this.providerOf(source).watch(source, onChange);
  }

  async describe(source: Source): Promise<ImageInfo> {
    return withNamedKind(source, await this.providerOf(source).describe(source));
  }

  async read(compute: Compute, source: Source): Promise<Image> {
    return this.recognised(compute, source, await this.providerOf(source).read(compute, source));
  }

  async readLayers(compute: Compute, sources: readonly Source[]): Promise<Image[]> {
    const [provider] = sources.map((source) => this.providerOf(source));
    const images = await provider?.readLayers?.(compute, sources);
    return together(
      sources.map((source, at) =>
        images?.[at] ? this.recognised(compute, source, images[at]) : this.read(compute, source),
      ),
    );
  }

  /** What is guessed of the first frame holds for them all. */
  async readRun(compute: Compute, source: Source, request: RunRequest): Promise<Run | undefined> {
    const run = await this.providerOf(source).readRun?.(compute, source, request);
    const [first] = run?.images ?? [];
    if (!run || !first) return undefined;
    const { meaning } = await withGuessedKind(compute, source, first);
    return meaning === first.meaning ? run : { ...run, images: run.images.map((image) => ({ ...image, meaning })) };
  }

  async digestsOfUnread(source: Source): Promise<UnreadDigest[]> {
    return this.providerOf(source).digestsOfUnread(source);
  }

  /** Of encoded video, without decoding it. */
  async listFrames(source: Source): Promise<ClipFrames | undefined> {
    return this.providerOf(source).listFrames?.(source);
  }

  /** Of a frame's stored words, if the samples leave out bits of them that are not zero. */
  async digestOfMasked(file: FileInfo | undefined): Promise<string | undefined> {
    const at = file?.maskedFrame;
    return at && this.providerOf(file).digestOfBytes?.(file, at.position, at.bytes);
  }

  /** The likeliest layouts of a raw file, from its name and its content. With `format`, only of that pixel format. */
  async guessLayouts(source: Source, format?: string): Promise<LayoutGuesses> {
    return this.providerOf(source).guessLayouts?.(source, format) ?? { bytes: 0, candidates: [] };
  }

  /** Where a sample, in its channel's own coordinates, lies in a source that gives a raw layout. */
  async locateSample(source: Source, channel: string, at: Point): Promise<StoredSample | undefined> {
    return this.providerOf(source).locateSample?.(source, channel, at);
  }

  /** Whether a source's own checksums show it to be undamaged. Most formats have none. */
  async provesWhole(source: Source): Promise<boolean> {
    return this.providerOf(source).provesWhole?.(source) ?? false;
  }

  /** Whether two sources are the same bytes, read in the same way. False also where finding out would take long. */
  async haveSameBytes(first: Source, second: Source): Promise<boolean> {
    const provider = this.providerOf(first);
    return provider === this.providerOf(second) && (provider.haveSameBytes?.(first, second) ?? false);
  }

  async close(): Promise<void> {
    await Promise.all(this.providers.map((provider) => provider.close()));
  }
}
