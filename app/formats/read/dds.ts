import { checkSize } from '../../model/limits.ts';
import type { SomeFacts } from '../../model/meaning.ts';
import { damaged, printable, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { layeredIfMany } from '../layers.ts';
import type { Contents } from '../reader.ts';
import { CUBE_FACES, levelsOf, mipLayers, type Stored, type Texture } from './mips.ts';
import { numbered, surfaceOf, variants } from './texels.ts';

const [HEADER_BYTES, DX10_BYTES] = [128, 20];
const [HAS_ALPHA, ONLY_ALPHA, HAS_CODE, LUMINANCE, SIGNED, YUV] = [1, 2, 4, 0x20000, 0x80000, 0x200];
const [IS_CUBE, FIRST_FACE, IS_VOLUME] = [0x200, 0x400, 0x200000];
const [DX10_VOLUME, DX10_CUBE] = [4, 4];
const DX10_ALPHAS: SomeFacts['alpha'][] = [undefined, 'straight', 'premultiplied'];

/** Formats without a type are read as their usual one. */
const WORDS_OF_32 = 'FLOAT FLOAT UINT SINT';
const WORDS_OF_16 = 'FLOAT FLOAT UNORM UINT SNORM SINT';
const BYTES = 'UNORM UNORM UINT SNORM SINT';
const DXGI_FORMATS = numbered({
  1: variants('R32G32B32A32 R32G32B32', WORDS_OF_32),
  9: variants('R16G16B16A16', WORDS_OF_16),
  15: variants('R32G32', WORDS_OF_32),
  23: `${variants('R10G10B10A2', 'UNORM UNORM UINT')} R11G11B10_FLOAT`,
  27: variants('R8G8B8A8', 'UNORM UNORM SRGB UINT SNORM SINT'),
  33: variants('R16G16', WORDS_OF_16),
  39: 'R32_FLOAT D32_FLOAT R32_FLOAT R32_UINT R32_SINT',
  48: variants('R8G8', BYTES),
  53: `R16_FLOAT R16_FLOAT D16_UNORM ${variants('R16', 'UNORM UINT SNORM SINT')}`,
  60: `${variants('R8', BYTES)} A8_UNORM - R9G9B9E5_FLOAT`,
  70: `${variants('BC1 BC2 BC3', 'UNORM UNORM SRGB')} ${variants('BC4 BC5', 'UNORM UNORM SNORM')}`,
  85: `${variants('B5G6R5 B5G5R5A1 B8G8R8A8 B8G8R8X8', 'UNORM')} - ${variants('B8G8R8A8 B8G8R8X8', 'UNORM SRGB')}`,
  94: `${variants('BC6H', 'UFLOAT UFLOAT FLOAT')} ${variants('BC7', 'UNORM UNORM SRGB')}`,
  115: 'B4G4R4A4_UNORM',
});
const DIRECT3D9_FORMATS = numbered({
  36: 'R16G16B16A16_UNORM',
  110: `R16G16B16A16_SNORM ${variants('R16 R16G16 R16G16B16A16 R32 R32G32 R32G32B32A32', 'FLOAT')}`,
});
const CODES = new Map(
  Object.entries({
    ...{ DXT1: 'BC1_UNORM', DXT2: 'BC2_UNORM', DXT3: 'BC2_UNORM', DXT4: 'BC3_UNORM', DXT5: 'BC3_UNORM' },
    ...{ ATI1: 'BC4_UNORM', BC4U: 'BC4_UNORM', BC4S: 'BC4_SNORM' },
    ...{ ATI2: 'BC5_UNORM', BC5U: 'BC5_UNORM', BC5S: 'BC5_SNORM' },
  }),
);

/** Names the format that the header's bit masks describe. */
function maskedFormat(header: Buffer): string {
  const [flags, total] = [header.readUInt32LE(80), header.readUInt32LE(88)];
  if (flags & YUV) throw unsupported('its pixels are YUV');
  const colours = flags & LUMINANCE ? 'L--' : flags & ONLY_ALPHA ? '---' : 'RGB';
  const parts = [...colours, flags & (HAS_ALPHA | ONLY_ALPHA | SIGNED) ? 'A' : '-']
    .map((letter, index) => ({ letter, mask: header.readUInt32LE(92 + 4 * index) }))
    .filter(({ letter, mask }) => letter !== '-' && mask)
    .sort((a, b) => a.mask - b.mask);
  let [name, next] = ['', 0];
  for (const { letter, mask } of parts) {
    const shift = 31 - Math.clz32(mask & -mask);
    const bits = 32 - Math.clz32(mask) - shift;
    if (shift < next || mask >>> shift !== 2 ** bits - 1) throw damaged('its colour masks overlap or have gaps');
    name += `${shift > next ? `X${shift - next}` : ''}${letter}${bits}`;
    next = shift + bits;
  }
  if (next === 0 || next > total || total % 8) throw unsupported('its colour masks do not fit its pixels');
  return `${name}${total > next ? `X${total - next}` : ''}_${flags & SIGNED ? 'SNORM' : 'UNORM'}`;
}

type Described = Pick<Texture, 'format' | 'elements' | 'faces'> & Pick<SomeFacts, 'alpha'> & { isVolume: boolean };

function olderHeader(header: Buffer, code: string | undefined): Described {
  const format = code ? (CODES.get(code) ?? DIRECT3D9_FORMATS.get(header.readUInt32LE(84))) : maskedFormat(header);
  if (!format) throw unsupported(`its pixels are of the format ${printable(code ?? '') || header.readUInt32LE(84)}`);
  const shape = header.readUInt32LE(112);
  const faces = CUBE_FACES.filter((_, face) => shape & IS_CUBE && shape & (FIRST_FACE << face));
  const alpha = code === 'DXT2' || code === 'DXT4' ? 'premultiplied' : undefined;
  return { format, elements: 1, faces, alpha, isVolume: Boolean(shape & IS_VOLUME) };
}

function dx10Header(header: Buffer): Described {
  const format = DXGI_FORMATS.get(header.readUInt32LE(0));
  if (!format) throw unsupported(`its pixels are of the DXGI format ${header.readUInt32LE(0)}`);
  const isVolume = header.readUInt32LE(4) === DX10_VOLUME;
  const faces = header.readUInt32LE(8) & DX10_CUBE ? CUBE_FACES : [];
  return {
    format,
    elements: header.readUInt32LE(12) || 1,
    faces,
    alpha: DX10_ALPHAS[header.readUInt32LE(16) & 7],
    isVolume,
  };
}

export async function open(file: InputFile): Promise<Contents> {
  const header = await file.header(0, HEADER_BYTES);
  const size = { width: header.readUInt32LE(16), height: header.readUInt32LE(12) };
  checkSize(file.path, size.width, size.height);
  const code = header.readUInt32LE(80) & HAS_CODE ? header.toString('latin1', 84, 88) : undefined;
  const isDx10 = code === 'DX10';
  const described = isDx10 ? dx10Header(await file.header(HEADER_BYTES, DX10_BYTES)) : olderHeader(header, code);
  const depth = (described.isVolume && header.readUInt32LE(24)) || 1;
  const texture: Texture = { ...size, ...described, depth, levels: header.readUInt32LE(28) || 1 };

  // Each face or element has all of its levels before the next one starts.
  const start = HEADER_BYTES + (isDx10 ? DX10_BYTES : 0);
  let chainBytes = 0;
  const levels = levelsOf(texture).map(({ depth: slices, frames, ...levelSize }): Stored => {
    const surface = surfaceOf(texture.format, levelSize, { alpha: described.alpha });
    const first = start + chainBytes;
    chainBytes += slices * surface.bytes;
    const positionOf = (frame: number): number =>
      first + Math.floor(frame / slices) * chainBytes + (frame % slices) * surface.bytes;
    return {
      ...{ surface, frames, workingBytes: surface.bytes },
      decode: async (compute, frame) =>
        surface.decode(compute, await file.memory(compute, positionOf(frame), surface.bytes), 0),
    };
  });
  const end = start + chainBytes * texture.elements * (texture.faces.length || 1);
  file.checkHolds(end);
  return layeredIfMany(mipLayers(texture, levels), end);
}
