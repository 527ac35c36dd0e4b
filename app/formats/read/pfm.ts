import { rowBytes } from '../../model/image.ts';
import { bottomUp, interleaved, storedPlane } from '../../model/raw/fields.ts';
import { usualChannels } from '../../runtime/arrays.ts';
import { damaged } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { meaningFor } from '../metadata.ts';
import { uncompressed } from '../packing.ts';
import { type Contents, type Picture, still } from '../reader.ts';
import { parseNetpbmHeader } from './netpbm-header.ts';

export async function open(file: InputFile): Promise<Contents> {
  const { kind, width, height, scale, startFor } = await parseNetpbmHeader(file);
  if (scale === 0) throw damaged('its scale is 0, which gives no byte order');
  const channels = usualChannels(kind === 'F' ? 3 : 1);
  const pitch = rowBytes({ width, channels, type: 'f32' });
  const start = startFor(pitch * height);
  const stored = bottomUp(storedPlane({ width, height }, interleaved(channels, 'f32', scale > 0), pitch));
  const picture: Picture = {
    ...uncompressed(file, start, pitch * height, [stored]),
    meaning: meaningFor(channels, { transfer: 'linear' }),
    facts: { colourTags: Math.abs(scale) === 1 ? {} : { scale: String(Math.abs(scale)) } },
  };
  return still(picture, start + pitch * height);
}
