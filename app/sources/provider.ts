// What a kind of source must offer. Only providers know what a source is, and only they read from the disk.
import type { Run, RunRequest } from '../formats/runs.ts';
import type { Point } from '../model/geometry.ts';
import type { ClipFrames, ImageInfo, UnreadData } from '../model/image.ts';
import type { StoredSample } from '../model/queries.ts';
import type { LayoutGuesses } from '../model/raw/guess.ts';
import type { Source } from '../model/source.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';

export type UnreadDigest = UnreadData & { digest: string };

/** The optional methods are for sources that are stored bytes. */
export interface Provider {
  handles(source: Source): boolean;
  /** Differs whenever the content may. */
  versionOf(source: Source): Promise<string>;
  /** Calls `onChange` whenever the version changes, until the function that it returns is called. */
  watch(source: Source, onChange: () => void): () => void;
  /** From the header, without decoding. It lacks only what the samples alone can tell. */
  describe(source: Source): Promise<ImageInfo>;
  /** One frame. Its memory belongs to `compute`. */
  read(compute: Compute, source: Source): Promise<Image>;
  /** One for each entry of the description's `file.unread`. */
  digestsOfUnread(source: Source): Promise<UnreadDigest[]>;
  /** Closes whatever is kept open. The provider can still be used. */
  close(): Promise<void>;

  /** Layers of one group, at one frame of one file. */
  readLayers?(compute: Compute, sources: readonly Source[]): Promise<Image[]>;
  listFrames?(source: Source): Promise<ClipFrames | undefined>;
  /** Frames from the source's on, where reading them together costs less than one by one. */
  readRun?(compute: Compute, source: Source, request: RunRequest): Promise<Run | undefined>;
  digestOfBytes?(source: Source, position: number, bytes: number): Promise<string>;
  guessLayouts?(source: Source, format: string | undefined): Promise<LayoutGuesses>;
  locateSample?(source: Source, channel: string, at: Point): Promise<StoredSample | undefined>;
  provesWhole?(source: Source): Promise<boolean>;
  haveSameBytes?(first: Source, second: Source): Promise<boolean>;
}
