import { type Pair, type Size, subsampledRect, wholeOf } from '../../model/geometry.ts';
import { MAIN_LAYER } from '../../model/layers.ts';
import { checkSize } from '../../model/limits.ts';
import { type Meaning, type SomeFacts, withFacts, ycbcrMeaning } from '../../model/meaning.ts';
import { type Field, type Slot, type StoredPlane, storedPlane, type Word, wordField } from '../../model/raw/fields.ts';
import type { Plane } from '../../runtime/addon.ts';
import { damaged, unsupported } from '../faults.ts';
import { gapsIn, type InputFile } from '../input.ts';
import { layeredIfMany, layerOf } from '../layers.ts';
import { meaningFor, withUsualTransfer } from '../metadata.ts';
import { uncompressed, unpackPlanes } from '../packing.ts';
import type { Contents, Picture } from '../reader.ts';

const [HEADER_BYTES, FIRST_ELEMENT, ELEMENT_BYTES, MAX_ELEMENTS, UNDEFINED] = [1408, 780, 72, 8, 0xffffffff];
const [PACKED, FILLED_FROM_TOP] = [0, 1];
/** Writers round a file's length up to a block of the disk, with zeros. */
const MAX_PADDING_BYTES = 8192;

/** The samples of the shortest run of pixels that repeats, by the element's descriptor. */
const ORDERS: Partial<Record<number, string>> = {
  ...{ 0: 'y', 1: 'r', 2: 'g', 3: 'b', 4: 'a', 6: 'y', 8: 'depth', 50: 'r g b', 51: 'r g b a', 52: 'a b g r' },
  ...{ 100: 'cb y cr y', 101: 'cb y a cr y a', 102: 'cb y cr', 103: 'cb y cr a' },
};
const CURVES = ', printing density, linear, logarithmic, , SMPTE 274M, BT.709, BT.601, BT.601'.split(', ');
const MATRICES: Partial<Record<number, SomeFacts['matrix']>> = { 5: 'bt709', 6: 'bt709', 7: 'bt601', 8: 'bt601' };
/** EXIF's number for each of DPX's. */
const ORIENTATIONS = [1, 2, 4, 3, 5, 6, 8, 7];

interface Element extends Size {
  order: string[];
  bits: number;
  packing: number;
  bigEndian: boolean;
}

/** Where each sample of a row lies. The pattern repeats after `period` samples. */
interface Packing {
  word: Word;
  period: number;
  slotOf(sample: number): Slot;
  bytesOf(samples: number): number;
}

const isBitStream = ({ bits, packing }: Element): boolean => packing === PACKED && (bits === 10 || bits === 12);

function packingOf(element: Element): Packing {
  const { bits, packing, order } = element;
  if (isBitStream(element)) {
    const slotOf = (sample: number): Slot => ({ byte: (sample * bits) >> 3, shift: (sample * bits) % 8 });
    return { word: 'u16', period: 4, slotOf, bytesOf: (samples) => Math.ceil((samples * bits) / 8) };
  }
  if (bits === 10) {
    // A lone channel fills each word from its lowest bits up, and any others from the highest down.
    const placeOf = (sample: number): number => (order.length === 1 ? sample % 3 : 2 - (sample % 3));
    const lowest = packing === FILLED_FROM_TOP ? 2 : 0;
    const slotOf = (sample: number): Slot => ({
      byte: 4 * Math.floor(sample / 3),
      shift: lowest + 10 * placeOf(sample),
    });
    return { word: 'u32', period: 3, slotOf, bytesOf: (samples) => 4 * Math.ceil(samples / 3) };
  }
  const word = ({ 8: 'u8', 12: 'u16', 16: 'u16', 32: 'f32', 64: 'f64' } as const)[bits];
  if (!word) throw unsupported(`its samples have ${bits} bits`);
  const [bytes, shift] = [Math.ceil(bits / 8), bits === 12 && packing === FILLED_FROM_TOP ? 4 : 0];
  return {
    word,
    period: 1,
    slotOf: (sample) => ({ byte: bytes * sample, shift }),
    bytesOf: (samples) => bytes * samples,
  };
}

const pixelsInOrder = ({ order }: Element): number => Math.max(1, order.filter((name) => name === 'y').length);

function layoutOf(element: Element, { word, period, slotOf, bytesOf }: Packing, pitch: number): StoredPlane[] {
  const { order, bits } = element;
  const runs = order.length % period === 0 ? 1 : period;
  const samples = Array.from({ length: runs }, () => order).flat();
  const fieldOf = (name: string): Field => ({
    ...wordField(name, word, bytesOf(samples.length), 0, element.bigEndian && !isBitStream(element)),
    slots: samples.flatMap((each, sample) => (each === name ? [slotOf(sample)] : [])),
    ...(bits % 8 !== 0 && { bits, depth: bits }),
  });
  if (!order.includes('cb')) return [storedPlane(element, order.map(fieldOf), pitch)];
  return ['y', 'cb', 'cr', ...(order.includes('a') ? ['a'] : [])].map((name) => {
    const subsampling: Pair = [name.startsWith('c') ? pixelsInOrder(element) : 1, 1];
    return { ...storedPlane(subsampledRect(wholeOf(element), subsampling), [fieldOf(name)], pitch), subsampling };
  });
}

