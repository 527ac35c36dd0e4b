// The codecs of the native addon, typed. native/codecs says what each does.

import type { Size } from '../model/geometry.ts';
import type { Field } from '../model/raw/fields.ts';
import { addon, type Channel, type Memory, type Plane, type Table } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { schedule } from '../runtime/scheduler.ts';

export interface Rows {
  memory: Memory;
  pitch: number;
}

export interface Decoded {
  parts: Rows[];
}

export interface Embedded {
  icc?: Buffer | undefined;
  exif?: Buffer | undefined;
}

interface Opened {
  descriptor: number;
}
export type FilePart = Opened & { start: number; end: number };
type Transfer = (job: Opened & { memory: Memory; bytes: number; position: number }) => Promise<void>;

export interface PngHeader extends Size {
  channels: number;
  depth: number;
  interlaced: boolean;
}
export type PngChunks = Partial<
  Record<'PLTE' | 'tRNS' | 'gAMA' | 'cHRM' | 'sRGB' | 'cICP' | 'iCCP' | 'eXIf' | 'sBIT' | 'acTL', Buffer>
>;

/** In surveys, a flag is 0 or 1, and a list of spans has the start and the end of each in turn. */
export interface PngSurvey extends PngChunks {
  /** Each run of pixel chunks. `control` is the fcTL chunk before it, or empty. */
  items: { start: number; end: number; control: Buffer }[];
  fileEnd: number;
  hasEndChunk: number;
  embedded: number[];
}

export interface JpegSurvey extends Size, Embedded {
  /** Each component. */
  items: { across: number; down: number; pitch: number }[];
  model: 'grey' | 'rgb' | 'ycbcr' | 'cmyk' | 'ycck' | 'unknown';
  progressive: number;
  manyScans: number;
  end: number;
  /** Where the multi-picture index starts. */
  index?: number;
  embedded: number[];
}

export interface TiffDirectory extends Size {
  directory: number;
  /** Whether it is a SubIFD. */
  nested: number;
  /** The spans of its samples, if it is marked as a smaller copy of another. */
  reduced?: number[];
  layers?: number[];
}

export interface TiffSurvey {
  items: TiffDirectory[];
  samplesStart: number;
  end: number;
  /** Whether a directory that the file points to cannot be read. */
  broken: number;
}

export interface TiffPage extends Size, Embedded {
  bits: number;
  samples: number;
  sampleFormat: number;
  photometric: number;
  planar: number;
  /** The kind of the first extra sample, or -1. */
  extra: number;
  orientation: number;
  compression: string;
  /** All reds, then greens, then blues, as 16-bit words. */
  palette?: Buffer;
  pitch: number;
  tileBytes: number;
  primaries?: number[];
  whitePoint?: number[];
  /** The rest is of Y'CbCr. */
  across: number;
  down: number;
  positioning: number;
  coefficients?: number[];
  levels?: number[];
}

export interface ExrPart {
  /** Left, top, right and bottom, all inside. */
  dataWindow: number[];
  displayWindow: number[];
  compression: number;
  /** Each channel's, with a zero after it. The next three have a number for each channel. */
  names: Buffer;
  types: number[];
  across: number[];
  down: number[];
  chromaticities?: number[];
  /** For the full picture and each mip or rip level: how often it is halved across and down, its width and its height. */
  levels: number[];
  /** In a file of several parts. */
  name?: string;
  deep?: number[];
}

export interface PackingJob {
  memory: Memory;
  planes: { offset: number; pitch: number; fields: (Field & { samples: Channel })[] }[];
}
export interface Findings {
  paddingSet: boolean;
  inexact: boolean;
}

type RunsJob = FilePart & Size & { pixelBytes: number };
type RunCodecs = Record<
  `survey${'Tga' | 'Radiance' | 'Qoi'}`,
  (job: RunsJob) => Promise<{ end: number; usesFourthByte?: number }>
> &
  Record<`decode${'Tga' | 'Radiance' | 'Qoi' | 'Gif'}`, (job: RunsJob) => Promise<Decoded>>;

export interface JxlChannel {
  bits: number;
  isFloat: number;
}

