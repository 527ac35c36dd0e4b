import { rowBytes } from '../../model/image.ts';
import { bitStream, interleaved, storedPlane } from '../../model/raw/fields.ts';
import { SAMPLE_ARRAYS } from '../../model/samples.ts';
import { addon, type Plane } from '../../runtime/addon.ts';
import { usualChannels } from '../../runtime/arrays.ts';
import { CUT_SHORT, damaged, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { meaningFor } from '../metadata.ts';
import { applyPalette, packedPlane, uncompressed } from '../packing.ts';
import { type Contents, type Picture, still } from '../reader.ts';
import { type NetpbmHeader, parseNetpbmHeader } from './netpbm-header.ts';

const MAX_PLAIN_BYTES = 2 ** 29;
const MAX_TRAILER_BYTES = 4096;
const [LINE_FEED, RETURN, SPACE, HASH, ZERO] = Buffer.from('\n\r #0') as unknown as [
  number,
  number,
  number,
  number,
  number,
];
const WHITE_THEN_BLACK = Uint8Array.of(255, 0);

/** The samples, and where in the file they end. */
type Stored = [picture: Omit<Picture, 'meaning'>, end: number];
type Shape = Pick<Plane, 'width' | 'height' | 'channels'> & { type: 'u8' | 'u16' };

/** Decimal numbers; in PBM single digits, which need no blanks between them. Only reading them all finds their end. */
async function readPlain(file: InputFile, header: NetpbmHeader, shape: Shape): Promise<Stored> {
  if (file.size > MAX_PLAIN_BYTES) throw unsupported(`plain text is limited to ${MAX_PLAIN_BYTES} bytes`);
  const text = await file.bytes(header.startFor(Infinity), file.size);
  const count = shape.width * shape.height * shape.channels.length;
  if (count > text.length) throw damaged(CUT_SHORT);
  const samples = new SAMPLE_ARRAYS[shape.type](count);
  const digitAt = (at: number): number => ((text[at] ?? 0) - ZERO) >>> 0;
  let at = 0;
  for (let done = 0; done < count; ) {
    const character = text[at];
    if (character === undefined) throw damaged(CUT_SHORT);
    if (character === HASH) {
      while (at < text.length && text[at] !== LINE_FEED && text[at] !== RETURN) at++;
    } else if (character <= SPACE) {
      at++;
    } else {
      if (digitAt(at) > 9) throw damaged('it has something other than a number among its samples');
      let value = digitAt(at++);
      while (header.kind !== '1' && digitAt(at) <= 9) value = 10 * value + digitAt(at++);
      if (value > header.scale) throw damaged(`a sample is ${value}, over the stated maximum of ${header.scale}`);
      samples[done++] = value;
    }
  }
  const plane = packedPlane(shape, shape.channels, shape.type);
  const picture: Stored[0] = {
    width: shape.width,
    height: shape.height,
    planes: [plane],
    workingBytes: 0,
    decode: async (compute) => ({ planes: [{ ...plane, offset: 0, memory: compute.own(addon.upload(samples)) }] }),
  };
  const blanks = /^(\s|#[^\r\n]*)*/.exec(text.toString('latin1', at, at + MAX_TRAILER_BYTES))?.[0].length ?? 0;
  const hasMore = at + blanks < text.length;
  return [picture, file.size - (hasMore ? text.length - at : 0)];
}

function readBinary(file: InputFile, header: NetpbmHeader, shape: Shape): Stored {
  const isBitmap = header.kind === '4';
  const pitch = isBitmap ? Math.ceil(shape.width / 8) : rowBytes(shape);
  const fields = isBitmap ? bitStream(shape.channels, 1) : interleaved(shape.channels, shape.type, true);
  const bytes = pitch * shape.height;
  const start = header.startFor(bytes);
  return [uncompressed(file, start, bytes, [storedPlane(shape, fields, pitch)]), start + bytes];
}

export function typeForMaximum(maximum: number): Shape['type'] {
  if (!Number.isInteger(maximum) || maximum < 1 || maximum > 65535)
    throw damaged(`its maximum is ${maximum}, not 1 to 65535`);
  return maximum > 255 ? 'u16' : 'u8';
}

/** `maximum` is the code of white. */
export function withMaximum(stored: Stored[0], maximum: number): Picture {
  const depth = 32 - Math.clz32(maximum);
  const white = maximum === 2 ** depth - 1 ? undefined : maximum;
  const channels = stored.planes.flatMap((plane) => plane.channels);
  return {
    ...stored,
    meaning: meaningFor(channels, { depth: depth % 8 ? depth : undefined, white, alpha: 'straight' }),
    facts: { tags: { maximum: String(maximum) }, colourTags: white ? { white: String(white) } : {} },
  };
}

export async function open(file: InputFile): Promise<Contents> {
  const header = await parseNetpbmHeader(file);
  const { kind, width, height, scale } = header;
  const channels = usualChannels('36'.includes(kind) ? 3 : 1);
  const shape: Shape = { width, height, channels, type: typeForMaximum(scale) };
  const [stored, end] = await ('123'.includes(kind) ? readPlain : readBinary)(file, header, shape);
  if ('14'.includes(kind)) {
    const decode: Picture['decode'] = async (compute) => {
      const [bits] = (await stored.decode(compute)).planes;
      return { planes: [await applyPalette(compute, bits as Plane, WHITE_THEN_BLACK, 1)] };
    };
    const workingBytes = stored.workingBytes + width * height;
    return still({ ...stored, meaning: meaningFor(channels), workingBytes, decode }, end);
  }
  return still(withMaximum(stored, scale), end);
}
