// Middlebury's format for optical flow: a tag, the size, and then x and y of each pixel as floats.
import { rowBytes } from '../../model/image.ts';
import { checkSize } from '../../model/limits.ts';
import { meaningOf } from '../../model/meaning.ts';
import { interleaved, storedPlane } from '../../model/raw/fields.ts';
import { CUT_SHORT, damaged } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { uncompressed } from '../packing.ts';
import { type Contents, still } from '../reader.ts';

const CHANNELS = ['u', 'v'];
const HEADER_BYTES = 12;

export async function open(file: InputFile): Promise<Contents> {
  if (file.size < HEADER_BYTES) throw damaged(CUT_SHORT);
  const [width, height] = [file.head.readInt32LE(4), file.head.readInt32LE(8)];
  checkSize(file.path, width, height);
  const pitch = rowBytes({ width, channels: CHANNELS, type: 'f32' });
  const stored = storedPlane({ width, height }, interleaved(CHANNELS, 'f32'), pitch);
  const meaning = meaningOf('data', 'file', { kind: 'vectors' });
  return still(
    { ...uncompressed(file, HEADER_BYTES, pitch * height, [stored]), meaning },
    HEADER_BYTES + pitch * height,
  );
}
