// biome-ignore-all lint/suspicious/noControlCharactersInRegex: signatures are bytes
// The formats with a header. Adding one takes an entry here, its extensions, and a file in read/. Writers are listed in writing.ts.

import { extname } from 'node:path';
import { CONTAINER_EXTENSIONS } from '../model/extensions.ts';
import * as png from './read/png.ts';
import type { Reader } from './reader.ts';
import { startsH264, startsHevc, startsMp4, startsObu, tsStride } from './video/signatures.ts';

/** Whether a file that starts so, read as Latin-1, is of a format. */
export type Signature = (head: string) => boolean;

export interface Container {
  id: keyof typeof CONTAINER_EXTENSIONS;
  label: string;
  starts: Signature;
  /** A weaker sign, which is enough where the file's extension agrees. */
  startsIfNamed?: Signature;
  /** Its end is marked, so zeros or blanks after that are padding and cannot be samples. */
  mayBePadded?: boolean;
  reader(): Promise<Reader>;
}

export const oneOf =
  (...signatures: string[]): Signature =>
  (head) =>
    signatures.some((signature) => head.startsWith(signature));

const video = (id: Container['id'], label: string, demuxer: string, starts: Signature): Container => ({
  id,
  label,
  starts,
  reader: async () => (await import('./read/video.ts')).readerFor(demuxer),
});

export const PNG_SIGNATURE = '\x89PNG\r\n\x1a\n';
export const NPY_SIGNATURE = '\x93NUMPY';

const isTiff = oneOf('II*\0', 'MM\0*', 'II+\0', 'MM\0+');

/** Whether the directory that follows the header has the tag for DNG's version. */
const isDng: Signature = (head) =>
  /^(II\*\0\x08\0\0\0..(.{12})*?\x12\xc6\x01\0\x04\0\0\0\x01|MM\0\*\0\0\0\x08..(.{12})*?\xc6\x12\0\x01\0\0\0\x04\x01)/s.test(
    head,
  );

/** The file's own brand, or one that it lists as compatible. */
const hasBrand =
  (brands: RegExp): Signature =>
  (head) =>
    /^\0\0\0.ftyp/s.test(head) && brands.test(head.slice(8, head.charCodeAt(3)));

