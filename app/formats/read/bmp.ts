import type { Size } from '../../model/geometry.ts';
import { checkSize } from '../../model/limits.ts';
import { bitStream, bottomUp, type Field, storedPlane, wordField } from '../../model/raw/fields.ts';
import { addon, type Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { CUT_SHORT, damaged, unsupported } from '../faults.ts';
import type { InputFile, Loaded } from '../input.ts';
import { applyPalette, colourOf, unpackPlanes } from '../packing.ts';

const [PLAIN, RLE8, RLE4, BIT_FIELDS, ALPHA_BIT_FIELDS] = [0, 1, 2, 3, 6];
const [FILE_HEADER, CORE_HEADER, INFO_HEADER, MASKS_AT] = [14, 12, 40, 54];
const MAX_RLE_PIXELS = 2 ** 28;
const USUAL_MASKS: Partial<Record<number, number[]>> = { 16: [0x7c00, 0x3e0, 0x1f], 32: [0xff0000, 0xff00, 0xff] };

interface Header extends Size {
  topDown: boolean;
  bits: number;
  compression: number;
  start: number;
  headerBytes: number;
}

function parseHeader({ head, path }: InputFile): Header {
  const headerBytes = head.readUInt32LE(FILE_HEADER);
  if (headerBytes !== CORE_HEADER && headerBytes < INFO_HEADER)
    throw unsupported(`its header of ${headerBytes} bytes is of no known version`);
  if (head.length < FILE_HEADER + headerBytes) throw damaged('its header is cut short');
  const isCore = headerBytes === CORE_HEADER;
  const [width, rows] = isCore
    ? [head.readUInt16LE(18), head.readUInt16LE(20)]
    : [head.readInt32LE(18), head.readInt32LE(22)];
  checkSize(path, width, Math.abs(rows));
  const bits = head.readUInt16LE(isCore ? 24 : 28);
  if (![1, 2, 4, 8, 16, 24, 32].includes(bits)) throw unsupported(`it has ${bits} bits a pixel`);
  const compression = isCore ? PLAIN : head.readUInt32LE(30);
  const suits = {
    [PLAIN]: true,
    [RLE8]: bits === 8,
    [RLE4]: bits === 4,
    [BIT_FIELDS]: bits in USUAL_MASKS,
    [ALPHA_BIT_FIELDS]: bits in USUAL_MASKS,
  };
  if (!suits[compression]) throw unsupported(`it has compression ${compression} at ${bits} bits a pixel`);
  const start = head.readUInt32LE(10);
  if (start < FILE_HEADER + headerBytes) throw damaged('its pixels start inside its header');
  return { width, height: Math.abs(rows), topDown: rows < 0, bits, compression, start, headerBytes };
}

function fieldsOf(head: Buffer, { bits, compression, headerBytes }: Header): Field[] {
  if (bits <= 8) return bitStream(['y'], bits);
  if (bits === 24) return [...'rgb'].map((name, index) => wordField(name, 'u8', 3, 2 - index));
  const count = compression === ALPHA_BIT_FIELDS || headerBytes >= 56 ? 4 : 3;
  if (compression !== PLAIN && head.length < MASKS_AT + 4 * count) throw damaged('its header is cut short');
  const stated =
    compression === PLAIN
      ? (USUAL_MASKS[bits] as number[])
      : Array.from({ length: count }, (_, index) => head.readUInt32LE(MASKS_AT + 4 * index));
  const masks = stated
    .filter((mask, index) => mask || index < 3)
    .map((mask) => {
      const shift = 31 - Math.clz32(mask & -mask);
      const width = 32 - Math.clz32(mask) - shift;
      if (!mask || mask >>> shift !== 2 ** width - 1 || shift + width > bits || width > 16)
        throw unsupported('its colour masks are empty, broken or over 16 bits wide');
      return { shift, width };
    });
  const depth = Math.max(8, ...masks.map(({ width }) => width));
  return masks.map(({ shift, width }, index) => ({
    ...wordField('rgba'.charAt(index), bits === 16 ? 'u16' : 'u32', bits / 8),
    slots: [{ byte: 0, shift }],
    bits: width,
    depth,
  }));
}

/** One index a byte. Pixels that the runs skip take the first colour. */
function expandRuns(runs: Buffer, { width, height, bits }: Header): Uint8Array {
  const indices = new Uint8Array(width * height);
  let [at, x, y] = [0, 0, 0];
  const next = (): number => {
    if (at >= runs.length) throw damaged(CUT_SHORT);
    return runs[at++] as number;
  };
  const put = (byte: number, index: number): void => {
    if (x < width) indices[y * width + x] = bits === 8 ? byte : (byte >> (index % 2 ? 0 : 4)) & 15;
    x++;
  };
  while (y < height && !(y === height - 1 && x >= width)) {
    const [count, code] = [next(), next()];
    if (count > 0) for (let index = 0; index < count; index++) put(code, index);
    else if (code === 0) [x, y] = [0, y + 1];
    else if (code === 1) break;
    else if (code === 2) [x, y] = [x + next(), y + next()];
    else {
      for (let index = 0, byte = 0; index < code; index++) {
        if (bits === 8 || index % 2 === 0) byte = next();
        put(byte, index);
      }
      at += at % 2;
    }
  }
  return indices;
}

async function readStored(compute: Compute, file: InputFile, header: Header): Promise<{ plane: Plane; depth: number }> {
  const { width, height, bits, compression, start } = header;
  const hasRuns = compression === RLE8 || compression === RLE4;
  if (hasRuns && Math.max(width * height, file.size) > MAX_RLE_PIXELS)
    throw unsupported(`run-length coding is limited to ${MAX_RLE_PIXELS} pixels`);
  const pitch = hasRuns ? width : 4 * Math.ceil((width * bits) / 32);
  const fields = hasRuns ? bitStream(['y'], 8) : fieldsOf(file.head, header);
  const memory = hasRuns
    ? compute.own(addon.upload(expandRuns(await file.bytes(start, file.size), header)))
    : await file.memory(compute, start, pitch * (height - 1) + Math.ceil((width * bits) / 8));
  const stored = storedPlane(header, fields, pitch);
  const { planes } = await unpackPlanes(compute, memory, [header.topDown ? stored : bottomUp(stored)]);
  return { plane: planes[0] as Plane, depth: fields[0]?.depth ?? 0 };
}

/** BMP has no grey of its own, so a palette of all 256 greys in order gives one channel. */
function withPalette(
  compute: Compute,
  indices: Plane,
  head: Buffer,
  { headerBytes, start, bits }: Header,
): Promise<Plane> {
  const size = headerBytes === CORE_HEADER ? 3 : 4;
  const table = head.subarray(FILE_HEADER + headerBytes, start);
  const entries = Array.from({ length: Math.min(Math.floor(table.length / size), 2 ** bits) }, (_, index) =>
    [...table.subarray(index * size, index * size + 3)].reverse(),
  );
  const count =
    entries.length === 256 && entries.every((entry, index) => entry.every((value) => value === index)) ? 1 : 3;
  return applyPalette(compute, indices, Uint8Array.from(entries.flatMap((entry) => entry.slice(0, count))), count);
}

export async function read(compute: Compute, file: InputFile): Promise<Loaded> {
  const header = parseHeader(file);
  const { width, height, bits } = header;
  const stored = await readStored(compute, file, header);
  const plane = bits <= 8 ? await withPalette(compute, stored.plane, file.head, header) : stored.plane;
  const meaning = colourOf(plane.channels, stored.depth > 8 ? stored.depth : undefined);
  return {
    width,
    height,
    planes: [plane],
    meaning,
    tags: { 'stored as': `${bits}-bit ${bits <= 8 ? 'palette' : 'pixels'}` },
  };
}
