import type { Size } from '../../model/geometry.ts';
import { checkSize } from '../../model/limits.ts';
import { bottomUp, type Field, storedPlane } from '../../model/raw/fields.ts';
import type { Plane } from '../../runtime/addon.ts';
import { usualChannels } from '../../runtime/arrays.ts';
import type { Compute } from '../../runtime/compute.ts';
import { codecs, surveyed } from '../codecs.ts';
import { unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { meaningFor } from '../metadata.ts';
import { applyPalette, packedPlane, unpackedPlane, unpackPlanes } from '../packing.ts';
import { type Contents, type Picture, still } from '../reader.ts';
import { type Runs, runsAt } from './runs.ts';
import { fieldsOf } from './texels.ts';

const [HEADER_BYTES, FOOTER_BYTES, EXTENSION_BYTES] = [18, 26, 495];
const [INDEXED, GREY, HAS_RUNS] = [1, 3, 8];
const [ALPHA_BITS, RIGHT_TO_LEFT, TOP_DOWN, INTERLEAVED] = [0x0f, 0x10, 0x20, 0xc0];
const [SIGNATURE, PREMULTIPLIED] = ['TRUEVISION-XFILE.\0', 4];

function formatOf(kind: number, bits: number, hasAlpha: boolean): string {
  const last = hasAlpha ? 'A' : 'X';
  const colours = { 15: 'B5G5R5X1', 16: `B5G5R5${last}1`, 24: 'B8G8R8', 32: `B8G8R8${last}8` };
  const formats: Partial<Record<number, string>> =
    { [INDEXED]: { 8: 'L8' }, [GREY]: { 8: 'L8', 16: 'L8A8' } }[kind] ?? colours;
  if (!formats[bits]) throw unsupported(`it has ${bits} bits a pixel`);
  return formats[bits];
}

/** As RGB or RGBA, from index 0 on. */
async function paletteOf(
  file: InputFile,
  header: Buffer,
  start: number,
): Promise<{ colours: Uint8Array; count: number }> {
  const [first, entries, bits] = [header.readUInt16LE(3), header.readUInt16LE(5), header.readUInt8(7)];
  if (![15, 16, 24, 32].includes(bits)) throw unsupported(`its palette has ${bits} bits a colour`);
  const [bytes, count] = [Math.ceil(bits / 8), bits === 32 ? 4 : 3];
  const stored = await file.header(start, entries * bytes);
  const colours = Uint8Array.from({ length: count * (first + entries) }, (_, index) => {
    const [at, channel] = [bytes * (Math.floor(index / count) - first), index % count];
    if (at < 0) return 0;
    if (bytes > 2) return stored.readUInt8(at + (channel < 3 ? 2 - channel : channel));
    return (((stored.readUInt16LE(at) >> (10 - 5 * channel)) & 31) * 33) >> 2;
  });
  return { colours, count };
}

async function plainRows(file: InputFile, start: number, { width, height }: Size, pixelBytes: number): Promise<Runs> {
  const [pitch, end] = [width * pixelBytes, start + width * height * pixelBytes];
  file.checkHolds(end);
  return {
    end,
    usesFourthByte: pixelBytes === 4 && (await surveyed(() => codecs.usesFourthByte(file.part(start, end)))),
    decode: async (compute) => ({ memory: await file.memory(compute, start, end - start), pitch, offset: 0 }),
  };
}

/** What follows the pixels in the format's second version: a footer, and areas of metadata that it points to. */
async function trailerOf(
  file: InputFile,
  end: number,
): Promise<{ start: number; isPremultiplied: boolean } | undefined> {
  const last = file.size - FOOTER_BYTES;
  const footer = last >= end ? await file.bytes(last, FOOTER_BYTES) : undefined;
  if (footer?.toString('latin1', 8) !== SIGNATURE) return undefined;
  const at = footer.readUInt32LE(0);
  if (at < end || at + EXTENSION_BYTES > last) return { start: last, isPremultiplied: false };
  const extension = await file.bytes(at, EXTENSION_BYTES);
  // A table of colours, a thumbnail, and a table of rows.
  const areas = [482, 486, 490].map((field) => extension.readUInt32LE(field)).filter((area) => area >= end);
  return { start: Math.min(at, ...areas), isPremultiplied: extension[494] === PREMULTIPLIED };
}

export async function open(file: InputFile): Promise<Contents> {
  const header = await file.header(0, HEADER_BYTES);
  const [kind, bits, flags] = [header.readUInt8(2) & 3, header.readUInt8(16), header.readUInt8(17)];
  const size = { width: header.readUInt16LE(12), height: header.readUInt16LE(14) };
  checkSize(file.path, size.width, size.height);
  if (flags & INTERLEAVED) throw unsupported('its rows are interleaved');
  const paletteStart = HEADER_BYTES + header.readUInt8(0);
  const start = paletteStart + header.readUInt8(1) * header.readUInt16LE(5) * Math.ceil(header.readUInt8(7) / 8);
  const palette = kind === INDEXED ? await paletteOf(file, header, paletteStart) : undefined;
  const [hasRuns, pixelBytes] = [header.readUInt8(2) & HAS_RUNS, Math.ceil(bits / 8)];
  const rows = await (hasRuns
    ? runsAt(file, start, 'Tga', size, pixelBytes)
    : plainRows(file, start, size, pixelBytes));

  // Many writers store alpha without declaring it.
  const fields: Field[] = fieldsOf(formatOf(kind, bits, (flags & ALPHA_BITS) > 0 || rows.usesFourthByte));
  const topDown = storedPlane(size, fields, size.width * pixelBytes);
  const stored = flags & TOP_DOWN ? topDown : bottomUp(topDown);
  const plane = palette ? packedPlane(size, usualChannels(palette.count), 'u8') : unpackedPlane(stored);
  const trailer = await trailerOf(file, rows.end);
  const picture: Picture = {
    ...size,
    planes: [plane],
    meaning: meaningFor(plane.channels, { alpha: trailer?.isPremultiplied ? 'premultiplied' : 'straight' }),
    facts: { orientation: flags & RIGHT_TO_LEFT ? 2 : 1, tags: { compression: hasRuns ? 'run lengths' : 'none' } },
    workingBytes: rows.end + 2 * topDown.pitch * size.height,
    async decode(compute: Compute) {
      const { planes } = await unpackPlanes(compute, (await rows.decode(compute)).memory, [stored]);
      return {
        planes: palette ? [await applyPalette(compute, planes[0] as Plane, palette.colours, palette.count)] : planes,
      };
    },
  };
  if (!trailer) return still(picture, rows.end);
  return {
    ...still(picture, file.size),
    unread: [{ what: 'left over after its picture', spans: [rows.end, trailer.start] }],
  };
}
