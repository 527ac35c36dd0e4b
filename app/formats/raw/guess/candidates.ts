// The layouts of one pixel format and pitch that a file may have.
import type { Size } from '../../../model/geometry.ts';
import { MAX_PIXELS, MAX_SIDE } from '../../../model/limits.ts';
import { leastPitch, type Padding, planLayout, type RawLayout } from '../../../model/raw/layout.ts';
import type { PixelFormat } from '../../../model/raw/pixel-formats.ts';
import type { Region } from '../../../model/raw/regions.ts';
import { columnsInUse, isSpare, mayBeBorder, rowsInUse, type Use } from './padding.ts';
import { channelsIn } from './picture.ts';
import type { Seams } from './seams.ts';

export interface Candidate {
  layout: RawLayout;
  cost: number;
}

export interface Search {
  data: Buffer;
  fileBytes: number;
  format: PixelFormat;
  pitch: number;
  /** What the file's name says. */
  size: Size | undefined;
  seams: Pick<Seams, 'bar' | 'breaks'>;
}

export const MOST_ROWS = 8192;
/** For a layout that leaves bytes over. */
const UNEVEN = 3;
const ALIGNMENTS = [8, 16, 32, 64, 128, 256, 512];
const alignUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;

/** Those of cameras, screens and video, lying or upright. */
const USUAL_SHAPES = [1, 11 / 9, 5 / 4, 4 / 3, 3 / 2, 16 / 10, 16 / 9];

function hasUsualShape({ width, height }: Size): boolean {
  const [long, short] = [Math.max(width, height), Math.min(width, height)];
  return long % 2 === 0 && short % 2 === 0 && USUAL_SHAPES.some((shape) => Math.abs(long - shape * short) < 0.9);
}

/** Pictures run from tall 9:16 to wide 2.4:1. */
const shapeCost = ({ width, height }: Size): number =>
  1.5 * Math.max(Math.log2(width / height / 1.8), 0.6 * Math.log2(height / width), 0) +
  2 * Math.max(Math.abs(Math.log2(width / height)) - 1.4, 0) -
  1.2 * Number(hasUsualShape({ width, height }));

/** Rows may be tight or padded, and each of several planes may be aligned on its own. */
function pitchings({ format, pitch }: Search, width: number): { padding: Padding; cost: number }[] {
  const [first, second] = format.regions as [Region, Region?];
  const ways = [{ padding: { pitch } as Padding, cost: 0 }];
  if (second && width % 2 && leastPitch(first, width) === pitch) return [{ padding: {}, cost: 0 }];
  if (format.regions.length !== 3 || second?.pixels !== 2) return ways;
  const own = ALIGNMENTS.filter((unit) => pitch % unit === 0).map((unit) => alignUp(pitch / 2, unit));
  const others = [...new Set([...own, ...(pitch % 32 ? [] : [pitch])])].filter((chroma) => chroma !== pitch / 2);
  return [
    ...ways,
    ...others.map((chroma) => ({ padding: { pitch, pitch1: chroma, pitch2: chroma }, cost: chroma === pitch ? 3 : 1 })),
  ];
}

/**
 * Heights that fill the file: with whole planes, with a header before one frame, or with the last plane unpadded.
 * Where bytes are left over, the file's size says nothing, and only the name or a break can give the height.
 */
function* extents({ format, fileBytes, pitch, size, seams }: Search, whole: RawLayout): Generator<Candidate> {
  const { planes } = planLayout(whole, 'raw', format);
  const pitches = [...new Map(planes.map((plane) => [plane.offset, plane.pitch])).values()];
  const bytesOf = (rows: number, lastRows: number): number =>
    format.regions.reduce(
      (sum, { down }, index, all) =>
        sum + (pitches[index] as number) * Math.ceil((index + 1 < all.length ? rows : lastRows) / down),
      0,
    );
  const most = Math.min(MOST_ROWS, 3 * whole.width, MAX_PIXELS / whole.width);
  for (let height = Math.max(Math.ceil(whole.width / 16), 4, 2 * seams.bar + 2); height <= most; height++) {
    const bytes = bytesOf(height, height);
    if (bytes > fileBytes) return;
    const offset = fileBytes - bytes;
    if (fileBytes % bytes === 0) yield { layout: { ...whole, height }, cost: offset ? 0.7 : 0 };
    else if (offset < pitch && fileBytes % pitch)
      yield { layout: { ...whole, height, offset }, cost: offset % 4 ? 7 : offset % 16 ? 5.5 : 4.5 };
    // Too few bytes may be left to make a break.
    const isLast = format.regions.length === 1 && offset < 3 * pitch && height < 1.8 * whole.width;
    if (fileBytes % bytes && (height === size?.height || seams.breaks.includes(height) || isLast))
      yield { layout: { ...whole, height }, cost: UNEVEN };
    if (format.regions.length !== 2 || (height % 2 && height !== size?.height)) continue;
    for (const rows of new Set(ALIGNMENTS.map((unit) => alignUp(height, unit)))) {
      if (rows > height && bytesOf(rows, height) === fileBytes) yield { layout: { ...whole, height, rows }, cost: 0.5 };
    }
  }
}

