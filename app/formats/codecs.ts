// The codecs of the native addon, typed. native/codecs says what each does.

import type { Size } from '../model/geometry.ts';
import type { Field, Word } from '../model/raw/fields.ts';
import { addon, type Channel, type Memory, type Plane, type Table } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';

export interface Rows {
  memory: Memory;
  pitch: number;
}

export interface Decoded<Facts, PartFacts = unknown> {
  parts: (Rows & PartFacts)[];
  facts: Facts;
}

export interface Embedded {
  icc?: Buffer | undefined;
  exif?: Buffer | undefined;
}

interface Opened {
  descriptor: number;
}
type Decoder<Facts, PartFacts = unknown> = (job: Opened & { frame: number }) => Promise<Decoded<Facts, PartFacts>>;
type Transfer = (job: Opened & { memory: Memory; bytes: number; position: number }) => Promise<void>;

export interface PngHeader extends Size {
  channels: number;
  depth: number;
  interlaced: boolean;
}
export type PngChunks = Partial<Record<string, Buffer>>;

export interface JpegFacts extends Size, Embedded {
  model: 'grey' | 'rgb' | 'ycbcr' | 'cmyk' | 'ycck' | 'unknown';
  progressive: number;
}

export interface TiffFacts extends Size, Embedded {
  pages: number;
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
}

export interface ExrFacts extends Size {
  dataWindow: string;
  displayWindow: string;
  compression: string;
  parts: number;
  chromaticities?: string;
}

export interface WebpFacts extends Size, Embedded {
  channels: number;
  lossless: number;
}

export interface PackingJob {
  memory: Memory;
  planes: { offset: number; pitch: number; fields: (Field & { samples: Channel })[] }[];
}
export interface Findings {
  paddingSet: boolean;
  inexact: boolean;
}

interface Codecs {
  readBytes: Transfer;
  writeBytes: Transfer;
  crc32(bytes: Buffer): number;
  unpack(job: PackingJob): Promise<Findings>;
  pack(job: PackingJob): Promise<Findings>;
  lookUp(job: { indices: Channel; palette: Table; entries: number; target: Plane }): Promise<boolean>;
  keyToAlpha(job: { source: Plane; key: number[]; target: Plane }): Promise<void>;
  decodePng(job: Opened & PngHeader): Promise<Decoded<PngChunks>>;
  verifyPng(job: Opened): Promise<void>;
  encodePng(plane: Plane): Promise<Decoded<unknown>>;
  decodeJpeg: Decoder<JpegFacts, { across: number; down: number }>;
  decodeTiff: Decoder<TiffFacts>;
  decodeWebp: Decoder<WebpFacts>;
  decodeExr: Decoder<ExrFacts, { name: string; word: Word; across: number; down: number }>;
}

export const codecs = addon as unknown as Codecs;

/** Makes `compute` the owner of what a codec allocated. */
export async function owned<Result extends Decoded<unknown>>(compute: Compute, work: Promise<Result>): Promise<Result> {
  const result = await work;
  for (const { memory } of result.parts) compute.own(memory);
  return result;
}
