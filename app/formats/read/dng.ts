// A DNG's sensor samples, with its pattern and levels. Nothing is developed, and its previews are ignored.
import type { Size } from '../../model/geometry.ts';
import { checkSize } from '../../model/limits.ts';
import { type Meaning, PATTERNS, type SomeFacts, withFacts } from '../../model/meaning.ts';
import { startingAt } from '../../model/mosaic.ts';
import { note } from '../../model/notes.ts';
import type { Plane } from '../../runtime/addon.ts';
import { usualChannels } from '../../runtime/arrays.ts';
import { codecs, surveyed, type TiffDirectory } from '../codecs.ts';
import { CUT_SHORT, damaged, unsupported } from '../faults.ts';
import { bytesIn, type InputFile } from '../input.ts';
import { meaningFor, validOrientation } from '../metadata.ts';
import { applyPalette, packedPlane } from '../packing.ts';
import { type Contents, type Picture, still } from '../reader.ts';
import { endOfTiff, pictureOf } from './tiff.ts';
import { type Tags, tagsAt } from './tiff-tags.ts';

const TAG = {
  ...{ kind: 254, bits: 258, compression: 259, photometric: 262, orientation: 274, samples: 277, format: 339 },
  ...{
    stripStarts: 273,
    stripRows: 278,
    stripBytes: 279,
    tileWidth: 322,
    tileRows: 323,
    tileStarts: 324,
    tileBytes: 325,
  },
  ...{
    patternSize: 33421,
    pattern: 33422,
    table: 50712,
    black: 50714,
    white: 50717,
    neutral: 50728,
    activeArea: 50829,
  },
};
const [MOSAIC, LINEAR_RAW, LOSSLESS_JPEG, FLOAT] = [32803, 34892, 7, 3];
const OTHER_COMPRESSIONS: Partial<Record<number, string>> = { 34892: 'lossy JPEG', 52546: 'JPEG XL' };
const PREVIEW_KINDS = [1, 0x10001];

type Stored = Pick<Picture, 'workingBytes'> & { plane: Omit<Plane, 'memory' | 'offset'>; decode: Picture['decode'] };

async function spansOf(tags: Tags): Promise<number[]> {
  const tiles = await tags(TAG.tileStarts);
  const lengths = await tags(tiles.length > 0 ? TAG.tileBytes : TAG.stripBytes);
  const starts = tiles.length > 0 ? tiles : await tags(TAG.stripStarts);
  return starts.flatMap((start, index) => [start, start + (lengths[index] ?? 0)]);
}

async function losslessJpeg(file: InputFile, size: Size, tags: Tags, channels: readonly string[]): Promise<Stored> {
  const [[tileWidth = size.width], [tileRows], [stripRows = size.height]] = [
    await tags(TAG.tileWidth),
    await tags(TAG.tileRows),
    await tags(TAG.stripRows),
  ];
  const rows = tileRows ?? Math.min(stripRows, size.height);
  checkSize(file.path, tileWidth, rows);
  const spans = await spansOf(tags);
  file.checkHolds(spans.reduce((most, at) => Math.max(most, at), 0));
  // Each sample takes a bit at the least.
  if (8 * bytesIn(spans) < size.width * size.height) throw damaged(CUT_SHORT);
  const plane = packedPlane(size, channels, 'u16');
  const job = { ...file.part(), spans, tileSamples: tileWidth * channels.length, tileRows: rows };
  return {
    plane,
    workingBytes: bytesIn(spans),
    async decode(compute) {
      const target = compute.plane(plane, plane.pitch);
      await compute.call(() => codecs.decodeLosslessJpeg({ ...job, target }));
      return { planes: [target] };
    },
  };
}

async function storedSamples(file: InputFile, directory: TiffDirectory, tags: Tags): Promise<Stored> {
  const [[compression = 1], [count = 1]] = [await tags(TAG.compression), await tags(TAG.samples)];
  if (OTHER_COMPRESSIONS[compression]) throw unsupported(`its samples are in ${OTHER_COMPRESSIONS[compression]}`);
  if (count !== 1 && count !== 3) throw unsupported(`it has ${count} samples a pixel`);
  const channels = usualChannels(count);
  if (compression === LOSSLESS_JPEG) return losslessJpeg(file, directory, tags, channels);
  const { planes, workingBytes, decode } = await pictureOf(file, directory);
  if (planes.length > 1) throw unsupported('its colours lie in separate planes');
  return {
    ...{ plane: { ...(planes[0] as Stored['plane']), channels }, workingBytes },
    decode: async (compute) => ({ planes: (await decode(compute)).planes.map((plane) => ({ ...plane, channels })) }),
  };
}

