// Sensor dumps: a Bayer mosaic shows in the diagonal of its greens, and MIPI packing in its bytes of low bits.
import type { Pair } from '../../../model/geometry.ts';
import { planLayout } from '../../../model/raw/layout.ts';
import { findPixelFormat, type PixelFormat } from '../../../model/raw/pixel-formats.ts';
import type { Region } from '../../../model/raw/regions.ts';
import { samplesIn } from './picture.ts';
import { spread } from './pitch.ts';

const POINTS = 300;
const ACROSS = 0.7548776662466927;
/** For being a mosaic at all, as its single channel earns nothing by its colours. */
const REWARD = 4;
const PACKINGS = ['bayer_*8', 'bayer_*16le', 'bayer_*16be', 's*10p', 's*12p', 's*14p'];

/** The upper left of the first frame, which is picture whatever the padding. */
interface Corner {
  data: Buffer;
  pitch: number;
  offset: number;
  rows: number;
}

/** How far apart the greens of a cell are, against its other neighbours, and on which diagonal they lie. */
function cellsOf(
  { data, pitch, offset, rows }: Corner,
  packing: string,
): { likeness: number; greenFirst: boolean; warmth: number } {
  const format = findPixelFormat(packing.replace('*', 'rggb')) as PixelFormat;
  const { pixels, bytes } = format.regions[0] as Region;
  const width = Math.floor(pitch / 2 / bytes) * pixels;
  const at = samplesIn(data, planLayout({ format: format.name, width, height: rows, pitch, offset }, 'raw', format));
  const cells = Array.from({ length: POINTS }, (_, point) => [
    2 * Math.floor((width / 2 - 1) * spread(point, ACROSS)),
    2 * Math.floor(((rows >> 1) - 1) * spread(point)),
  ]) as Pair[];
  const sum = (term: (x: number, y: number) => number): number =>
    cells.reduce((total, [x, y]) => total + term(x, y), 0);
  /** From the sample at `column` of a cell's top row to the one `right` and `down` of it. */
  const step = (column: number, right: number, down: number): number =>
    sum((x, y) => Math.sqrt(Math.abs(at(x + column, y) - at(x + column + right, y + down))));
  // Dim colours step less than bright ones, so each is measured against itself two rows on.
  const slant = (column: number): number => (step(column, -1, 1) + step(column, 1, 1)) / step(column, 0, 2);
  const greenFirst = slant(2) < slant(1);
  const [green, other] = greenFirst ? [2, 1] : [1, 2];
  const diagonal = Math.max(step(green, -1, 1), step(green, 1, 1));
  // Any picture at a wrong pitch has one smooth diagonal. A mosaic has two, and each of its colours is a picture.
  const twoDown = step(green, 0, 2);
  const isCoherent = twoDown > 0 && diagonal < 1.3 * twoDown && step(other, 0, 2) < 2 * twoDown;
  return {
    likeness: isCoherent ? diagonal / Math.min(step(green, 1, 0), step(green, 0, 1)) : Infinity,
    greenFirst,
    warmth: sum((x, y) => at(x + other, y) - at(x + green, y + 1)),
  };
}

/** The fewest bits that hold the words, and then more, since a dark picture does not reach its top bits. */
function depthsOf({ data, pitch, offset, rows }: Corner, packing: string): string[] {
  if (!packing.includes('16')) return [packing];
  let most = 0;
  for (let point = 0; point < POINTS; point++) {
    const at = offset + pitch * Math.floor(rows * spread(point)) + 2 * Math.floor((pitch / 4) * spread(point, ACROSS));
    most = Math.max(most, packing.endsWith('be') ? data.readUInt16BE(at) : data.readUInt16LE(at));
  }
  return [10, 12, 14, 16].filter((depth) => most < 2 ** depth).map((depth) => packing.replace('16', `${depth}`));
}

const cornerOf = (data: Buffer, pitch: number, offset: number): Corner | undefined => {
  const rows = Math.min(Math.floor((0.75 * (data.length - offset)) / pitch), pitch >> 2);
  return rows >= 8 && pitch >= 32 && pitch <= 1 << 16 ? { data, pitch, offset, rows } : undefined;
};

/** The mosaic formats that suit the rows, with their costs. Empty if they hold no mosaic. */
export function mosaicFormats(data: Buffer, pitch: number, offset: number): [string, number][] {
  const corner = cornerOf(data, pitch, offset);
  if (!corner) return [];
  const readings = PACKINGS.filter((packing) => !packing.includes('16') || pitch % 2 === 0).map((packing) => ({
    packing,
    ...cellsOf(corner, packing),
  }));
  const { packing, likeness, greenFirst, warmth } = readings.reduce((a, b) => (b.likeness < a.likeness ? b : a));
  if (!(likeness < 0.88)) return [];
  // Nothing but a scene's warmth tells red from blue.
  const patterns = greenFirst ? ['grbg', 'gbrg'] : ['rggb', 'bggr'];
  if (warmth < 0) patterns.reverse();
  return depthsOf(corner, packing).flatMap((name, deeper) =>
    patterns.map((pattern, colder): [string, number] => [name.replace('*', pattern), deeper + 0.5 * colder - REWARD]),
  );
}

/** Grey in MIPI's packing, whose bytes of low bits are far rougher than the rest. */
export function packedGrey(data: Buffer, pitch: number, offset: number): [string, number][] {
  const corner = cornerOf(data, pitch, offset);
  if (!corner) return [];
  return ['y10p', 'y12p', 'y14p'].flatMap((name): [string, number][] => {
    const { pixels, bytes } = (findPixelFormat(name) as PixelFormat).regions[0] as Region;
    const steps = Array.from({ length: bytes }, (_, byte) => {
      let sum = 0;
      for (let point = 0; point < POINTS; point++) {
        const group = Math.floor((pitch / 2 / bytes) * spread(point, ACROSS));
        const at = offset + pitch * Math.floor(corner.rows * spread(point)) + group * bytes + byte;
        sum += Math.abs((data[at] as number) - (data[at + pitch] as number));
      }
      return sum;
    });
    return Math.min(...steps.slice(pixels)) > 3 * Math.max(...steps.slice(0, pixels)) ? [[name, -REWARD]] : [];
  });
}
