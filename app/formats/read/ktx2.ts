import { checkSize } from '../../model/limits.ts';
import type { Primaries, SomeFacts, Transfer } from '../../model/meaning.ts';
import { PRIMARIES } from '../../model/primaries.ts';
import { codecs, type Placed, rowsFrom } from '../codecs.ts';
import { damaged, printable, unsupported } from '../faults.ts';
import { gapsIn, type InputFile } from '../input.ts';
import { layeredIfMany } from '../layers.ts';
import type { Contents } from '../reader.ts';
import { CUBE_FACES, levelsOf, mipLayers, type Stored, type Texture } from './mips.ts';
import { numbered, surfaceOf, variants } from './texels.ts';

const [HEADER_BYTES, ENTRY_BYTES, DESCRIPTOR_BYTES, MAX_KEYS_BYTES] = [80, 24, 16, 1 << 20];
/** Levels start at a multiple of a texel's bytes. */
const MAX_PADDING_BYTES = 32;
const METHODS = [undefined, undefined, 'zstd', 'zlib'] as const;

/** Vulkan names the channels of a packed word from its highest bits down, so those are reversed here. */
const VULKAN_FORMATS = numbered({
  1: variants('G4R4 A4B4G4R4 A4R4G4B4 B5G6R5 R5G6B5 A1B5G5R5 A1R5G5B5 B5G5R5A1', 'UNORM'),
  9: variants('R8 R8G8 R8G8B8 B8G8R8 R8G8B8A8 B8G8R8A8 R8G8B8A8', 'UNORM SNORM - - UINT SINT SRGB'),
  58: variants('B10G10R10A2 R10G10B10A2', 'UNORM - - - UINT -'),
  70: variants('R16 R16G16 R16G16B16 R16G16B16A16', 'UNORM SNORM - - UINT SINT FLOAT'),
  98: variants('R32 R32G32 R32G32B32 R32G32B32A32 R64 R64G64 R64G64B64 R64G64B64A64', 'UINT SINT FLOAT'),
  122: 'R11G11B10_FLOAT R9G9B9E5_FLOAT D16_UNORM - D32_FLOAT S8_UINT',
  131: `${variants('BC1X BC1 BC2 BC3', 'UNORM SRGB')} ${variants('BC4 BC5', 'UNORM SNORM')}`,
  143: 'BC6H_UFLOAT BC6H_FLOAT BC7_UNORM BC7_SRGB',
});

/** By the numbers of Khronos's data format descriptor. */
const TRANSFERS: Partial<Record<number, Transfer>> = { 1: 'linear', 2: 'srgb', 3: 'bt709', 11: 'hlg', 13: 'pq' };
const CORNERS: Partial<Record<number, Primaries>> = {
  1: PRIMARIES.sRGB,
  2: PRIMARIES['BT.601 PAL'],
  3: PRIMARIES['BT.601 NTSC'],
  4: PRIMARIES['BT.2020'],
  10: PRIMARIES['Display P3'],
};
const ORIENTATIONS = ['rd', 'ld', 'lu', 'ru'];

function formatOf(number: number): string {
  const format = VULKAN_FORMATS.get(number);
  if (format) return format;
  if (number === 0) throw unsupported('it is a Basis Universal texture, which has to be transcoded first');
  if (number >= 147 && number <= 184) throw unsupported(`it is an ${number < 157 ? 'ETC2 or EAC' : 'ASTC'} texture`);
  throw unsupported(`its pixels are of the Vulkan format ${number}`);
}

function valueOfKey(pairs: Buffer, key: string): string | undefined {
  for (let at = 0; at + 4 <= pairs.length; at += 4 + 4 * Math.ceil(pairs.readUInt32LE(at) / 4)) {
    const [name, value = ''] = pairs.toString('utf8', at + 4, at + 4 + pairs.readUInt32LE(at)).split('\0');
    if (name === key) return printable(value, 8);
  }
  return undefined;
}

export async function open(file: InputFile): Promise<Contents> {
  const header = await file.header(0, HEADER_BYTES);
  const word = (at: number): number => header.readUInt32LE(at);
  const size = { width: word(20), height: word(24) || 1 };
  checkSize(file.path, size.width, size.height);
  const [format, method] = [formatOf(word(12)), METHODS[word(44)]];
  if (word(44) && !method) throw unsupported(`its levels have the supercompression ${word(44)}`);
  if (word(36) !== 1 && word(36) !== CUBE_FACES.length) throw damaged(`it has ${word(36)} faces`);

  const [, primaries = 0, transfer = 0, flags = 0] = (await file.header(word(48), DESCRIPTOR_BYTES)).subarray(12);
  const alpha = flags & 1 ? 'premultiplied' : 'straight';
  const stated: SomeFacts = { transfer: TRANSFERS[transfer], primaries: CORNERS[primaries], alpha };
  const pairs = await file.bytes(word(56), Math.min(word(60), MAX_KEYS_BYTES));
  const swizzle = valueOfKey(pairs, 'KTXswizzle');
  const orientation = 1 + Math.max(0, ORIENTATIONS.indexOf(valueOfKey(pairs, 'KTXorientation')?.slice(0, 2) ?? ''));
  const texture: Texture = {
    ...{ ...size, format, depth: word(28) || 1, elements: word(32) || 1, levels: word(40) || 1 },
    faces: word(36) > 1 ? CUBE_FACES : [],
    facts: { orientation, tags: { ...(method && { compression: method }), ...(swizzle && { swizzle }) } },
  };

  const shapes = levelsOf(texture);
  const index = await file.header(HEADER_BYTES, ENTRY_BYTES * shapes.length);
  const spans = [0, HEADER_BYTES + index.length, word(48), word(48) + word(52), word(56), word(56) + word(60)];
  const levels = shapes.map(({ width, height, frames }, level): Stored => {
    const surface = surfaceOf(format, { width, height }, stated);
    const entry = (field: number): number => Number(index.readBigUInt64LE(ENTRY_BYTES * level + 8 * field));
    const [start, end, bytes] = [entry(0), entry(0) + entry(1), frames * surface.bytes];
    if (entry(method ? 2 : 1) !== bytes) throw damaged(`its level ${level} is not as long as its size requires`);
    file.checkHolds(end);
    spans.push(start, end);
    return {
      ...{ surface, frames, workingBytes: method ? bytes + end - start : surface.bytes },
      async decode(compute, frame) {
        const offset = frame * surface.bytes;
        if (!method) return surface.decode(compute, await file.memory(compute, start + offset, surface.bytes), 0);
        const [all] = await rowsFrom(compute, () => codecs.decompress({ ...file.part(start, end), method, bytes }));
        return surface.decode(compute, (all as Placed).memory, offset);
      },
    };
  });
  const end = Math.max(...spans);
  file.checkHolds(end);
  const unread = [{ what: 'between its levels', spans: gapsIn(spans, 0, end, MAX_PADDING_BYTES) }];
  return { ...layeredIfMany(mipLayers(texture, levels), end), unread };
}
