import { channelOf } from '../../model/image.ts';
import { withoutFacts } from '../../model/meaning.ts';
import { bytesPerSample } from '../../model/samples.ts';
import type { Image, Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { interleave } from '../../runtime/planes.ts';
import { codecs, rowsFrom } from '../codecs.ts';
import { PNG_SIGNATURE } from '../containers.ts';
import { contentOf, type Piece, type Prepared, type Target } from '../output.ts';
import { CAPACITIES } from './capacities.ts';
import { type Fitted, fitTo } from './fit.ts';
import { colourChunks, holdsPrimaries } from './png-colour.ts';

const PNG = CAPACITIES.png;
const COLOUR_TYPES = [0, 4, 2, 6];
const INDEXED = 3;

function bigEndian32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, ...data: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...data]);
  return Buffer.concat([bigEndian32(body.length - 4), body, bigEndian32(codecs.crc32(body))]);
}

/** An EXIF block whose one entry is the orientation. */
const exifOf = (orientation: number): Buffer =>
  Buffer.from(`4d4d002a00000008 0001 0112 0003 00000001 000${orientation}0000 00000000`.replaceAll(' ', ''), 'hex');

async function encode(compute: Compute, plane: Plane, colourType: number, extraChunks: Buffer[]): Promise<Piece[]> {
  const parts = await rowsFrom(compute, () => codecs.encodePng(plane));
  const format = Buffer.of(8 * bytesPerSample(plane.type), colourType, 0, 0, 0);
  const head = Buffer.concat([
    Buffer.from(PNG_SIGNATURE, 'latin1'),
    chunk('IHDR', bigEndian32(plane.width), bigEndian32(plane.height), format),
    ...extraChunks,
  ]);
  return [head, ...parts.map(({ memory, pitch }) => ({ memory, bytes: pitch })), chunk('IEND')];
}

async function piecesOf(compute: Compute, { image, channels }: Fitted): Promise<Piece[]> {
  const plane = await interleave(
    compute,
    channels.map((name) => channelOf(image, name)),
    channels,
  );
  const orientation = image.file?.orientation ?? 1;
  const stated = { ...(await colourChunks(image)), ...(orientation > 1 && { eXIf: exifOf(orientation) }) };
  const extra = Object.entries(stated).map(([type, data]) => chunk(type, data));
  return encode(compute, plane, COLOUR_TYPES[channels.length - 1] as number, extra);
}

/** A plane of u8 indices into a palette of RGB triples. */
export async function indexedPng(compute: Compute, plane: Plane, palette: Uint8Array): Promise<Prepared['content']> {
  return contentOf(...(await encode(compute, plane, INDEXED, [chunk('PLTE', Buffer.from(palette))])));
}

export async function prepare(compute: Compute, given: Image, target: Target): Promise<Prepared> {
  const { image: fitted, channels } = await fitTo(compute, given, PNG, target);
  const image = holdsPrimaries(fitted) ? fitted : { ...fitted, meaning: withoutFacts(fitted.meaning, 'primaries') };
  return { content: contentOf(...(await piecesOf(compute, { image, channels }))), image, keeping: PNG };
}
