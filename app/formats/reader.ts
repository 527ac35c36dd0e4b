// What a reader answers. It must account for all of a file's picture data: as frames, as unread, or as lying past its end.

import type { ClipFrames, FileInfo, ImageInfo } from '../model/image.ts';
import type { LayerInfo } from '../model/layers.ts';
import type { Note } from '../model/notes.ts';
import type { StoredPlane } from '../model/raw/fields.ts';
import type { Source } from '../model/source.ts';
import type { Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import type { Urgency } from '../runtime/scheduler.ts';
import type { InputFile, Spans } from './input.ts';

export interface Unread {
  /** As in `UnreadData`. Data of one kind is compared between two files, so it names no size or place. */
  what: string;
  /** Of just that data, so that a difference elsewhere in the file does not show in it. */
  spans: Spans;
  /** In place of the usual note. */
  note?: Note;
}

/** The planes of a picture's description, and whatever only the samples could tell. */
export interface Samples extends Pick<FileInfo, 'maskedFrame'> {
  planes: Plane[];
  notes?: readonly Note[];
}

/** One frame, as its header describes it. */
export interface Picture extends Pick<ImageInfo, 'width' | 'height' | 'planes' | 'meaning' | 'window'> {
  notes?: readonly Note[];
  facts?: Partial<
    Pick<
      FileInfo,
      'raw' | 'orientation' | 'colourTags' | 'tags' | 'dtype' | 'shape' | 'axes' | 'extent' | 'clip' | 'palette'
    >
  >;
  /** What decoding takes at the most, beside the planes. */
  workingBytes: number;
  /** Where the samples lie, if they are not compressed. With an `extent`, many frames can then be read at once. */
  uncompressed?: { file: InputFile; position: number; bytes: number; layout: readonly StoredPlane[] };
  decode(compute: Compute): Promise<Samples>;
}

/** One of the pictures or sequences that a file holds side by side. Its name is unique in the file. */
export interface Layer extends LayerInfo {
  picture(frame: number, urgency?: Urgency): Picture | Promise<Picture>;
}

/** An open file. It is kept across frames, so it is the place for an index or a decoder's state. */
export interface Contents {
  frames: number;
  picture(frame: number, urgency?: Urgency): Picture | Promise<Picture>;
  /** From the header, the main one first. Together they hold all that `picture` gives. See layers.ts. */
  layers?: readonly Layer[];
  /** A frame with the channels of all its layers. */
  allChannels?(frame: number): Picture;
  /** Decodes the pictures of layers of one group in a single pass. */
  decodeTogether?(compute: Compute, pictures: readonly Picture[]): Promise<Samples[]>;
  /** Picture data before `end` that no frame gives. Thumbnails and previews are not picture data. */
  unread: readonly Unread[];
  /** Where the format's data end. What follows becomes further frames if it is of the same format, and else unread. */
  end: number;
  /** Where the header places the pictures that follow `end`. */
  following?: readonly { start: number; isThumbnail: boolean }[];
  /** Whether checksums show the file to be whole. It throws if they show it to be damaged. */
  verify?(): Promise<boolean>;
  listFrames?(layer: string | undefined): ClipFrames;
  /** How long it is worth keeping open while nobody reads it, if longer than usual. */
  idleSeconds?: number;
  close?(): void | Promise<void>;
}

/** What a source says of how to read a container. */
export type Reading = Pick<Source, 'axes'>;

export interface Reader {
  /** Reads headers, and refuses a file that is too small for what they claim. It allocates no plane. */
  open(file: InputFile, reading?: Reading): Promise<Contents>;
}

/** For a format that holds one picture and nothing else. */
export const still = (picture: Picture, end: number): Contents => ({
  frames: 1,
  picture: () => picture,
  unread: [],
  end,
});
