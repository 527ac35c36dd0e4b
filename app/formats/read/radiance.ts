import { RGB } from '../../model/image.ts';
import { checkSize } from '../../model/limits.ts';
import type { Primaries } from '../../model/meaning.ts';
import { damaged, printable, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { meaningFor } from '../metadata.ts';
import { packedPlane } from '../packing.ts';
import { type Contents, type Picture, still } from '../reader.ts';
import { runsAt } from './runs.ts';

const [MAX_HEADER_BYTES, PIXEL_BYTES] = [1 << 16, 4];
/** The directions of rows and then of columns, in the order of EXIF's orientations. */
const ORIENTATIONS = ['-Y+X', '-Y-X', '+Y-X', '+Y+X', '+X-Y', '-X-Y', '-X+Y', '+X+Y'];
const CHANNELS = new Map<string, readonly string[]>([
  ['32-bit_rle_rgbe', RGB],
  ['32-bit_rle_xyze', ['X', 'Y', 'Z']],
]);

function primariesIn(text = ''): Primaries | undefined {
  const numbers = text.split(/\s+/).map(Number);
  return numbers.length === 8 && numbers.every(Number.isFinite) && numbers[7]
    ? (numbers as unknown as Primaries)
    : undefined;
}

export async function open(file: InputFile): Promise<Contents> {
  const text = (await file.bytes(0, MAX_HEADER_BYTES)).toString('latin1');
  const found = /\n\r?\n([-+][XY]) +(\d+) +([-+][XY]) +(\d+) *\r?\n/.exec(text);
  const orientation = 1 + ORIENTATIONS.indexOf(`${found?.[1]}${found?.[3]}`);
  if (!found || !orientation) throw damaged('its header gives no size');
  const size = { width: Number(found[4]), height: Number(found[2]) };
  checkSize(file.path, size.width, size.height);
  const lines = text.slice(0, found.index).split('\n');
  const values = (name: string): string[] =>
    lines.filter((line) => line.startsWith(`${name}=`)).map((line) => printable(line.slice(name.length + 1)));
  const format = values('FORMAT').at(-1);
  const channels = format === undefined ? RGB : CHANNELS.get(format);
  if (!channels) throw unsupported(`its pixels are ${format}`);

  const plane = packedPlane(size, channels, 'f32');
  const runs = await runsAt(file, found.index + found[0].length, 'Radiance', size, PIXEL_BYTES);
  // Each program that scaled the samples adds a line.
  const exposure = values('EXPOSURE').reduce((product, value) => product * Number(value), 1);
  const picture: Picture = {
    ...size,
    planes: [plane],
    meaning: meaningFor(channels, { transfer: 'linear', primaries: primariesIn(values('PRIMARIES').at(-1)) }),
    facts: { orientation, colourTags: exposure === 1 ? {} : { exposure: String(exposure) } },
    workingBytes: runs.end,
    decode: async (compute) => ({ planes: [{ ...plane, ...(await runs.decode(compute)) }] }),
  };
  return still(picture, runs.end);
}
