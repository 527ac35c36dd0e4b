import { ALPHA, RGB } from '../../model/image.ts';
import { note } from '../../model/notes.ts';
import { bitStream, type Field, interleaved, storedPlane, WORDS } from '../../model/raw/fields.ts';
import { inFours } from '../../model/raw/pixel-formats.ts';
import { isFloat, nominalRange } from '../../model/samples.ts';
import type { Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { combinePlanes } from '../../runtime/planes.ts';
import { codecs, owned, type Rows, type TiffFacts } from '../codecs.ts';
import { damaged, unsupported } from '../faults.ts';
import type { InputFile, Loaded } from '../input.ts';
import { embeddedTags, validOrientation } from '../metadata.ts';
import { applyPalette, colourOf, unpackPlanes } from '../packing.ts';

const [WHITE_IS_ZERO, PALETTE] = [0, 3];
const [ASSOCIATED_ALPHA, PLAIN_ALPHA] = [1, 2];
const COLOURS: Partial<Record<number, readonly string[]>> = {
  [WHITE_IS_ZERO]: ['y'],
  1: ['y'],
  2: RGB,
  [PALETTE]: ['y'],
  5: ['cyan', 'magenta', 'yellow', 'black'],
};
const KINDS: Partial<Record<number, string>> = { 1: 'u', 2: 'i', 3: 'f', 4: 'u' };

function channelsOf({ photometric, samples, extra }: TiffFacts): readonly string[] {
  const colours = COLOURS[photometric] ?? [];
  if (samples === colours.length) return colours;
  const isAlpha = extra === ASSOCIATED_ALPHA || extra === PLAIN_ALPHA || colours === RGB;
  if (samples === colours.length + 1 && isAlpha) return [...colours, ALPHA];
  return Array.from({ length: samples }, (_, index) => `c${index}`);
}

/** Grey of 1, 2 or 4 bits fills a byte, as in PNG. Other odd depths keep their codes. */
function depthOf({ bits, photometric }: TiffFacts): number {
  return 8 % bits === 0 && photometric !== PALETTE ? 8 : bits;
}

function fieldsOf(facts: TiffFacts, channels: readonly string[]): Field[] {
  const { bits, sampleFormat } = facts;
  const word = WORDS.find((known) => known === `${KINDS[sampleFormat]}${bits}`);
  if (word) return interleaved(channels, word);
  if (KINDS[sampleFormat] === 'u' && bits < 16) return bitStream(channels, bits, depthOf(facts));
  throw unsupported(`its samples have ${bits} bits and sample format ${sampleFormat}`);
}

/** Nearly every writer stretches 8-bit colours to the palette's 16 bits, by 256 or 257. */
function withPalette(compute: Compute, indices: Plane, { palette, bits, samples }: TiffFacts): Promise<Plane> {
  if (!palette) throw damaged('it has no palette');
  if (bits > 8 || samples > 1 || indices.type !== 'u8')
    throw unsupported('only palettes of up to 256 colours, with no alpha, are supported');
  const words = Uint16Array.from({ length: 3 << bits }, (_, index) =>
    palette.readUInt16LE(2 * (((index % 3) << bits) + Math.floor(index / 3))),
  );
  const stretched = words.every((word) => word % 257 === 0) || words.every((word) => word % 256 === 0);
  const unscaled = words.every((word) => word < 256);
  return applyPalette(
    compute,
    indices,
    unscaled || stretched ? Uint8Array.from(words, (word) => (unscaled ? word : word >> 8)) : words,
    3,
  );
}

/** The pages of a file are its frames. */
export async function read(compute: Compute, file: InputFile, frame: number): Promise<Loaded> {
  const { parts, facts } = await owned(compute, codecs.decodeTiff({ descriptor: file.descriptor, frame }));
  file.checkFrame(frame, facts.pages);
  const { width, height, photometric, bits } = facts;
  const { memory, pitch } = parts[0] as Rows;
  const channels = channelsOf(facts);
  const layout = facts.planar
    ? channels.map((name, index) => storedPlane(facts, fieldsOf(facts, [name]), pitch, index * pitch * height))
    : inFours(fieldsOf(facts, channels)).map((fields) => storedPlane(facts, fields, pitch));
  let { planes } = await unpackPlanes(compute, memory, layout);
  const [first] = planes as [Plane];
  const depth = bits < 16 && depthOf(facts) !== 8 && photometric !== PALETTE ? bits : undefined;
  const inverts = photometric === WHITE_IS_ZERO && channels.length === 1 && !isFloat(first.type);
  if (inverts) {
    const [low, high] = nominalRange(first.type, depth);
    planes = [compute.plane(first)];
    await combinePlanes(compute, [first], planes[0] as Plane, { gains: [-1], offset: low + high });
  }
  if (photometric === PALETTE) planes = [await withPalette(compute, first, facts)];
  return {
    width,
    height,
    planes,
    meaning: colourOf(
      planes.flatMap((plane) => plane.channels),
      depth,
    ),
    frames: facts.pages,
    orientation: validOrientation(facts.orientation),
    colourTags: {
      ...embeddedTags(facts).colourTags,
      ...(facts.extra === ASSOCIATED_ALPHA && { alpha: 'premultiplied' }),
      ...(photometric === WHITE_IS_ZERO && !inverts && { white: '0' }),
    },
    tags: {
      compression: facts.compression,
      'stored as': `${bits}-bit ${photometric === PALETTE ? 'palette' : 'samples'}`,
    },
    notes: inverts && bits > 1 ? [note('reading', `${file.path} stores white as 0, so its samples are inverted.`)] : [],
  };
}
