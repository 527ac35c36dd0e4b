// Pixel formats by Direct3D's names, which list channels from the lowest bits up: `B5G6R5_UNORM`, `BC7_SRGB`.
import { type Size, wholeOf } from '../../model/geometry.ts';
import type { PlaneInfo } from '../../model/image.ts';
import { type Meaning, type SomeFacts, withFacts } from '../../model/meaning.ts';
import { type Field, storedPlane, WORDS, type Word, wordField } from '../../model/raw/fields.ts';
import type { Memory, Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { cropPlane } from '../../runtime/planes.ts';
import { codecs } from '../codecs.ts';
import { unsupported } from '../faults.ts';
import { meaningFor } from '../metadata.ts';
import { packedPlane, unpackedPlane, unpackPlanes } from '../packing.ts';

/** The addon's name, the side and the bytes of a block, and what it decodes to. */
type Blocks = [codec: string, side: number, bytes: number, channels: string, type: PlaneInfo['type']];

const BLOCKS: Partial<Record<string, Blocks>> = {
  BC1_UNORM: ['bc1', 4, 8, 'rgba', 'u8'],
  // The same blocks, whose transparent black counts as black.
  BC1X_UNORM: ['bc1x', 4, 8, 'rgb', 'u8'],
  BC2_UNORM: ['bc2', 4, 16, 'rgba', 'u8'],
  BC3_UNORM: ['bc3', 4, 16, 'rgba', 'u8'],
  BC4_UNORM: ['bc4', 4, 8, 'y', 'u8'],
  BC4_SNORM: ['bc4s', 4, 8, 'y', 'i8'],
  BC5_UNORM: ['bc5', 4, 16, 'rg', 'u8'],
  BC5_SNORM: ['bc5s', 4, 16, 'rg', 'i8'],
  BC6H_UFLOAT: ['bc6h', 4, 16, 'rgb', 'f32'],
  BC6H_FLOAT: ['bc6hs', 4, 16, 'rgb', 'f32'],
  BC7_UNORM: ['bc7', 4, 16, 'rgba', 'u8'],
  R11G11B10_FLOAT: ['rg11b10', 1, 4, 'rgb', 'f32'],
  R9G9B9E5_FLOAT: ['rgb9e5', 1, 4, 'rgb', 'f32'],
};
const WORD_KINDS: Partial<Record<string, string>> = { SNORM: 'i', SINT: 'i', FLOAT: 'f' };
const CHANNEL_NAMES: Partial<Record<string, string>> = { L: 'y', D: 'depth', S: 'stencil' };

/** `X` is unused. Fields narrower than the widest fill its bits, so that white is white. */
export function fieldsOf(format: string): Field[] {
  const [layout = '', kind = ''] = format.split('_');
  let total = 0;
  const parts = [...layout.matchAll(/([A-Z])(\d+)/g)].map(([, letter = '', digits]) => {
    const [shift, bits] = [total, Number(digits)];
    total += bits;
    return { letter, shift, bits };
  });
  const used = parts.filter(({ letter }) => letter !== 'X');
  const widths = used.map(({ bits }) => bits);
  const nameOf = (letter: string): string =>
    letter === 'R' && used.length === 1 ? 'y' : (CHANNEL_NAMES[letter] ?? letter.toLowerCase());
  const word = WORDS.find((known) => known === `${WORD_KINDS[kind] ?? 'u'}${widths[0]}`);
  if (word && used.every(({ bits, shift }) => bits === widths[0] && shift % 8 === 0))
    return used.map(({ letter, shift }) => wordField(nameOf(letter), word, total / 8, shift / 8));
  const depth = Math.max(8, ...widths);
  if (used.length === 0 || WORD_KINDS[kind] || depth > 16 || ![8, 16, 32].includes(total))
    throw unsupported(`its pixels are ${format}`);
  return used.map(({ letter, shift, bits }) => ({
    ...wordField(nameOf(letter), `u${total}` as Word, total / 8),
    ...{ slots: [{ byte: 0, shift }], bits, depth },
  }));
}

/** One picture of a texture. */
export interface Surface {
  bytes: number;
  plane: PlaneInfo;
  meaning: Meaning;
  decode(compute: Compute, memory: Memory, offset: number): Promise<Plane>;
}

function blockSurface([format, side, bytes, channels, type]: Blocks, size: Size): Omit<Surface, 'meaning'> {
  const [across, down] = [Math.ceil(size.width / side), Math.ceil(size.height / side)];
  const whole = packedPlane({ width: side * across, height: side * down }, [...channels], type);
  return {
    bytes: across * down * bytes,
    plane: { ...whole, ...size },
    async decode(compute, memory, offset) {
      const target = compute.plane(whole, whole.pitch);
      await compute.call(() => codecs.decodeBlocks({ format, memory, offset, target }));
      return cropPlane(target, wholeOf(size));
    },
  };
}

function plainSurface(fields: Field[], size: Size): Omit<Surface, 'meaning'> {
  const pitch = size.width * (fields[0] as Field).step;
  return {
    bytes: pitch * size.height,
    plane: unpackedPlane(storedPlane(size, fields, pitch)),
    decode: async (compute, memory, offset) =>
      (await unpackPlanes(compute, memory, [storedPlane(size, fields, pitch, offset)])).planes[0] as Plane,
  };
}

/** `stated` is what the file says beside its format. */
export function surfaceOf(format: string, size: Size, stated: SomeFacts): Surface {
  const blocks = BLOCKS[format.replace('SRGB', 'UNORM')];
  const fields = blocks ? [] : fieldsOf(format);
  const surface = blocks ? blockSurface(blocks, size) : plainSurface(fields, size);
  const depth = (fields[0]?.depth ?? 0) > 8 ? fields[0]?.depth : undefined;
  const transfer = format.endsWith('SRGB') ? 'srgb' : stated.transfer;
  const meaning = meaningFor(surface.plane.channels, { ...stated, depth, transfer });
  const isLikelyLinear = format.endsWith('FLOAT') && meaning.origins.transfer === 'guess';
  return { ...surface, meaning: isLikelyLinear ? withFacts(meaning, 'guess', { transfer: 'linear' }) : meaning };
}

/** A table of formats by number, from runs of names that start at the numbers given. */
export const numbered = (runs: Record<number, string>): ReadonlyMap<number, string> =>
  new Map(
    Object.entries(runs).flatMap(([first, names]) =>
      names.split(' ').flatMap((name, index) => (name === '-' ? [] : [[Number(first) + index, name] as const])),
    ),
  );

/** Such as `R8_UNORM - R8_UINT`, of `R8` and `UNORM - UINT`. */
export const variants = (layouts: string, kinds: string): string =>
  layouts
    .split(' ')
    .flatMap((layout) => kinds.split(' ').map((kind) => (kind === '-' ? kind : `${layout}_${kind}`)))
    .join(' ');
