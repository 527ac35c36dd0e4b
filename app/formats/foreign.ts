// Files that are surely not raw samples, though we cannot read them. They are named, so that nobody guesses at a layout.

import { oneOf, type Signature } from './containers.ts';
import { PICKLES } from './tensor/pickles.ts';

const CAMERA_RAW = "a camera's own raw file, which opens once it is converted to DNG";
/** These start as TIFF does, and would open as their thumbnail. */
const CAMERA_EXTENSIONS = '3fr arw cr2 dcr erf fff iiq kdc mef mos nef nrw pef sr2 srf srw'.split(' ');

/** Raw samples can start as an icon does, but its first picture also begins just after its list of them. */
function startsIcon(head: string): boolean {
  const bytes = Buffer.from(head.slice(0, 22), 'latin1');
  const count = bytes.length === 22 && head.startsWith('\0\0\x01\0') ? bytes.readUInt16LE(4) : 0;
  return count > 0 && bytes.readUInt32LE(18) === 6 + 16 * count;
}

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
  'an SGI image': (head) =>
    ['\0\x01', '\x01\x01', '\0\x02', '\x01\x02'].some((kind) =>
      oneOf(`\x01\xda${kind}\0\x02`, `\x01\xda${kind}\0\x03`)(head),
    ),
  'a Sun raster': oneOf('\x59\xa6\x6a\x95'),
  'a PCX image': oneOf('\x0a\x05\x01\x08\0\0\0\0', '\x0a\x05\x01\x01\0\0\0\0'),
  'a Windows icon': startsIcon,
  'a FITS file': oneOf('SIMPLE  = '),
  'a DICOM file': (head) => head.startsWith('DICM', 128),
  'an HDF5 file': oneOf('\x89HDF\r\n'),
  'the header of an ENVI image': (head) => /^ENVI\r?\n/.test(head),
  'an FLV video': oneOf('FLV\x01'),
  'an MXF video': oneOf('\x06\x0e\x2b\x34\x02\x05\x01\x01'),
  'a Windows Media video': oneOf('\x30\x26\xb2\x75\x8e\x66\xcf\x11'),
  'a NUT video': oneOf('nut/multimedia container'),
  'an Ogg stream': oneOf('OggS\0\x02'),
  'an MPEG program stream': (head) => head.startsWith('\0\0\x01\xba') && head.slice(12, 24).includes('\0\0\x01\xbb'),
  ...PICKLES,
  'compressed with gzip': oneOf('\x1f\x8b\x08\0', '\x1f\x8b\x08\x08'),
  'compressed with zstd': oneOf('\x28\xb5\x2f\xfd'),
  'compressed with xz': oneOf('\xfd7zXZ\0'),
  'compressed with bzip2': (head) => /^BZh\d1AY&SY/.test(head),
  'a 7-Zip archive': oneOf('7z\xbc\xaf\x27\x1c'),
  'a tar archive': (head) => head.startsWith('ustar', 257),
  'a PDF': oneOf('%PDF-'),
  'a Git LFS pointer, whose file was not fetched': oneOf('version https://git-lfs'),
  'an HTML, XML or SVG page': (head) => /^\s*<(!doctype|html|\?xml|svg)/i.test(head),
};

export const foreignKindOf = (head: string): string | undefined =>
  Object.keys(FOREIGN).find((kind) => FOREIGN[kind]?.(head));

/** For a file that starts as TIFF. */
export const foreignTiffKind = (extension: string): string | undefined =>
  CAMERA_EXTENSIONS.includes(extension) ? CAMERA_RAW : undefined;
