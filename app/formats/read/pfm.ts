import { rowBytes } from '../../model/image.ts';
import { bottomUp, interleaved, storedPlane } from '../../model/raw/fields.ts';
import { usualChannels } from '../../runtime/arrays.ts';
import type { Compute } from '../../runtime/compute.ts';
import { damaged } from '../faults.ts';
import type { InputFile, Loaded } from '../input.ts';
import { colourOf, unpackPlanes } from '../packing.ts';
import { parseNetpbmHeader } from './netpbm-header.ts';

export async function read(compute: Compute, file: InputFile): Promise<Loaded> {
  const { kind, width, height, scale, startFor } = await parseNetpbmHeader(file);
  if (scale === 0) throw damaged('its scale is 0, which gives no byte order');
  const channels = usualChannels(kind === 'F' ? 3 : 1);
  const pitch = rowBytes({ width, channels, type: 'f32' });
  const memory = await file.memory(compute, startFor(pitch * height), pitch * height);
  const stored = bottomUp(storedPlane({ width, height }, interleaved(channels, 'f32', scale > 0), pitch));
  const { planes } = await unpackPlanes(compute, memory, [stored]);
  const colourTags: Record<string, string> = Math.abs(scale) === 1 ? {} : { scale: String(Math.abs(scale)) };
  return {
    width,
    height,
    planes,
    meaning: colourOf(channels),
    colourTags,
    ...file.restAfter(startFor(pitch * height) + pitch * height),
  };
}
