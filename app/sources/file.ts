// A file on disk.
import { extname } from 'node:path';
import { guessLayouts, locateSample, provesWhole, readImage } from '../formats/index.ts';
import { withFile } from '../formats/input.ts';
import type { Point } from '../model/geometry.ts';
import type { ImageInfo } from '../model/image.ts';
import type { StoredSample } from '../model/queries.ts';
import type { LayoutGuesses } from '../model/raw/guess.ts';
import type { Source } from '../model/source.ts';
import type { Image } from '../runtime/addon.ts';
import { type Compute, withCompute } from '../runtime/compute.ts';
import { infoOf } from '../runtime/planes.ts';
import { stampOf } from '../system/files.ts';
import { Poller } from './polling.ts';
import type { Provider, UnreadDigest } from './provider.ts';

const MAX_BYTES_TO_MATCH = 32 * 2 ** 20;

export class FileProvider implements Provider {
  private readonly poller = new Poller();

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
    return withCompute('cpu', async (compute) => infoOf(await this.read(compute, source)));
  }

  read(compute: Compute, source: Source): Promise<Image> {
    return readImage(compute, source);
  }

  async digestsOfUnread(source: Source): Promise<UnreadDigest[]> {
    const bytes = (await this.describe(source)).file?.unreadBytes;
    if (!bytes) return [];
    const size = await withFile(source.path, async (file) => file.size);
    const digest = await this.digestOfBytes(source, size - bytes, bytes);
    return [{ what: 'data after its last whole frame', bytes, digest }];
  }

  async close(): Promise<void> {}

  async digestOfBytes({ path }: Source, position: number, bytes: number): Promise<string> {
    const hash = (await import('node:crypto')).createHash('sha256');
    return hash.update(await withFile(path, (file) => file.bytes(position, bytes))).digest('hex');
  }

  guessLayouts({ path }: Source, format: string | undefined): Promise<LayoutGuesses> {
    return guessLayouts(path, format);
  }

  locateSample(source: Source, channel: string, at: Point): Promise<StoredSample | undefined> {
    return locateSample(source, channel, at);
  }

  provesWhole({ path }: Source): Promise<boolean> {
    return provesWhole(path);
  }

  async haveSameBytes(first: Source, second: Source): Promise<boolean> {
    if (first.raw !== second.raw || first.frame !== second.frame || extname(first.path) !== extname(second.path))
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
