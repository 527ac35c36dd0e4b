// Files that are surely not raw samples, though we cannot read them. They are named, so that nobody guesses at a layout.

import { oneOf, type Signature } from './containers.ts';
import { PICKLES } from './tensor/pickles.ts';

const CAMERA_RAW = "a camera's own raw file, which opens once it is converted to DNG";
/** These start as TIFF does, and would open as their thumbnail. */
const CAMERA_EXTENSIONS = '3fr arw cr2 dcr erf fff iiq kdc mef mos nef nrw pef sr2 srf srw'.split(' ');

const FOREIGN: Record<string, Signature> = {
  [CAMERA_RAW]: (head) =>
    oneOf('IIRO\x08\0', 'IIRS\x08\0', 'MMOR\0\0', 'IIU\0\x18\0', 'FUJIFILMCCD', 'FOVb')(head) ||
    head.startsWith('ftypcrx ', 4),
  'a JPEG 2000 file': oneOf('\0\0\0\fjP  ', '\xff\x4f\xff\x51'),
  'a JPEG XR file': oneOf('II\xbc\x01'),
  'a Photoshop document': oneOf('8BPS\0'),
  'a GIMP document': oneOf('gimp xcf '),
  'a texture in the first version of KTX': oneOf('\xabKTX 11\xbb'),
  'an ASTC texture': oneOf('\x13\xab\xa1\x5c'),
  'a Basis Universal texture': oneOf('sB\x13\0\x4d\0'),
  'a PowerVR texture': oneOf('PVR\x03'),
  'a Cineon file': oneOf('\x80\x2a\x5f\xd7', '\xd7\x5f\x2a\x80'),
  'a FITS file': oneOf('SIMPLE  = '),
  'a DICOM file': (head) => head.startsWith('DICM', 128),
  'an HDF5 file': oneOf('\x89HDF\r\n'),
  'the header of an ENVI image': (head) => /^ENVI\r?\n/.test(head),
  ...PICKLES,
  'compressed with gzip': oneOf('\x1f\x8b\x08\0', '\x1f\x8b\x08\x08'),
  'compressed with zstd': oneOf('\x28\xb5\x2f\xfd'),
  'a PDF': oneOf('%PDF-'),
  'a Git LFS pointer, whose file was not fetched': oneOf('version https://git-lfs'),
  'an HTML, XML or SVG page': (head) => /^\s*<(!doctype|html|\?xml|svg)/i.test(head),
};

export const foreignKindOf = (head: string): string | undefined =>
  Object.keys(FOREIGN).find((kind) => FOREIGN[kind]?.(head));

/** For a file that starts as TIFF. */
export const foreignTiffKind = (extension: string): string | undefined =>
  CAMERA_EXTENSIONS.includes(extension) ? CAMERA_RAW : undefined;
