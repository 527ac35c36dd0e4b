// The formats with a header. Adding one takes an entry here, its extensions, and a file in read/. Writers are listed in writing.ts.

import { extname } from 'node:path';
import { CONTAINER_EXTENSIONS } from '../model/extensions.ts';
import * as png from './read/png.ts';
import type { Reader } from './reader.ts';
import { PICKLES } from './tensor/pickles.ts';

export interface Container {
  id: keyof typeof CONTAINER_EXTENSIONS;
  label: string;
  /** Whether a file that starts so, read as Latin-1, is of this format. */
  starts(head: string): boolean;
  /** Its end is marked, so zeros or blanks after that are padding and cannot be samples. */
  mayBePadded?: boolean;
  reader(): Promise<Reader>;
}

const oneOf =
  (...signatures: string[]): Container['starts'] =>
  (head) =>
    signatures.some((signature) => head.startsWith(signature));

export const PNG_SIGNATURE = '\x89PNG\r\n\x1a\n';
export const NPY_SIGNATURE = '\x93NUMPY';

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
    id: 'tiff',
    label: 'TIFF',
    starts: oneOf('II*\0', 'MM\0*', 'II+\0', 'MM\0+'),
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
];

/** Files that are surely not raw samples, though we cannot read them. */
const FOREIGN: Record<string, Container['starts']> = {
  'a GIF': oneOf('GIF87a', 'GIF89a'),
  'an AVIF, HEIF or MP4 file': (head) => head.startsWith('ftyp', 4),
  'a JPEG 2000 or JPEG XL file': oneOf('\0\0\0\fjP  ', '\0\0\0\fJXL '),
  ...PICKLES,
  'compressed with gzip': oneOf('\x1f\x8b\x08\0', '\x1f\x8b\x08\x08'),
  'a PDF': oneOf('%PDF-'),
  'a Git LFS pointer, whose file was not fetched': oneOf('version https://git-lfs'),
  'an HTML, XML or SVG page': (head) => /^\s*<(!doctype|html|\?xml|svg)/i.test(head),
};

export const extensionOf = (path: string): string => extname(path).slice(1).toLowerCase();

export const containerNamed = (path: string): Container | undefined =>
  CONTAINERS.find(({ id }) => CONTAINER_EXTENSIONS[id].some((extension) => extension === extensionOf(path)));

export const containerOf = (head: string): Container | undefined => CONTAINERS.find(({ starts }) => starts(head));
export const foreignKindOf = (head: string): string | undefined =>
  Object.keys(FOREIGN).find((kind) => FOREIGN[kind]?.(head));