export const CONTAINERS: readonly Container[] = [
  {
    id: 'png',
    label: 'PNG',
    mayBePadded: true,
    starts: oneOf(PNG_SIGNATURE),
    reader: async () => png,
  },
  {
    id: 'jpeg',
    label: 'JPEG',
    mayBePadded: true,
    starts: (head) => /^\xff\xd8\xff[\xc0-\xff]/.test(head),
    reader: () => import('./read/jpeg.ts'),
  },
  {
    id: 'dng',
    label: 'DNG',
    starts: isDng,
    startsIfNamed: isTiff,
    reader: () => import('./read/dng.ts'),
  },
  {
    id: 'tiff',
    label: 'TIFF',
    starts: isTiff,
    reader: () => import('./read/tiff.ts'),
  },
  {
    id: 'exr',
    label: 'OpenEXR',
    mayBePadded: true,
    starts: oneOf('v/1\x01'),
    reader: () => import('./read/exr.ts'),
  },
  {
    id: 'webp',
    label: 'WebP',
    mayBePadded: true,
    starts: (head) => /^RIFF.{4}WEBP/s.test(head),
    reader: () => import('./read/webp.ts'),
  },
  {
    id: 'bmp',
    label: 'BMP',
    starts: (head) => head.startsWith('BM') && head.startsWith('\0\0\0', 15),
    reader: () => import('./read/bmp.ts'),
  },
  {
    id: 'pnm',
    label: 'PNM',
    starts: (head) => /^(\xef\xbb\xbf)?P[1-6]\s*(#|\s-?\d+[\s#])/.test(head),
    reader: () => import('./read/pnm.ts'),
  },
  {
    id: 'pfm',
    label: 'PFM',
    starts: (head) => /^P[Ff]\s*(#|\s-?\d+[\s#])/.test(head),
    reader: () => import('./read/pfm.ts'),
  },
  {
    id: 'flo',
    label: '.flo',
    starts: oneOf('PIEH'),
    reader: () => import('./read/flo.ts'),
  },
  {
    id: 'npy',
    label: '.npy',
    starts: oneOf(NPY_SIGNATURE),
    reader: () => import('./read/npy.ts'),
  },
  {
    id: 'npz',
    label: '.npz',
    starts: oneOf('PK\x03\x04', 'PK\x05\x06'),
    reader: () => import('./read/npz.ts'),
  },
  {
    id: 'safetensors',
    label: 'safetensors',
    starts: (head) => /^.{4}\0{4}\{\s*["}]/s.test(head),
    reader: () => import('./read/safetensors.ts'),
  },
  {
    id: 'y4m',
    label: 'Y4M',
    starts: oneOf('YUV4MPEG2'),
    reader: () => import('./read/y4m.ts'),
  },
  {
    id: 'avif',
    label: 'AVIF',
    mayBePadded: true,
    starts: hasBrand(/avi[fs]/),
    reader: () => import('./read/heif.ts'),
  },
  {
    id: 'heif',
    label: 'HEIF',
    mayBePadded: true,
    starts: hasBrand(/hei[cxms]|hev[cx]|m[is]f1/),
    reader: () => import('./read/heif.ts'),
  },
  {
    id: 'jxl',
    label: 'JPEG XL',
    mayBePadded: true,
    starts: oneOf('\0\0\0\fJXL '),
    // Two bytes alone would too often be the first samples of a raw file.
    startsIfNamed: oneOf('\xff\x0a'),
    reader: () => import('./read/jxl.ts'),
  },
  {
    id: 'gif',
    label: 'GIF',
    mayBePadded: true,
    starts: oneOf('GIF87a', 'GIF89a'),
    reader: () => import('./read/gif.ts'),
  },
  {
    id: 'qoi',
    label: 'QOI',
    mayBePadded: true,
    starts: oneOf('qoif'),
    reader: () => import('./read/qoi.ts'),
  },
  {
    id: 'dds',
    label: 'DDS',
    starts: oneOf('DDS |\0\0\0'),
    reader: () => import('./read/dds.ts'),
  },
  {
    id: 'ktx2',
    label: 'KTX2',
    starts: oneOf('\xabKTX 20\xbb\r\n\x1a\n'),
    reader: () => import('./read/ktx2.ts'),
  },
  {
    id: 'hdr',
    label: 'Radiance HDR',
    starts: oneOf('#?RADIANCE', '#?RGBE'),
    reader: () => import('./read/radiance.ts'),
  },
  {
    id: 'dpx',
    label: 'DPX',
    starts: oneOf('SDPX', 'XPDS'),
    reader: () => import('./read/dpx.ts'),
  },
  {
    id: 'pam',
    label: 'PAM',
    starts: (head) => /^P7\s*\n\s*[#A-Z]/.test(head),
    reader: () => import('./read/pam.ts'),
  },
  {
    id: 'tga',
    label: 'TGA',
    // It has no signature, but only a few kinds of pixel.
    startsIfNamed: (head) => /^.(\x01[\x01\x09]|[\0\x01][\x02\x03\x0a\x0b]).{13}[\x08\x0f\x10\x18\x20]/s.test(head),
    starts: () => false,
    reader: () => import('./read/tga.ts'),
  },
  // After AVIF and HEIF, which start as MP4 does.
  video('mp4', 'MP4', 'mov', startsMp4),
  video('matroska', 'Matroska', 'matroska', oneOf('\x1aE\xdf\xa3')),
  video('avi', 'AVI', 'avi', (head) => /^RIFF.{4}AVI /s.test(head)),
  video('ts', 'MPEG-TS', 'mpegts', (head) => tsStride(head) !== undefined),
  video('ivf', 'IVF', 'ivf', oneOf('DKIF\0\0')),
  video('h264', 'H.264', 'h264', startsH264),
  video('hevc', 'HEVC', 'hevc', startsHevc),
  video('obu', 'AV1', 'obu', startsObu),
];

export const extensionOf = (path: string): string => extname(path).slice(1).toLowerCase();

export const containerNamed = (path: string): Container | undefined =>
  CONTAINERS.find(({ id }) => CONTAINER_EXTENSIONS[id].some((extension) => extension === extensionOf(path)));

/** The format that the name gives comes first, as a DNG is a TIFF too. */
export const containerOf = (head: string, named: Container | undefined): Container | undefined =>
  named?.startsIfNamed?.(head) ? named : CONTAINERS.find(({ starts }) => starts(head));
