import { checkSize } from '../../model/limits.ts';
import { usualChannels } from '../../runtime/arrays.ts';
import { damaged } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { meaningFor } from '../metadata.ts';
import { packedPlane } from '../packing.ts';
import { type Contents, type Picture, still } from '../reader.ts';
import { runsAt } from './runs.ts';

const HEADER_BYTES = 14;

export async function open(file: InputFile): Promise<Contents> {
  const header = await file.header(0, HEADER_BYTES);
  const size = { width: header.readUInt32BE(4), height: header.readUInt32BE(8) };
  checkSize(file.path, size.width, size.height);
  const [count, space] = [header.readUInt8(12), header.readUInt8(13)];
  if ((count !== 3 && count !== 4) || space > 1) throw damaged('its header has unknown channels or colours');
  const plane = packedPlane(size, usualChannels(count), 'u8');
  const runs = await runsAt(file, 0, 'Qoi', size, count);
  const picture: Picture = {
    ...size,
    planes: [plane],
    // Writers put 0, which is sRGB, whatever they are given.
    meaning: meaningFor(plane.channels, { transfer: space ? 'linear' : undefined, alpha: 'straight' }),
    workingBytes: runs.end,
    decode: async (compute) => ({ planes: [{ ...plane, ...(await runs.decode(compute)) }] }),
  };
  return still(picture, runs.end);
}