/** ffmpeg calls every picture linear, so only floats are taken to be. */
function meaningIn({ order, bits }: Element, curve: number, colorimetry: number): Meaning {
  const stated: SomeFacts = { depth: bits % 8 ? bits : undefined, transfer: MATRICES[curve] && 'bt709' };
  if (order.includes('cb')) {
    const guessed = ycbcrMeaning('guess', { matrix: 'bt709', range: 'limited', siting: 'left' });
    return withUsualTransfer(withFacts(guessed, 'file', { ...stated, siting: 'left', matrix: MATRICES[colorimetry] }));
  }
  const meaning = meaningFor(order, stated);
  return bits > 16 && !stated.transfer ? withFacts(meaning, 'guess', { transfer: 'linear' }) : meaning;
}

/** A stream of bits runs through words of 32, so big-endian ones are turned round first. */
function samplesOf(file: InputFile, start: number, element: Element, layout: StoredPlane[]) {
  const { pitch, height } = layout[0] as StoredPlane;
  const stored = uncompressed(file, start, pitch * height, layout);
  if (!isBitStream(element) || !element.bigEndian) return stored;
  const words = storedPlane({ width: Math.ceil(pitch / 4), height }, [wordField('y', 'f32', 4, 0, true)], pitch);
  const turned = uncompressed(file, start, pitch * height, [words]);
  const decode: typeof stored.decode = async (compute) =>
    unpackPlanes(compute, ((await turned.decode(compute)).planes[0] as Plane).memory, layout);
  return { ...stored, workingBytes: 2 * pitch * height, decode };
}

export async function open(file: InputFile): Promise<Contents> {
  const header = await file.header(0, HEADER_BYTES);
  const bigEndian = header.toString('latin1', 0, 4) === 'SDPX';
  const number = (at: number, bytes: number): number =>
    bigEndian ? header.readUIntBE(at, bytes) : header.readUIntLE(at, bytes);
  const defined = (at: number): number => (number(at, 4) === UNDEFINED ? 0 : number(at, 4));
  const [size, count] = [{ width: number(772, 4), height: number(776, 4) }, number(770, 2)];
  checkSize(file.path, size.width, size.height);
  if (count < 1 || count > MAX_ELEMENTS) throw damaged(`it has ${count} image elements`);

  const spans: number[] = [];
  const layers = Array.from({ length: count }, (_, index) => {
    const at = FIRST_ELEMENT + ELEMENT_BYTES * index;
    const [descriptor = 0, curve = 0, colorimetry = 0, bits = 0] = header.subarray(at + 20);
    const order = ORDERS[descriptor]?.split(' ');
    if (!order) throw unsupported(`its channels have the descriptor ${descriptor}`);
    if (number(at + 26, 2) === 1) throw unsupported('its samples are coded as run lengths');
    const element: Element = { ...size, order, bits, packing: number(at + 24, 2), bigEndian };
    const packing = packingOf(element);
    const start = (count > 1 && defined(at + 28)) || number(4, 4);
    if (start < HEADER_BYTES) throw damaged('its pixels start inside its header');
    const rowBytes = packing.bytesOf(Math.ceil(size.width / pixelsInOrder(element)) * order.length);
    // Rows ought to end with a whole word, but some writers leave that out.
    const isTight = start + rowBytes * size.height === file.size && !isBitStream(element);
    const pitch = isTight ? rowBytes : 4 * Math.ceil((rowBytes + defined(at + 32)) / 4);
    spans.push(start, start + pitch * size.height);
    const picture: Picture = {
      ...samplesOf(file, start, element, layoutOf(element, packing, pitch)),
      meaning: meaningIn(element, curve, colorimetry),
      facts: {
        orientation: ORIENTATIONS[number(768, 2)] ?? 1,
        colourTags: CURVES[curve] ? { transfer: CURVES[curve] } : {},
      },
    };
    return layerOf(index ? `element${index + 1}` : MAIN_LAYER, picture);
  });
  const last = Math.max(...spans);
  const padding = Math.min(number(16, 4), file.size) - last;
  const isPadded = padding > 0 && padding < MAX_PADDING_BYTES && !(await file.bytes(last, padding)).some(Boolean);
  const unread = [{ what: 'between its elements', spans: gapsIn(spans, Math.min(...spans), last, MAX_PADDING_BYTES) }];
  return { ...layeredIfMany(layers, isPadded ? last + padding : last), unread };
}
