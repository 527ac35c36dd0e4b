import { ALPHA, type PlaneInfo, RGB } from '../../model/image.ts';
import { type Primaries, type SomeFacts, withFacts } from '../../model/meaning.ts';
import { note } from '../../model/notes.ts';
import { PRIMARIES, samePrimaries } from '../../model/primaries.ts';
import { bitStream, type Field, interleaved, storedPlane, WORDS } from '../../model/raw/fields.ts';
import { inFours } from '../../model/raw/regions.ts';
import { isFloat, nominalRange } from '../../model/samples.ts';
import type { Memory, Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { combinePlanes } from '../../runtime/planes.ts';
import {
  codecs,
  type Placed,
  rowsFrom,
  surveyed,
  type TiffDirectory,
  type TiffPage,
  type TiffSurvey,
} from '../codecs.ts';
import { damaged, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { meaningFor, readMetadata, validOrientation } from '../metadata.ts';
import { applyPalette, bytesToUnpack, packedPlane, unpackedPlane, unpackPlanes } from '../packing.ts';
import type { Contents, Picture } from '../reader.ts';
import { sortDirectories } from './tiff-pages.ts';
import { unpackYcbcr, ycbcrMeaningOf, ycbcrPlanesOf } from './tiff-ycbcr.ts';

const [WHITE_IS_ZERO, PALETTE, YCBCR] = [0, 3, 6];
const [ALIGNMENT, MAX_COPIED_BYTES] = [8, 256];
const [ASSOCIATED_ALPHA, PLAIN_ALPHA] = [1, 2];
const COLOURS: Partial<Record<number, readonly string[]>> = {
  [WHITE_IS_ZERO]: ['y'],
  1: ['y'],
  2: RGB,
  [PALETTE]: ['y'],
  5: ['cyan', 'magenta', 'yellow', 'black'],
};
const FLOAT = 3;
const KINDS: Partial<Record<number, string>> = { 1: 'u', 2: 'i', [FLOAT]: 'f', 4: 'u' };

function channelsOf({ photometric, samples, extra }: TiffPage): readonly string[] {
  const colours = COLOURS[photometric] ?? [];
  if (samples === colours.length) return colours;
  const isAlpha = extra === ASSOCIATED_ALPHA || extra === PLAIN_ALPHA || colours === RGB;
  if (samples === colours.length + 1 && isAlpha) return [...colours, ALPHA];
  return Array.from({ length: samples }, (_, index) => `c${index}`);
}

/** Grey of 1, 2 or 4 bits fills a byte, as in PNG. Other odd depths keep their codes. */
function depthOf({ bits, photometric }: TiffPage): number {
  return 8 % bits === 0 && photometric !== PALETTE ? 8 : bits;
}

function fieldsOf(facts: TiffPage, channels: readonly string[]): Field[] {
  const { bits, sampleFormat } = facts;
  const word = WORDS.find((known) => known === `${KINDS[sampleFormat]}${bits}`);
  if (word) return interleaved(channels, word);
  if (KINDS[sampleFormat] === 'u' && bits < 16) return bitStream(channels, bits, depthOf(facts));
  throw unsupported(`its samples have ${bits} bits and sample format ${sampleFormat}`);
}

/** Nearly every writer stretches 8-bit colours to the palette's 16 bits, by 256 or 257. */
function paletteOf({ palette, bits, samples }: TiffPage, indices: PlaneInfo): Uint8Array | Uint16Array {
  if (!palette) throw damaged('it has no palette');
  if (bits > 8 || samples > 1 || indices.type !== 'u8')
    throw unsupported('only palettes of up to 256 colours, with no alpha, are supported');
  const words = Uint16Array.from({ length: 3 << bits }, (_, index) =>
    palette.readUInt16LE(2 * (((index % 3) << bits) + Math.floor(index / 3))),
  );
  const stretched = words.every((word) => word % 257 === 0) || words.every((word) => word % 256 === 0);
  const unscaled = words.every((word) => word < 256);
  return unscaled || stretched ? Uint8Array.from(words, (word) => (unscaled ? word : word >> 8)) : words;
}

/** What becomes of a page's decompressed rows. */
interface Reading extends Pick<Picture, 'planes' | 'meaning' | 'workingBytes'> {
  inverts?: boolean;
  unpack(compute: Compute, memory: Memory): Promise<Plane[]>;
}

function ycbcrReading(page: TiffPage, colours: SomeFacts | undefined): Reading {
  return {
    planes: ycbcrPlanesOf(page),
    meaning: ycbcrMeaningOf(page, colours),
    workingBytes: page.pitch * Math.ceil(page.height / page.down) * (page.planar ? 3 : 1),
    unpack: (compute, memory) => unpackYcbcr(compute, memory, page),
  };
}

function plainReading(page: TiffPage, colours: SomeFacts | undefined): Reading {
  const { height, photometric, bits, pitch } = page;
  const channels = channelsOf(page);
  const layout = page.planar
    ? channels.map((name, index) => storedPlane(page, fieldsOf(page, [name]), pitch, index * pitch * height))
    : inFours(fieldsOf(page, channels)).map((fields) => storedPlane(page, fields, pitch));
  const stored = layout.map(unpackedPlane);
  const first = stored[0] as PlaneInfo;
  const depth = bits < 16 && depthOf(page) !== 8 && photometric !== PALETTE ? bits : undefined;
  const inverts = photometric === WHITE_IS_ZERO && channels.length === 1 && !isFloat(first.type);
  const palette = photometric === PALETTE ? paletteOf(page, first) : undefined;
  const planes = palette ? [packedPlane(page, RGB, palette instanceof Uint8Array ? 'u8' : 'u16')] : stored;
  const alpha = page.extra === ASSOCIATED_ALPHA ? 'premultiplied' : 'straight';
  const plain = meaningFor(palette ? RGB : channels, { ...colours, depth, alpha });
  const meaning = channels.includes('black') ? withFacts(plain, 'file', { kind: 'colour', inks: 'plain' }) : plain;
  // Renderers and scientific cameras write most float TIFFs.
  const isLikelyLinear = page.sampleFormat === FLOAT && meaning.origins.transfer === 'guess';
  return {
    planes,
    inverts,
    meaning: isLikelyLinear ? withFacts(meaning, 'guess', { transfer: 'linear' }) : meaning,
    workingBytes:
      bytesToUnpack(layout, pitch * height * (page.planar ? channels.length : 1)) +
      (palette || inverts ? first.pitch * height : 0),
    async unpack(compute, memory) {
      const unpacked = (await unpackPlanes(compute, memory, layout)).planes;
      if (palette) return [await applyPalette(compute, unpacked[0] as Plane, palette, 3)];
      if (!inverts) return unpacked;
      const [low, high] = nominalRange(first.type, depth);
      const inverted = compute.plane(first, first.pitch);
      await combinePlanes(compute, unpacked, inverted, { gains: [-1], offset: low + high });
      return [inverted];
    },
  };
}

/** ImageMagick tags every file with sRGB's primaries, whatever it holds, so those say nothing. */
function taggedColours({ primaries: corners, whitePoint }: TiffPage): SomeFacts | undefined {
  const primaries = corners && whitePoint && ([...corners, ...whitePoint] as unknown as Primaries);
  return primaries?.[7] && !samePrimaries(primaries, PRIMARIES.sRGB) ? { primaries } : undefined;
}

export async function pictureOf(file: InputFile, { directory }: TiffDirectory): Promise<Picture> {
  const job = { ...file.part(), directory };
  const page = await surveyed(() => codecs.surveyTiffPage(job));
  const { width, height, photometric, bits } = page;
  const { colours = taggedColours(page), colourTags } = await readMetadata(page);
  const { unpack, inverts, ...reading } = (photometric === YCBCR ? ycbcrReading : plainReading)(page, colours);
  return {
    ...reading,
    width,
    height,
    workingBytes: reading.workingBytes + page.tileBytes,
    facts: {
      orientation: validOrientation(page.orientation),
      colourTags: {
        ...colourTags,
        ...(page.extra === ASSOCIATED_ALPHA && { alpha: 'premultiplied' }),
        ...(photometric === WHITE_IS_ZERO && !inverts && { white: '0' }),
      },
      tags: {
        compression: page.compression,
        'stored as': `${bits}-bit ${photometric === PALETTE ? 'palette' : 'samples'}`,
      },
    },
    notes: inverts && bits > 1 ? [note('reading', `${file.path} stores white as 0, so its samples are inverted.`)] : [],
    async decode(compute) {
      const [rows] = await rowsFrom(compute, () => codecs.decodeTiff(job));
      return { planes: await unpack(compute, (rows as Placed).memory) };
    },
  };
}

/** Some writers round a file's length up, and tifffile ends a stack with an unused copy of its first page's values. */
async function isSlack(file: InputFile, { items, samplesStart, end }: TiffSurvey): Promise<boolean> {
  const bytes = file.size - end;
  if (bytes > MAX_COPIED_BYTES) return false;
  const rest = await file.bytes(end, bytes);
  return (
    (bytes < ALIGNMENT && !rest.some(Boolean)) ||
    (items.length > 1 && file.head.subarray(0, samplesStart).includes(rest))
  );
}

export const endOfTiff = async (file: InputFile, survey: TiffSurvey): Promise<number> =>
  (await isSlack(file, survey)) ? file.size : survey.end;

/** The pages of a file are its frames, and so are the full pictures in its SubIFDs. */
export async function open(file: InputFile): Promise<Contents> {
  const survey = await surveyed(() => codecs.surveyTiff(file.part()));
  const { items, broken } = survey;
  const { pages, unread } = sortDirectories(items);
  const { path } = file;
  const lost = broken
    ? [note('reading', `${path} points to a further page that is missing or damaged.`, { path })]
    : [];
  return {
    frames: pages.length,
    async picture(frame) {
      const picture = await pictureOf(file, pages[frame] as TiffDirectory);
      return { ...picture, notes: [...(picture.notes ?? []), ...lost] };
    },
    unread,
    end: await endOfTiff(file, survey),
  };
}
