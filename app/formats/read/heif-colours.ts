// What an AVIF or HEIF picture says about its colours.
import { MATRICES_BY_CODE, UNSPECIFIED } from '../../model/code-points.ts';
import { RGB, YCBCR } from '../../model/image.ts';
import { type Meaning, meaningOf, type SomeFacts, withFacts, ycbcrMeaning } from '../../model/meaning.ts';
import type { InputFile } from '../input.ts';
import { codedColours, meaningFor, readMetadata, withUsualTransfer } from '../metadata.ts';
import type { BoxReader } from './boxes.ts';
import type { Item } from './heif-items.ts';
import type { Tiled } from './heif-tiles.ts';

const [IDENTITY, STREAM_HEADER_BYTES] = [0, 256];
/** What the standard gives a picture that says nothing. */
const USUAL_CODING = { matrix: 'bt601', range: 'full', siting: 'centre' } as const;

export interface Colours {
  /** Of the coded planes. */
  names: readonly string[];
  meaning: Meaning;
  colourTags: Record<string, string>;
}

function colourBox(items: Item[], ...kinds: string[]): BoxReader | undefined {
  const boxes = items.flatMap(({ properties }) => properties.filter(({ type }) => type === 'colr'));
  return boxes.map((box) => box.afresh()).find((box) => kinds.includes(box.text(4)));
}

/** The picture may say it, or its first tile, or else that tile's own stream. */
export async function coloursOf(
  file: InputFile,
  item: Item,
  { tiles, coding }: Tiled,
  alpha: SomeFacts['alpha'],
): Promise<Colours> {
  const first = tiles[0] as Item;
  const items = [item, first];
  const box = colourBox(items, 'nclx');
  const codes = box
    ? [box.number(2), box.number(2), box.number(2), box.number(1) >> 7]
    : coding.colours(await file.bytes(first.spans[0] as number, STREAM_HEADER_BYTES));
  const [primaries = UNSPECIFIED, transfer = UNSPECIFIED, matrixCode = UNSPECIFIED, isFull] = codes ?? [];
  const profile = await readMetadata({ icc: colourBox(items, 'prof', 'rICC')?.bytes() });
  const colourTags = { ...profile.colourTags, ...(codes && { CICP: codes.join('/') }) };
  const light = profile.colours ?? codedColours([primaries, transfer, IDENTITY, 1]);
  const stated: SomeFacts = { ...light, depth: coding.depth > 8 ? coding.depth : undefined, alpha };
  const range = isFull === undefined ? undefined : isFull ? 'full' : 'limited';
  const withAlpha = (names: readonly string[]): string[] => [...names, ...(alpha ? ['a'] : [])];

  if (!coding.chroma) {
    const levels = range === 'limited' ? ({ range } as const) : {};
    return { names: ['y'], meaning: meaningFor(withAlpha(['y']), { ...stated, ...levels }), colourTags };
  }
  const isWhole = String(coding.chroma) === '1,1';
  if (matrixCode === IDENTITY && isWhole && isFull)
    return { names: ['g', 'b', 'r'], meaning: meaningFor(withAlpha(RGB), stated), colourTags };
  const matrix = MATRICES_BY_CODE.get(matrixCode);
  // The planes of another matrix, such as YCgCo, can be looked at, but no step makes colours of them.
  if (!matrix && matrixCode !== UNSPECIFIED)
    return { names: ['c0', 'c1', 'c2'], meaning: meaningOf('data', 'file', stated), colourTags };
  // Readers of these formats centre chroma that has no stated place, as JPEG does.
  const siting = coding.siting ?? USUAL_CODING.siting;
  const meaning = withFacts(ycbcrMeaning('guess', USUAL_CODING), 'file', {
    kind: 'colour',
    ...stated,
    matrix,
    range,
    siting,
  });
  return { names: YCBCR, meaning: withUsualTransfer({ ...meaning, standsForRgb: true }), colourTags };
}
