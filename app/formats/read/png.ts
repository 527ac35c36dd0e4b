import { ALPHA, rowBytes } from '../../model/image.ts';
import { checkSize } from '../../model/limits.ts';
import { note } from '../../model/notes.ts';
import type { Plane } from '../../runtime/addon.ts';
import { usualChannels } from '../../runtime/arrays.ts';
import type { Compute } from '../../runtime/compute.ts';
import { codecs, owned, type PngChunks, type PngHeader, type Rows } from '../codecs.ts';
import { damaged, unsupported } from '../faults.ts';
import type { InputFile, Loaded } from '../input.ts';
import { embeddedTags } from '../metadata.ts';
import { applyPalette, colourOf } from '../packing.ts';

const PALETTE = 3;
const COLOUR_TYPES: Partial<Record<number, { channels: number; depths: number[] }>> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  [PALETTE]: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};
const HEADER_END = 33;
const MAX_PROFILE_BYTES = 16 << 20;

function parseHeader({ head, path }: InputFile): PngHeader & { colourType: number } {
  if (head.length < HEADER_END) throw damaged('it is cut short');
  if (head.toString('latin1', 12, 16) === 'CgBI') throw unsupported("it is in Apple's CgBI variant of PNG");
  if (head.toString('latin1', 8, 16) !== '\0\0\0\rIHDR') throw damaged('it does not start with an IHDR chunk');
  if (codecs.crc32(head.subarray(12, 29)) !== head.readUInt32BE(29)) {
    throw damaged('the checksum of its IHDR chunk is wrong');
  }
  const [width, height] = [head.readUInt32BE(16), head.readUInt32BE(20)];
  const [depth = 0, colourType = 0, compression, filter, interlace = 0] = head.subarray(24, 29);
  const kind = COLOUR_TYPES[colourType];
  if (!kind) throw damaged(`there is no colour type ${colourType}`);
  if (!kind.depths.includes(depth)) throw damaged(`colour type ${colourType} has no bit depth ${depth}`);
  if (compression || filter || interlace > 1) throw damaged('its header names an unknown method');
  checkSize(path, width, height);
  return { width, height, depth, colourType, channels: kind.channels, interlaced: interlace === 1 };
}

function withPalette(compute: Compute, indices: Plane, { PLTE = Buffer.alloc(0), tRNS }: PngChunks): Promise<Plane> {
  const count = tRNS ? 4 : 3;
  const colours = Uint8Array.from({ length: Math.min(Math.floor(PLTE.length / 3), 256) * count }, (_, index) => {
    const [entry, channel] = [Math.floor(index / count), index % count];
    return (channel < 3 ? PLTE[3 * entry + channel] : tRNS?.[entry]) ?? 255;
  });
  return applyPalette(compute, indices, colours, count);
}

/** Grey of under 8 bits fills a byte, and a transparent colour becomes alpha, so that equal pictures read alike. */
async function expand(compute: Compute, stored: Plane, depth: number, { tRNS }: PngChunks): Promise<Plane> {
  const gain = depth < 8 ? 255 / (2 ** depth - 1) : 1;
  const greys = (): Uint8Array => Uint8Array.from({ length: 2 ** depth }, (_, code) => code * gain);
  const source = gain > 1 ? await applyPalette(compute, stored, greys(), 1) : stored;
  if (source.channels.includes(ALPHA) || tRNS?.length !== 2 * source.channels.length) return source;
  const key = source.channels.map((_, index) => (tRNS.readUInt16BE(2 * index) % 2 ** depth) * gain);
  const shape = { ...source, channels: [...source.channels, ALPHA] };
  const target = compute.plane(shape, rowBytes(shape));
  await codecs.keyToAlpha({ source, key, target });
  return target;
}

async function profileIn(chunk: Buffer): Promise<Buffer> {
  const { inflateSync } = await import('node:zlib');
  try {
    return inflateSync(chunk.subarray(chunk.indexOf(0) + 2), { maxOutputLength: MAX_PROFILE_BYTES });
  } catch {
    return chunk;
  }
}

function colourTagsOf({ gAMA, cHRM, sRGB, cICP }: PngChunks): Record<string, string> {
  const fractions = (chunk: Buffer): string =>
    Array.from({ length: chunk.length / 4 }, (_, index) => chunk.readUInt32BE(4 * index) / 100_000).join(' ');
  const intents = ['perceptual', 'relative colorimetric', 'saturation', 'absolute colorimetric'];
  return {
    ...(gAMA?.length === 4 && { gamma: fractions(gAMA) }),
    ...(cHRM?.length === 32 && { chromaticities: fractions(cHRM) }),
    ...(sRGB && { sRGB: intents[sRGB[0] ?? 0] ?? 'unknown intent' }),
    ...(cICP?.length === 4 && { CICP: cICP.join('/') }),
  };
}

export async function verify(file: InputFile): Promise<void> {
  parseHeader(file);
  await codecs.verifyPng({ descriptor: file.descriptor });
}

export async function read(compute: Compute, file: InputFile): Promise<Loaded> {
  const header = parseHeader(file);
  const { width, height, depth, colourType } = header;
  const { parts, facts: chunks } = await owned(compute, codecs.decodePng({ ...header, descriptor: file.descriptor }));
  const critical = Object.keys(chunks).find((type) => /^[A-Z]/.test(type) && type !== 'IHDR' && type !== 'PLTE');
  if (critical) throw unsupported(`it has the unknown critical chunk ${critical}`);
  const shape = { width, height, channels: usualChannels(header.channels), subsampling: [1, 1] } as const;
  const stored: Plane = { ...shape, ...(parts[0] as Rows), offset: 0, type: depth > 8 ? 'u16' : 'u8' };
  const plane = await (colourType === PALETTE
    ? withPalette(compute, stored, chunks)
    : expand(compute, stored, depth, chunks));
  const { orientation, colourTags } = embeddedTags({
    exif: chunks.eXIf,
    icc: chunks.iCCP && (await profileIn(chunks.iCCP)),
  });
  return {
    width,
    height,
    planes: [plane],
    meaning: colourOf(plane.channels),
    orientation,
    colourTags: { ...colourTags, ...colourTagsOf(chunks) },
    tags: {
      'stored as': `${depth}-bit ${colourType === PALETTE ? 'palette' : 'samples'}`,
      ...(header.interlaced && { interlace: 'Adam7' }),
      ...(chunks.sBIT && { 'significant bits': chunks.sBIT.subarray(0, 4).join(' ') }),
    },
    ...(chunks.acTL && { unreadBytes: file.size }),
    notes: chunks.acTL ? [note('unread', 'This PNG is animated; only its still picture is read.')] : [],
  };
}
