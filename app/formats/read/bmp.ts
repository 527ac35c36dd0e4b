import type { Size } from '../../model/geometry.ts';
import { checkSize } from '../../model/limits.ts';
import { bitStream, bottomUp, type Field, storedPlane, wordField } from '../../model/raw/fields.ts';
import { addon, type Plane } from '../../runtime/addon.ts';
import { usualChannels } from '../../runtime/arrays.ts';
import { codecs, surveyed } from '../codecs.ts';
import { CUT_SHORT, damaged, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { type Metadata, meaningFor, readMetadata } from '../metadata.ts';
import { applyPalette, packedPlane, uncompressed, unpackedPlane, unpackPlanes } from '../packing.ts';
import { type Contents, type Picture, still } from '../reader.ts';

const [PLAIN, RLE8, RLE4, BIT_FIELDS, ALPHA_BIT_FIELDS] = [0, 1, 2, 3, 6];
const [FILE_HEADER, CORE_HEADER, INFO_HEADER, MASKS_AT] = [14, 12, 40, 54];
const [V5_HEADER, COLOUR_SPACE_AT, PROFILE_AT, MAX_PROFILE_BYTES] = [124, 70, 126, 16 << 20];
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

/** By the standard the fourth byte of a plain 32-bit pixel is unused and zero, but ffmpeg and others put alpha there. */
const usesFourthByte = (file: InputFile, { width, height, start }: Header): Promise<boolean> =>
  surveyed(() => codecs.usesFourthByte(file.part(start, start + 4 * width * height)));

function fieldsOf(head: Buffer, { bits, compression, headerBytes }: Header, fourthIsAlpha: boolean): Field[] {
  if (bits <= 8) return bitStream(['y'], bits);
  if (bits === 24) return [...'rgb'].map((name, index) => wordField(name, 'u8', 3, 2 - index));
  const count = compression === ALPHA_BIT_FIELDS || headerBytes >= 56 ? 4 : 3;
  if (compression !== PLAIN && head.length < MASKS_AT + 4 * count) throw damaged('its header is cut short');
  const stated =
    compression === PLAIN
      ? [...(USUAL_MASKS[bits] as number[]), fourthIsAlpha ? 0xff000000 : 0]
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

/** The samples before any palette, and where in the file they end. */
type Stored = Omit<Picture, 'meaning'> & { depth: number; end: number };

function runsOf(file: InputFile, header: Header): Stored {
  const { width, height, start } = header;
  if (Math.max(width * height, file.size) > MAX_RLE_PIXELS)
    throw unsupported(`run-length coding is limited to ${MAX_RLE_PIXELS} pixels`);
  const stated = file.head.readUInt32LE(34);
  const end = stated ? Math.min(start + stated, file.size) : file.size;
  const rows = storedPlane(header, bitStream(['y'], 8), width);
  const stored = header.topDown ? rows : bottomUp(rows);
  return {
    ...{ width, height, end, depth: 8 },
    planes: [unpackedPlane(stored)],
    workingBytes: file.size + 2 * width * height,
    async decode(compute) {
      const indices = expandRuns(await file.bytes(start, file.size), header);
      return unpackPlanes(compute, compute.own(addon.upload(indices)), [stored]);
    },
  };
}

async function rowsOf(file: InputFile, header: Header): Promise<Stored> {
  const { width, height, bits, compression, start } = header;
  const pitch = 4 * Math.ceil((width * bits) / 32);
  const bytes = pitch * (height - 1) + Math.ceil((width * bits) / 8);
  file.checkHolds(start + bytes);
  const fields = fieldsOf(
    file.head,
    header,
    bits === 32 && compression === PLAIN && (await usesFourthByte(file, header)),
  );
  const rows = storedPlane(header, fields, pitch);
  const picture = uncompressed(file, start, bytes, [header.topDown ? rows : bottomUp(rows)]);
  return { ...picture, depth: fields[0]?.depth ?? 0, end: start + pitch * height };
}

/** BMP has no grey of its own, so a palette of all 256 greys in order gives one channel. */
function withPalette(indices: Stored, head: Buffer, { headerBytes, start, bits }: Header): Stored {
  const size = headerBytes === CORE_HEADER ? 3 : 4;
  const table = head.subarray(FILE_HEADER + headerBytes, start);
  const entries = Array.from({ length: Math.min(Math.floor(table.length / size), 2 ** bits) }, (_, index) =>
    [...table.subarray(index * size, index * size + 3)].reverse(),
  );
  const count =
    entries.length === 256 && entries.every((entry, index) => entry.every((value) => value === index)) ? 1 : 3;
  const colours = Uint8Array.from(entries.flatMap((entry) => entry.slice(0, count)));
  return {
    ...indices,
    planes: [packedPlane(indices, usualChannels(count), 'u8')],
    workingBytes: indices.workingBytes + indices.width * indices.height,
    async decode(compute) {
      const [plane] = (await indices.decode(compute)).planes;
      return { planes: [await applyPalette(compute, plane as Plane, colours, count)] };
    },
  };
}

/** The last version of the header may point to an ICC profile, which usually follows the pixels. */
async function profileOf(file: InputFile, { headerBytes }: Header): Promise<Metadata & { end: number }> {
  const { head } = file;
  if (headerBytes < V5_HEADER || head.toString('latin1', COLOUR_SPACE_AT, COLOUR_SPACE_AT + 4) !== 'DEBM')
    return { ...(await readMetadata({})), end: 0 };
  const start = FILE_HEADER + head.readUInt32LE(PROFILE_AT);
  const icc = await file.bytes(start, Math.min(head.readUInt32LE(PROFILE_AT + 4), MAX_PROFILE_BYTES));
  return { ...(await readMetadata({ icc })), end: icc.length && start + icc.length };
}

export async function open(file: InputFile): Promise<Contents> {
  const header = parseHeader(file);
  const { bits, compression } = header;
  const stored = compression === RLE8 || compression === RLE4 ? runsOf(file, header) : await rowsOf(file, header);
  const { depth, end, ...samples } = bits <= 8 ? withPalette(stored, file.head, header) : stored;
  const { colours, colourTags, end: profileEnd } = await profileOf(file, header);
  const channels = samples.planes.flatMap((plane) => plane.channels);
  const picture: Picture = {
    ...samples,
    meaning: meaningFor(channels, { ...colours, depth: depth > 8 ? depth : undefined, alpha: 'straight' }),
    facts: { colourTags, tags: { 'stored as': `${bits}-bit ${bits <= 8 ? 'palette' : 'pixels'}` } },
  };
  return still(picture, Math.max(end, profileEnd));
}
