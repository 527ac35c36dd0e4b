import { type Rect, sameSize } from '../../model/geometry.ts';
import { checkSize } from '../../model/limits.ts';
import { usualChannels } from '../../runtime/arrays.ts';
import { Animation, type Cel } from '../animation.ts';
import { codecs, type Placed, rowsFrom } from '../codecs.ts';
import { CUT_SHORT, damaged } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { meaningFor, readMetadata } from '../metadata.ts';
import { applyPalette, packedPlane } from '../packing.ts';
import type { Contents, Picture } from '../reader.ts';

const [EXTENSION, IMAGE, TRAILER] = [0x21, 0x2c, 0x3b];
const [CONTROL, APPLICATION] = [0xf9, 0xff];
const [HEADER_BYTES, DESCRIPTOR_BYTES, WINDOW_BYTES, OPAQUE] = [13, 10, 1 << 20, 255];
const PROFILE_NAME = 'ICCRGBG1012';
const DISPOSALS: Partial<Record<number, Cel['disposal']>> = { 2: 'clear', 3: 'restore' };
/** A code of 12 bits stands for this many pixels at the most. */
const MOST_PIXELS_A_BYTE = 4096;

/** Reads a file from its start to its end, a large piece at a time. */
class Walker {
  at = 0;
  private window: Buffer = Buffer.alloc(0);
  private start = 0;

  constructor(private readonly file: InputFile) {}

  async take(bytes: number): Promise<Buffer> {
    this.file.checkHolds(this.at + bytes);
    if (this.at + bytes > this.start + this.window.length)
      [this.start, this.window] = [this.at, await this.file.bytes(this.at, WINDOW_BYTES)];
    this.at += bytes;
    return Buffer.from(this.window.subarray(this.at - bytes - this.start, this.at - this.start));
  }

  /** Passes blocks, each led by its length, up to the empty one. They are added to `kept`, if that is given. */
  async passBlocks(kept?: Buffer[]): Promise<void> {
    for (;;) {
      const known = this.window[this.at - this.start];
      const length = known ?? (await this.take(1)).readUInt8();
      if (known !== undefined) this.at++;
      if (length === 0) return;
      if (kept) kept.push(await this.take(length));
      else this.at += length;
    }
  }

  async palette(flags: number): Promise<Buffer | undefined> {
    return flags & 0x80 ? this.take(6 << (flags & 7)) : undefined;
  }
}

interface Frame extends Pick<Cel, 'rect' | 'disposal'> {
  start: number;
  end: number;
  palette: Buffer | undefined;
  transparent: number | undefined;
}

async function frameAt(walker: Walker, control: Buffer | undefined, shared: Buffer | undefined): Promise<Frame> {
  const start = walker.at - 1;
  const descriptor = await walker.take(DESCRIPTOR_BYTES - 1);
  const [x, y, width, height] = [0, 2, 4, 6].map((at) => descriptor.readUInt16LE(at)) as [
    number,
    number,
    number,
    number,
  ];
  const palette = (await walker.palette(descriptor.readUInt8(8))) ?? shared;
  await walker.take(1);
  await walker.passBlocks();
  if (width * height > MOST_PIXELS_A_BYTE * (walker.at - start)) throw damaged(CUT_SHORT);
  const flags = control?.[0] ?? 0;
  const [disposal, transparent] = [DISPOSALS[(flags >> 2) & 7] ?? 'keep', flags & 1 ? control?.[3] : undefined];
  return { start, end: walker.at, rect: { x, y, width, height }, palette, disposal, transparent };
}

async function framesOf(walker: Walker, shared: Buffer | undefined): Promise<{ frames: Frame[]; icc?: Buffer }> {
  const found: { frames: Frame[]; icc?: Buffer } = { frames: [] };
  for (let control: Buffer | undefined; ; ) {
    const kind = (await walker.take(1)).readUInt8();
    if (kind === TRAILER) return found;
    if (kind === IMAGE) {
      found.frames.push(await frameAt(walker, control, shared));
      control = undefined;
    } else if (kind === EXTENSION) {
      const [label, blocks] = [(await walker.take(1)).readUInt8(), [] as Buffer[]];
      await walker.passBlocks(blocks);
      if (label === CONTROL) control = blocks[0];
      if (label === APPLICATION && blocks[0]?.toString('latin1') === PROFILE_NAME)
        found.icc = Buffer.concat(blocks.slice(1));
    } else if (kind !== 0) throw damaged('it has a block of no known kind');
  }
}

/** The transparent index may lie just past the palette's end. */
function coloursOf({ palette = Buffer.alloc(0), transparent = -1 }: Frame, count: number): Uint8Array {
  if (count === 3) return palette;
  return Uint8Array.from({ length: 4 * Math.max(palette.length / 3, transparent + 1) }, (_, at) => {
    const [index, channel] = [at >> 2, at & 3];
    return channel < 3 ? (palette[3 * index + channel] ?? 0) : index === transparent ? 0 : OPAQUE;
  });
}

export async function open(file: InputFile): Promise<Contents> {
  const walker = new Walker(file);
  const header = await walker.take(HEADER_BYTES);
  const { frames, icc } = await framesOf(walker, await walker.palette(header.readUInt8(10)));
  const first: Rect | undefined = frames[0]?.rect;
  if (!first) throw damaged('it has no pixel data');
  // Browsers let the first frame enlarge the canvas.
  const size = {
    width: Math.max(header.readUInt16LE(6), first.x + first.width),
    height: Math.max(header.readUInt16LE(8), first.y + first.height),
  };
  checkSize(file.path, size.width, size.height);
  const hasAlpha =
    !sameSize(first, size) ||
    frames.some(
      ({ transparent, disposal }, index) =>
        transparent !== undefined || (disposal !== 'keep' && index < frames.length - 1),
    );
  const plane = packedPlane(size, usualChannels(hasAlpha ? 4 : 3), 'u8');
  const celOf = (frame: Frame): Cel => ({
    ...frame,
    blends: frame.transparent !== undefined,
    async decode(compute) {
      const { width, height } = frame.rect;
      const job = { ...file.part(frame.start, frame.end), width, height, pixelBytes: 1 };
      const [rows] = await rowsFrom(compute, () => codecs.decodeGif(job));
      const indices = { ...packedPlane(frame.rect, ['y'], 'u8'), ...(rows as Placed) };
      return applyPalette(compute, indices, coloursOf(frame, plane.channels.length), plane.channels.length);
    },
  });
  const animation = new Animation(plane, frames.map(celOf));
  const { colours, ...facts } = await readMetadata({ icc });
  const picture = (frame: number): Picture => ({
    ...size,
    planes: [plane],
    meaning: meaningFor(plane.channels, { ...colours, alpha: 'straight' }),
    facts,
    workingBytes: size.width * size.height + animation.workingBytes,
    decode: async (compute) => ({ planes: [await animation.draw(compute, frame)] }),
  });
  return { frames: frames.length, picture, unread: [], end: walker.at, close: () => animation.close() };
}
