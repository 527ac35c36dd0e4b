import type { Size } from '../../model/geometry.ts';
import { ALPHA, rowBytes } from '../../model/image.ts';
import { checkSize } from '../../model/limits.ts';
import { note } from '../../model/notes.ts';
import type { Plane } from '../../runtime/addon.ts';
import { usualChannels } from '../../runtime/arrays.ts';
import type { Compute } from '../../runtime/compute.ts';
import { schedule } from '../../runtime/scheduler.ts';
import type { Cel } from '../animation.ts';
import { codecs, type Placed, type PngChunks, type PngHeader, type PngSurvey, rowsFrom, surveyed } from '../codecs.ts';
import { CUT_SHORT, damaged, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { meaningFor } from '../metadata.ts';
import { applyPalette, packedPlane } from '../packing.ts';
import type { Contents, Picture } from '../reader.ts';
import { pngMetadata } from './png-colours.ts';

const PALETTE = 3;
const COLOUR_TYPES: Partial<Record<number, { channels: number; depths: number[] }>> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  [PALETTE]: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};
const HEADER_END = 33;
const [CONTROL_BYTES, MAX_DEFLATE_RATIO] = [26, 1032];
const DISPOSALS = ['keep', 'clear', 'restore'] as const;

type Header = PngHeader & { colourType: number };
type Run = PngSurvey['items'][0];

function parseHeader({ head, path }: InputFile): Header {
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

const paletteOf = ({ PLTE = Buffer.alloc(0) }: PngChunks): number[] =>
  Array.from({ length: Math.min(Math.floor(PLTE.length / 3), 256) }, (_, index) => PLTE.readUIntBE(3 * index, 3));

/** Whether the chunk names one colour of grey or RGB as transparent. */
const isKey = (chunk: Buffer | undefined, channels: number): chunk is Buffer =>
  channels % 2 === 1 && chunk?.length === 2 * channels;

/** Grey of under 8 bits fills a byte, and a transparent colour becomes alpha, so that equal pictures read alike. */
async function expand(compute: Compute, stored: Plane, depth: number, { tRNS }: PngChunks): Promise<Plane> {
  const gain = depth < 8 ? 255 / (2 ** depth - 1) : 1;
  const greys = (): Uint8Array => Uint8Array.from({ length: 2 ** depth }, (_, code) => code * gain);
  const source = gain > 1 ? await applyPalette(compute, stored, greys(), 1) : stored;
  if (!isKey(tRNS, source.channels.length)) return source;
  const key = source.channels.map((_, index) => (tRNS.readUInt16BE(2 * index) % 2 ** depth) * gain);
  const shape = { ...source, channels: [...source.channels, ALPHA] };
  const target = compute.plane(shape, rowBytes(shape));
  await compute.call(() => codecs.keyToAlpha({ source, key, target }));
  return target;
}

async function decodeRun(
  compute: Compute,
  file: InputFile,
  header: Header,
  chunks: PngChunks,
  run: Run,
): Promise<Plane> {
  const [rows] = await rowsFrom(compute, () => codecs.decodePng({ ...header, ...file.part(run.start, run.end) }));
  const shape = packedPlane(header, usualChannels(header.channels), header.depth > 8 ? 'u16' : 'u8');
  const stored = { ...shape, ...(rows as Placed) };
  return header.colourType === PALETTE
    ? withPalette(compute, stored, chunks)
    : expand(compute, stored, header.depth, chunks);
}

function celOf(run: Run, decode: (compute: Compute, size: Size, run: Run) => Promise<Plane>): Cel {
  const { control } = run;
  const disposal = control.length === CONTROL_BYTES && DISPOSALS[control.readUInt8(24)];
  if (!disposal) throw damaged('one of its fcTL chunks is not valid');
  const size = { width: control.readUInt32BE(4), height: control.readUInt32BE(8) };
  const rect = { ...size, x: control.readUInt32BE(12), y: control.readUInt32BE(16) };
  return { rect, blends: control.readUInt8(25) > 0, disposal, decode: (compute) => decode(compute, size, run) };
}

/** The frames are the still picture, and then those of an animation that are not that picture. */
export async function open(file: InputFile): Promise<Contents> {
  const header = parseHeader(file);
  const { width, height, depth, colourType } = header;
  const survey = await surveyed(() => codecs.surveyPng(file.part()));
  const { items: runs, tRNS, acTL, sBIT, hasEndChunk } = survey;
  const critical = Object.keys(survey).find((type) => /^[A-Z]/.test(type) && type !== 'IHDR' && type !== 'PLTE');
  if (critical) throw unsupported(`it has the unknown critical chunk ${critical}`);
  const first = runs[0] as Run;
  const storedBytes = (width * height * header.channels * depth) / 8;
  if (storedBytes / MAX_DEFLATE_RATIO > first.end - first.start) throw damaged(CUT_SHORT);
  const animated = first.control.length > 0 ? runs : runs.slice(1);
  if (!hasEndChunk && acTL?.length === 8 && animated.length < acTL.readUInt32BE(0)) throw damaged('it is cut short');

  const count = colourType === PALETTE ? (tRNS ? 4 : 3) : header.channels + Number(isKey(tRNS, header.channels));
  const plane = packedPlane(header, usualChannels(count), depth > 8 ? 'u16' : 'u8');
  const decode = (compute: Compute, size: Size, run: Run): Promise<Plane> =>
    decodeRun(compute, file, { ...header, ...size }, survey, run);
  const cels = runs.length > 1 ? animated.map((run) => celOf(run, decode)) : undefined;
  const animation = cels && new (await import('../animation.ts')).Animation(plane, cels);
  const { colours, ...metadata } = await pngMetadata(survey);
  const isInPlace = count === header.channels && depth >= 8 && !header.interlaced;
  const { path } = file;
  const picture = (frame: number): Picture => ({
    width,
    height,
    planes: [plane],
    meaning: meaningFor(plane.channels, { ...colours, alpha: 'straight' }),
    facts: {
      ...metadata,
      ...(colourType === PALETTE && { palette: paletteOf(survey) }),
      tags: {
        'stored as': `${depth}-bit ${colourType === PALETTE ? 'palette' : 'samples'}`,
        ...(header.interlaced && { interlace: 'Adam7' }),
        ...(sBIT && { 'significant bits': sBIT.subarray(0, 4).join(' ') }),
      },
    },
    notes: hasEndChunk ? [] : [note('reading', `${path} lacks its end chunk, but no pixel is missing.`, { path })],
    workingBytes: first.end + (isInPlace ? 0 : storedBytes + width * height) + (animation?.workingBytes ?? 0),
    async decode(compute) {
      const drawn = frame > 0 && animation?.draw(compute, frame + animated.length - runs.length);
      return { planes: [await (drawn || decode(compute, header, first))] };
    },
  });
  return {
    frames: runs.length,
    picture,
    unread: [{ what: 'of a gain map or layers', spans: survey.embedded }],
    end: survey.fileEnd,
    async verify() {
      for (const { start, end } of runs) await schedule({}, () => codecs.verifyPng(file.part(start, end)));
      return hasEndChunk > 0;
    },
    close: () => animation?.close(),
  };
}