/** Such a table is a form of compression, and the levels speak of what it gives. */
function linearised(stored: Stored, table: number[]): Stored {
  const plane = packedPlane(stored.plane, stored.plane.channels, 'u16');
  const isShallow = stored.plane.type === 'u8' && plane.channels.length === 1;
  if (!isShallow && stored.plane.type !== 'u16') throw unsupported('it has a table for samples that are not words');
  return {
    plane,
    workingBytes: stored.workingBytes + stored.plane.pitch * plane.height,
    async decode(compute) {
      const source = (await stored.decode(compute)).planes[0] as Plane;
      const lookUp = (_: unknown, code: number): number => table[code] ?? (table.at(-1) as number);
      if (isShallow)
        return { planes: [await applyPalette(compute, source, Uint16Array.from({ length: 256 }, lookUp), 1)] };
      const words = Int32Array.from(table.slice(0, 1 << 16));
      const job = {
        source,
        table: compute.table(words),
        entries: words.length,
        target: compute.plane(plane, plane.pitch),
      };
      await compute.call(() => codecs.linearise(job));
      return { planes: [job.target] };
    },
  };
}

/** Nothing where its filters are not one of Bayer's four blocks. */
async function asMosaic(grey: Meaning, tags: Tags, levels: SomeFacts): Promise<Meaning | undefined> {
  const filters = (await tags(TAG.pattern)).map((colour) => 'rgb'.charAt(colour)).join('');
  const pattern = PATTERNS.find((known) => known === filters);
  if (!pattern || String(await tags(TAG.patternSize)) !== '2,2') return undefined;
  // The pattern starts where the lit part of the sensor does.
  const [top = 0, left = 0] = await tags(TAG.activeArea);
  return startingAt(withFacts(grey, 'file', { kind: 'mosaic', pattern, ...levels }), [left, top]);
}

async function rawPicture(file: InputFile, directory: TiffDirectory, tags: Tags, shared: Tags): Promise<Picture> {
  const { width, height } = directory;
  checkSize(file.path, width, height);
  const [table, blacks, [white], [bits = 16], [format]] = [
    await tags(TAG.table),
    await tags(TAG.black),
    await tags(TAG.white),
    await tags(TAG.bits),
    await tags(TAG.format),
  ];
  const coded = await storedSamples(file, directory, tags);
  const { plane, ...stored } = table.length > 0 ? linearised(coded, table) : coded;
  const neutral = await shared(TAG.neutral);
  const [red = 0, green = 0, blue = 0] = neutral;
  const black = blacks.reduce((sum, level) => sum + level / blacks.length, 0);
  const levels: SomeFacts = {
    blackLevel: Number.isFinite(black) ? black : 0,
    whiteLevel: white ?? (format === FLOAT ? 1 : 2 ** bits - 1),
    balance: [red, green, blue].every((part) => part > 0 && part < Infinity) ? [green / red, green / blue] : undefined,
  };
  const depth = format === FLOAT || table.length > 0 || bits >= 16 ? undefined : bits;
  const plain = meaningFor(plane.channels, { depth, transfer: 'linear' });
  const hasFilters = (await tags(TAG.photometric))[0] === MOSAIC;
  const mosaic = hasFilters ? await asMosaic(plain, tags, levels) : undefined;
  const shown = { 'black level': blacks, 'white level': white ? [white] : [], 'as-shot neutral': neutral };
  const text = hasFilters
    ? 'has filters that form no Bayer pattern, so it is shown as grey'
    : "holds the camera's own colours, with no levels or balance applied";
  return {
    ...{ ...stored, width, height, planes: [plane], meaning: mosaic ?? plain },
    notes: mosaic ? [] : [note('reading', `${file.path} ${text}.`, { path: file.path })],
    facts: {
      orientation: validOrientation((await shared(TAG.orientation))[0]),
      tags: Object.fromEntries(
        Object.entries(shown).flatMap(([name, values]) =>
          values.length > 0
            ? [
                [
                  name,
                  values
                    .slice(0, 4)
                    .map((value) => Number(value.toFixed(4)))
                    .join(' '),
                ],
              ]
            : [],
        ),
      ),
    },
  };
}

export async function open(file: InputFile): Promise<Contents> {
  const survey = await surveyed(() => codecs.surveyTiff(file.part()));
  if (survey.broken) throw damaged('it points to a directory that is missing or damaged');
  let [picture, shared]: [Picture?, Tags?] = [];
  let spans: number[] = [];
  for (const directory of survey.items) {
    const tags = await tagsAt(file, directory.directory);
    shared ??= tags;
    const [[kind = 0], [photometric]] = [await tags(TAG.kind), await tags(TAG.photometric)];
    const isRaw = kind === 0 && (photometric === MOSAIC || photometric === LINEAR_RAW);
    if (isRaw && !picture) picture = await rawPicture(file, directory, tags, shared);
    else if (!PREVIEW_KINDS.includes(kind)) spans = spans.concat(await spansOf(tags));
  }
  if (!picture) throw damaged('it has no sensor samples');
  return {
    ...still(picture, await endOfTiff(file, survey)),
    unread: [{ what: 'of masks or further pictures', spans }],
  };
}
