// A file on disk.

import { extname } from 'node:path';
import { containerNamed } from '../formats/containers.ts';
import { bytesIn, withFile } from '../formats/input.ts';
import type { Run, RunRequest } from '../formats/runs.ts';
import type { Point } from '../model/geometry.ts';
import type { ClipFrames, ImageInfo } from '../model/image.ts';
import type { StoredSample } from '../model/queries.ts';
import type { LayoutGuesses } from '../model/raw/guess.ts';
import { type Source, sourceKey } from '../model/source.ts';
import type { Image } from '../runtime/addon.ts';
import { type Compute, together } from '../runtime/compute.ts';
import { stampOf } from '../system/files.ts';
import { OpenFiles } from './open-files.ts';
import { Poller } from './polling.ts';
import type { Provider, UnreadDigest } from './provider.ts';

const MAX_BYTES_TO_MATCH = 32 * 2 ** 20;

export class FileProvider implements Provider {
  private readonly files: OpenFiles;
  private readonly poller = new Poller();

  constructor(readsPipes: boolean) {
    this.files = new OpenFiles(readsPipes);
  }

  handles(): boolean {
    return true;
  }

  versionOf({ path }: Source): Promise<string> {
    return stampOf(path);
  }

  watch({ path }: Source, onChange: () => void): () => void {
    return this.poller.watch(path, onChange);
  }

  describe(source: Source): Promise<ImageInfo> {
    return this.files.use(source, (file) => file.describe(source));
  }

  async read(compute: Compute, source: Source): Promise<Image> {
    return (await this.readLayers(compute, [source]))[0] as Image;
  }

  readLayers(compute: Compute, sources: readonly Source[]): Promise<Image[]> {
    return this.files.use(sources[0] as Source, (file) => file.read(compute, sources));
  }

  readRun(compute: Compute, source: Source, request: RunRequest): Promise<Run | undefined> {
    return this.files.use(source, (file) => file.readRun(compute, source, request));
  }

  digestsOfUnread(source: Source): Promise<UnreadDigest[]> {
    return this.files.use(source, ({ input, unread }) =>
      together(
        unread.map(async ({ what, spans }) => ({ what, bytes: bytesIn(spans), digest: await input.digestOf(spans) })),
      ),
    );
  }

  close(): Promise<void> {
    return this.files.close();
  }

  listFrames(source: Source): Promise<ClipFrames | undefined> {
    return this.files.use(source, async (file) => file.listFrames(source));
  }

  digestOfBytes({ path }: Source, position: number, bytes: number): Promise<string> {
    return withFile(path, (file) => file.digestOf([position, position + bytes]));
  }

  async guessLayouts({ path }: Source, format: string | undefined): Promise<LayoutGuesses> {
    return (await import('../formats/raw/find.ts')).guessLayouts(path, format);
  }

  async locateSample({ path, raw, frame = 0 }: Source, channel: string, at: Point): Promise<StoredSample | undefined> {
    if (raw === undefined) return undefined;
    return (await import('../formats/raw/read.ts')).locateRawSample({ path, raw, frame }, channel, at);
  }

  async provesWhole(source: Source): Promise<boolean> {
    // Opening a raw file may mean a search for its layout, and it has no checksums.
    if (!containerNamed(source.path)) return false;
    return this.files.use(source, (file) => file.provesWhole()).catch(() => false);
  }

  async haveSameBytes(first: Source, second: Source): Promise<boolean> {
    if (
      sourceKey({ ...second, path: first.path }) !== sourceKey(first) ||
      first.frame !== second.frame ||
      extname(first.path) !== extname(second.path)
    )
      return false;
    return withFile(first.path, (ours) =>
      withFile(second.path, async (theirs) => {
        if (ours.size !== theirs.size || ours.size > MAX_BYTES_TO_MATCH || !ours.head.equals(theirs.head)) return false;
        const [a, b] = await Promise.all([ours.bytes(0, ours.size), theirs.bytes(0, theirs.size)]);
        return a.equals(b);
      }),
    );
  }
}