interface Trim {
  lines: number;
  cost: number;
}

/** A side may end where its padding seems to start, at its very end, or where the file's name says. */
function trims({ lines, bar }: Use, whole: number, named: number | undefined): Trim[] {
  const isPadded = lines + bar + (bar > 2 ? 2 : 0) < whole;
  const costs = new Map([[whole, isPadded ? 4 : 0]]);
  if (lines < whole) costs.set(lines, bar > 2 ? 7 : Number(bar > 0));
  // A bar that runs into padding of its own colour is as wide as its twin, but for rounding.
  for (let end = lines + bar - 1; bar > 2 && lines + bar < whole && end <= Math.min(lines + bar + 2, whole); end++)
    costs.set(end, (end % 8 ? 0.6 : 0) + (end === lines + bar ? 0 : 0.4));
  if (named !== undefined && named >= lines && named < whole) costs.set(named, 0);
  return [...costs].map(([end, cost]) => ({ lines: end, cost: cost + 0.3 * (end % 2) }));
}

/** Padding rounds up to a power of two, so there is less of it than the greatest that divides the whole. */
const overshoots = (used: number, whole: number): boolean => whole - used >= (whole & -whole);

function* trimmed({ data, format, pitch, size }: Search, { layout, cost }: Candidate): Generator<Candidate> {
  const rows = layout.rows ?? layout.height;
  const [main] = channelsIn(data, planLayout({ ...layout, height: rows }, 'raw', format));
  // Padded rows would hide the padding at the right, and the left third of a row is nearly always picture.
  const down = rowsInUse(main, Math.ceil(layout.width / 3));
  const across = columnsInUse({ ...main, plane: { ...main.plane, height: down.lines } });
  const widths = layout.pitch ? trims(across, layout.width, size?.width) : [{ lines: layout.width, cost: 0.3 }];
  // Packed 4:2:2 stores a spare pixel after an odd row, which may look like any other.
  if (format.regions[0]?.pixels === 2 && format.regions[0].planes.length > 1 && across.lines % 2 === 0)
    widths.push({
      lines: across.lines - 1,
      cost: isSpare(main, across.lines - 1, down.lines) ? -1.5 : across.lines % 8 ? 1.5 : 3,
    });
  if (layout.rows && down.lines > layout.height) return;
  const heights = layout.rows
    ? [{ lines: layout.height, cost: down.lines === layout.height ? 0 : 4 }]
    : trims(down, rows, size?.height);
  for (const { lines: width, cost: widthCost } of widths) {
    for (const { lines: height, cost: heightCost } of heights) {
      const rowBytes = leastPitch(format.regions[0] as Region, width);
      const isPadded = rowBytes < pitch;
      const unaligned =
        (isPadded && pitch % 16 ? (pitch % 4 ? 6 : 3.5) : Number(overshoots(rowBytes, pitch))) +
        (height < rows && rows % 8 ? 4.5 : 2 * Number(overshoots(height, rows)));
      // Rows are padded to align the next plane. One odd row, or a few under a lone plane, are more likely a border.
      const border =
        height < rows &&
        (format.regions.length === 1 ? rows - height < 8 : rows - height < 2 && mayBeBorder(main, height))
          ? 4.5
          : 0;
      const needsPitch = isPadded || layout.pitch1 !== undefined;
      yield {
        layout: {
          ...layout,
          width,
          height,
          pitch: needsPitch ? pitch : undefined,
          rows: height < rows ? rows : undefined,
        },
        cost: cost + widthCost + heightCost + unaligned + border + shapeCost({ width, height }),
      };
    }
  }
}

export function* candidatesOf(search: Search): Generator<Candidate> {
  const { format, pitch } = search;
  const first = format.regions[0] as Region;
  const width = Math.floor(pitch / first.bytes) * first.pixels;
  if (width < 4 || width > MAX_SIDE) return;
  for (const { padding, cost } of pitchings(search, width)) {
    for (const extent of extents(search, { format: format.name, width, height: 4, ...padding })) {
      yield* trimmed(search, { ...extent, cost: extent.cost + cost });
    }
  }
}
