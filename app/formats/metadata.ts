// EXIF and ICC data, as several containers embed it. Faults in either never keep a picture from opening.
import type { FileInfo } from '../model/image.ts';
import { codecs, type Embedded } from './codecs.ts';
import { printable } from './faults.ts';

const ORIENTATION_TAG = 0x0112;
const ICC_TAG_TABLE = 128;

function unlessCutShort<T>(read: () => T | undefined): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export const validOrientation = (value = 1): number => (value >= 1 && value <= 8 ? value : 1);

function orientationIn(exif: Buffer): number | undefined {
  const start = exif.toString('latin1', 0, 4) === 'Exif' ? 6 : 0;
  const view = new DataView(exif.buffer, exif.byteOffset + start, exif.length - start);
  const little = view.getUint16(0) === 0x4949;
  const directory = view.getUint32(4, little);
  for (let index = 0; index < view.getUint16(directory, little); index++) {
    const entry = directory + 2 + 12 * index;
    if (view.getUint16(entry, little) === ORIENTATION_TAG) return view.getUint16(entry + 8, little);
  }
  return undefined;
}

function descriptionIn(profile: Buffer): string | undefined {
  for (let index = 0; index < profile.readUInt32BE(ICC_TAG_TABLE); index++) {
    const entry = ICC_TAG_TABLE + 4 + 12 * index;
    const tag = profile.subarray(profile.readUInt32BE(entry + 4));
    if (profile.toString('latin1', entry, entry + 4) !== 'desc') continue;
    if (tag.toString('latin1', 0, 4) !== 'mluc') return tag.toString('latin1', 12, 12 + tag.readUInt32BE(8));
    const start = tag.readUInt32BE(24);
    return new TextDecoder('utf-16be').decode(tag.subarray(start, start + tag.readUInt32BE(20)));
  }
  return undefined;
}

/** The checksum tells apart profiles of one name. It leaves out the header, which holds a date. */
function describeProfile(profile: Buffer): string {
  const name = printable(unlessCutShort(() => descriptionIn(profile)) ?? '', 80) || 'unnamed';
  return `${name} (${codecs.crc32(profile.subarray(ICC_TAG_TABLE)).toString(16).padStart(8, '0')})`;
}

export function embeddedTags({ icc, exif }: Embedded): Pick<FileInfo, 'orientation' | 'colourTags'> {
  return {
    orientation: validOrientation(exif && unlessCutShort(() => orientationIn(exif))),
    colourTags: icc ? { 'ICC profile': describeProfile(icc) } : {},
  };
}
