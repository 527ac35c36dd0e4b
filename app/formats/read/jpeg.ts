import { type Pair, subsampledRect, wholeOf } from '../../model/geometry.ts';
import { type PlaneInfo, RGB, YCBCR } from '../../model/image.ts';
import { type Meaning, meaningOf, type SomeFacts, ycbcrMeaning } from '../../model/meaning.ts';
import { note } from '../../model/notes.ts';
import { codecs, type JpegSurvey, rowsFrom, surveyed } from '../codecs.ts';
import { unlessCutShort, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { firstDirectory, meaningFor, readMetadata, withUsualTransfer } from '../metadata.ts';
import { type Contents, type Picture, still } from '../reader.ts';

const CHANNELS: Partial<Record<JpegSurvey['model'], readonly string[]>> = {
  grey: ['y'],
  rgb: RGB,
  ycbcr: YCBCR,
  cmyk: ['cyan', 'magenta', 'yellow', 'black'],
  ycck: [...YCBCR, 'black'],
};
const [PICTURE_LIST_TAG, ENTRY_BYTES, MAX_INDEX_BYTES, THUMBNAIL_CLASS] = [0xb002, 16, 1 << 16, 1];

function checkSampling(model: JpegSurvey['model'], factors: Pair[]): void {
  if (factors.flat().every(model === 'rgb' ? (factor) => factor === 1 : Number.isInteger)) return;
  throw unsupported(`its components have the unusual subsampling ${factors.map((pair) => pair.join('x')).join(', ')}`);
}

function meaningIn(model: JpegSurvey['model'], planes: PlaneInfo[], colours: SomeFacts = {}): Meaning {
  const names = planes.flatMap(({ channels }) => channels);
  if (names.includes('black')) return meaningOf('data', 'file', { ...colours, kind: 'colour', inks: 'inverted' });
  if (model !== 'ycbcr') return meaningFor(names, colours);
  const [luma, cb, cr] = planes.map(({ subsampling }) => String(subsampling));
  // The planes can be looked at, but no step makes colours of them.
  if (luma !== '1,1' || cb !== cr) return meaningOf('data', 'file', colours);
  const coding = { matrix: 'bt601', range: 'full', siting: 'centre' } as const;
  return withUsualTransfer({ ...ycbcrMeaning('file', { ...colours, ...coding }), standsForRgb: true });
}

/** The Multi-Picture Format lists all the pictures of a file, by their offsets from the list's own header. */
function picturesListed(index: Buffer, position: number): Contents['following'] {
  const { view, little, at } = firstDirectory(index);
  const value = at(PICTURE_LIST_TAG);
  if (value === undefined) return undefined;
  const [bytes, list] = [view.getUint32(value - 4, little), view.getUint32(value, little)];
  const entries = Array.from({ length: Math.min(bytes, index.length) / ENTRY_BYTES }, (_, number) => ({
    isThumbnail: ((view.getUint32(list + ENTRY_BYTES * number, little) >> 16) & 0xff) === THUMBNAIL_CLASS,
    start: position + view.getUint32(list + ENTRY_BYTES * number + 8, little),
  }));
  return entries.slice(1).sort((a, b) => a.start - b.start);
}

export async function open(file: InputFile): Promise<Contents> {
  const survey = await surveyed(() => codecs.surveyJpeg(file.part()));
  const { width, height, model, end, items, index } = survey;
  const names = CHANNELS[model] ?? items.map((_, number) => `c${number}`);
  checkSampling(
    model,
    items.map(({ across, down }) => [across, down]),
  );
  const planes = items.map(({ pitch, across, down }, number): PlaneInfo => {
    const size = subsampledRect(wholeOf(survey), [across, down]);
    const channels = [names[number] as string];
    return { width: size.width, height: size.height, subsampling: [across, down], channels, type: 'u8', pitch };
  });
  const { colours, ...metadata } = await readMetadata(survey);
  const picture: Picture = {
    width,
    height,
    planes,
    meaning: meaningIn(model, planes, colours),
    facts: { ...metadata, tags: { scans: survey.progressive ? 'progressive' : 'sequential' } },
    notes: names.includes('black')
      ? [note('reading', "The inks are as stored; in Adobe's files 255 means no ink.")]
      : [],
    // With more than one scan, libjpeg keeps two bytes for each sample.
    workingBytes: planes.reduce((sum, plane) => sum + (survey.manyScans ? 2 * plane.pitch * plane.height : 0), end),
    async decode(compute) {
      const rows = await rowsFrom(compute, () => codecs.decodeJpeg(file.part(0, end)));
      return { planes: planes.map((plane, number) => ({ ...plane, ...(rows[number] as (typeof rows)[0]) })) };
    },
  };
  const list = index === undefined ? undefined : await file.bytes(index, MAX_INDEX_BYTES);
  return {
    ...still(picture, end),
    unread: [{ what: 'of thermal samples or another embedded picture', spans: survey.embedded }],
    following: (list && unlessCutShort(() => picturesListed(list, index as number))) ?? [],
  };
}
