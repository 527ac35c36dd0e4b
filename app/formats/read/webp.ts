import type { Size } from '../../model/geometry.ts';
import { checkSize } from '../../model/limits.ts';
import type { Plane } from '../../runtime/addon.ts';
import { usualChannels } from '../../runtime/arrays.ts';
import type { Compute } from '../../runtime/compute.ts';
import { Animation, type Cel } from '../animation.ts';
import { codecs, type Placed, rowsFrom } from '../codecs.ts';
import { CUT_SHORT, damaged } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { meaningFor, readMetadata } from '../metadata.ts';
import { packedPlane } from '../packing.ts';
import type { Contents, Picture } from '../reader.ts';

const [RIFF_HEADER, CHUNK_HEADER, FRAME_HEADER, MAX_METADATA_BYTES] = [12, 8, 16, 16 << 20];
const [ALPHA_FLAG, NO_BLEND_FLAG, DISPOSE_FLAG] = [0x10, 2, 1];

interface Chunk {
  type: string;
  start: number;
  end: number;
  /** Its first bytes, and zeros where it has none. */
  head: Buffer;
}

async function chunksOf(file: InputFile, end: number): Promise<Chunk[]> {
  const chunks: Chunk[] = [];
  for (let at = RIFF_HEADER; at + CHUNK_HEADER <= end; ) {
    const wanted = CHUNK_HEADER + FRAME_HEADER + 4;
    const bytes = Buffer.concat([await file.bytes(at, wanted)], wanted);
    const [type, start, length] = [bytes.toString('latin1', 0, 4), at + CHUNK_HEADER, bytes.readUInt32LE(4)];
    if (start + length > end) throw damaged(CUT_SHORT);
    chunks.push({ type, start, end: start + length, head: bytes.subarray(CHUNK_HEADER) });
    at = start + length + (length % 2);
  }
  return chunks;
}

const sizeAt = (head: Buffer, at: number): Size => ({
  width: head.readUIntLE(at, 3) + 1,
  height: head.readUIntLE(at + 3, 3) + 1,
});

function storedSize({ type, head }: Chunk): Size {
  if (type === 'VP8 ') return { width: head.readUInt16LE(6) & 0x3fff, height: head.readUInt16LE(8) & 0x3fff };
  const bits = head.readUInt32LE(1);
  return { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1 };
}

export async function open(file: InputFile): Promise<Contents> {
  const end = file.head.readUInt32LE(4) + CHUNK_HEADER;
  file.checkHolds(end);
  const chunks = await chunksOf(file, end);
  const ofType = (...types: string[]): Chunk[] => chunks.filter(({ type }) => types.includes(type));
  const [[extended], frames, pictures] = [ofType('VP8X'), ofType('ANMF'), ofType('VP8 ', 'VP8L')];
  const isAnimated = extended !== undefined && frames.length > 0;
  const first = isAnimated ? frames[0] : pictures[0];
  if (!first) throw damaged('it has no pixel data');
  const size = extended ? sizeAt(extended.head, 4) : storedSize(first);
  checkSize(file.path, size.width, size.height);
  const flags = first.type === 'VP8L' ? first.head[4] : extended?.head[0];
  const channels = usualChannels(isAnimated || (flags ?? 0) & ALPHA_FLAG || ofType('ALPH').length > 0 ? 4 : 3);

  const decodePart = async (compute: Compute, { width, height }: Size, start: number, stop: number): Promise<Plane> => {
    const job = { ...file.part(start, stop), width, height, channels: channels.length };
    const [rows] = await rowsFrom(compute, () => codecs.decodeWebp(job));
    return { ...packedPlane({ width, height }, channels, 'u8'), ...(rows as Placed) };
  };
  const celOf = ({ head, start, end: stop }: Chunk): Cel => ({
    rect: { x: 2 * head.readUIntLE(0, 3), y: 2 * head.readUIntLE(3, 3), ...sizeAt(head, 6) },
    blends: !(head.readUInt8(15) & NO_BLEND_FLAG),
    disposal: head.readUInt8(15) & DISPOSE_FLAG ? 'clear' : 'keep',
    decode: (compute) => decodePart(compute, sizeAt(head, 6), Math.min(start + FRAME_HEADER, stop), stop),
  });
  const plane = packedPlane(size, channels, 'u8');
  const animation = isAnimated ? new Animation(plane, frames.map(celOf)) : undefined;

  const contentOf = ([chunk]: Chunk[]): Promise<Buffer> | undefined =>
    chunk && file.bytes(chunk.start, Math.min(chunk.end - chunk.start, MAX_METADATA_BYTES));
  const { colours, ...metadata } = await readMetadata({
    icc: await contentOf(ofType('ICCP')),
    exif: await contentOf(ofType('EXIF')),
  });
  const picture = (frame: number): Picture => {
    const stored = frames[frame]?.head.toString('latin1', FRAME_HEADER) ?? first.type;
    return {
      ...size,
      planes: [plane],
      meaning: meaningFor(channels, { ...colours, alpha: 'straight' }),
      facts: { ...metadata, tags: { compression: stored === 'VP8L' ? 'lossless' : 'lossy' } },
      workingBytes: end + 4 * size.width * size.height + (animation?.workingBytes ?? 0),
      decode: async (compute) => ({
        planes: [await (animation?.draw(compute, frame) ?? decodePart(compute, size, 0, end))],
      }),
    };
  };
  const further = isAnimated ? pictures : [...pictures.slice(1), ...frames];
  return {
    frames: isAnimated ? frames.length : 1,
    picture,
    unread: [{ what: 'of further pictures', spans: further.flatMap((chunk) => [chunk.start, chunk.end]) }],
    end,
    close: () => animation?.close(),
  };
}