export interface JxlSurvey extends Size, JxlChannel, Embedded {
  /** Each extra channel. */
  items: (JxlChannel & { kind: number; name: string })[];
  colours: number;
  isXyb: number;
  premultiplied: number;
  orientation: number;
  frames: number;
  end: number;
  /** Whether the encoder was given an ICC profile. The rest is of the decoded samples. */
  hadProfile: number;
  transfer?: number;
  gamma?: number;
  primaries?: readonly number[];
}

interface Codecs extends RunCodecs {
  makePipe(): { reading: number; writing: number };
  closePipe(end: { descriptor: number }): void;
  /** Adds to the `filled` bytes of `memory` whatever comes without a long wait. */
  readPipe(
    job: Opened & { memory: Memory; bytes: number; filled: number },
  ): Promise<{ filled: number; ended: boolean }>;
  decompress(job: FilePart & { method: 'zstd' | 'zlib'; bytes: number }): Promise<Decoded>;
  decodeBlocks(job: { format: string; memory: Memory; offset: number; target: Plane }): Promise<void>;
  surveyJxl(file: FilePart): Promise<JxlSurvey>;
  decodeJxl(job: FilePart & { frame: number; channels: number; type: string; extra: number }): Promise<Decoded>;
  decodeLosslessJpeg(
    job: FilePart & { spans: number[]; tileSamples: number; tileRows: number; target: Plane },
  ): Promise<void>;
  linearise(job: { source: Plane; table: Table; entries: number; target: Plane }): Promise<void>;
  readBytes: Transfer;
  writePieces(job: Opened & { position: number; pieces: readonly { memory: Memory; bytes: number }[] }): Promise<void>;
  /** Undefined where the file cannot be mapped. What it loses later reads as zeros, and `isIntact` tells of that. */
  mapBytes(part: FilePart): Promise<Memory | undefined>;
  isIntact(memory: Memory): boolean;
  /** Sets the disk to work on a part, without waiting for it. */
  startFlush(part: FilePart): Promise<void>;
  crc32(bytes: Buffer): number;
  unpack(job: PackingJob): Promise<Findings>;
  pack(job: PackingJob): Promise<Findings>;
  lookUp(job: { indices: Channel; palette: Table; entries: number; target: Plane }): Promise<boolean>;
  keyToAlpha(job: { source: Plane; key: number[]; target: Plane }): Promise<void>;
  blendOver(job: { source: Plane; target: Plane }): Promise<void>;
  usesFourthByte(pixels: FilePart): Promise<boolean>;
  surveyPng(file: FilePart): Promise<PngSurvey>;
  decodePng(run: FilePart & PngHeader): Promise<Decoded>;
  verifyPng(run: FilePart): Promise<void>;
  encodePng(plane: Plane): Promise<Decoded>;
  surveyJpeg(file: FilePart): Promise<JpegSurvey>;
  decodeJpeg(file: FilePart): Promise<Decoded>;
  surveyTiff(file: FilePart): Promise<TiffSurvey>;
  surveyTiffPage(job: FilePart & { directory: number }): Promise<TiffPage>;
  decodeTiff(job: FilePart & { directory: number }): Promise<Decoded>;
  decodeWebp(job: FilePart & Size & { channels: number }): Promise<Decoded>;
  surveyExr(file: FilePart): Promise<{ items: ExrPart[]; end: number }>;
  decodeExr(job: FilePart & { part: number; level: number; targets: (Channel | undefined)[] }): Promise<void>;
  decodeExrAsRgba(job: FilePart & { layer: string; target: Plane }): Promise<void>;
  readZipEntry(job: FilePart & { deflated: boolean; crc: number; memory: Memory; bytes: number }): Promise<void>;
}

export const codecs = addon as unknown as Codecs;

export type Placed = Pick<Plane, 'memory' | 'pitch' | 'offset'>;

/** Runs a codec, and makes `compute` the owner of what it allocated. */
export async function rowsFrom(compute: Compute, start: () => Promise<Decoded>): Promise<Placed[]> {
  const { parts } = await compute.call(start);
  return parts.map(({ memory, pitch }) => ({ memory: compute.own(memory), pitch, offset: 0 }));
}

/** Everyone who has a file open shares its survey, so nobody may cancel it. It is short, so it waits for nothing. */
export const surveyed = <T>(start: () => Promise<T>): Promise<T> => schedule({ priority: 'screen' }, start);
