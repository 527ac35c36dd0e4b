// Ranks raw layouts by the content of a file's first frame.
import { setImmediate } from 'node:timers/promises';
import { sameSize } from '../../../model/geometry.ts';
import { bytesPerWord, type Field } from '../../../model/raw/fields.ts';
import { formatRaw, leastPitch, pixelFormat, planLayout, type RawLayout } from '../../../model/raw/layout.ts';
import type { NameHints } from '../../../model/raw/names.ts';
import { fieldsOf, type PixelFormat } from '../../../model/raw/pixel-formats.ts';
import type { Region } from '../../../model/raw/regions.ts';
import type { InputFile } from '../../input.ts';
import { type Candidate, candidatesOf, MOST_ROWS } from './candidates.ts';
import { mosaicFormats } from './mosaic.ts';
import { findPitches, type Pitch } from './pitch.ts';
import { contentCost, remainderCost } from './plausibility.ts';
import { findSeams, type Seams } from './seams.ts';
import { hidesPicture, pictureAfter } from './unseen.ts';
import { formatsFor } from './words.ts';

const [PITCH_BYTES, MOST_BYTES] = [16 << 20, 256 << 20];
const [LOOKED_AT, RANKED] = [120, 12];
const WRONG_WORDS = 6;
/** More than all other evidence together, so that no such layout comes first. */
const HIDING = 100;
const NAMED_SIZE = 7;
/** Content seldom lowers a layout's cost by more. */
const MOST_GAIN = 14;

const namesItsWord = (format: string): boolean => /^[uif]\d/.test(format);

const cheapest = (candidates: Candidate[], count: number): Candidate[] =>
  candidates.toSorted((a, b) => a.cost - b.cost).slice(0, count);

/** The evidence in one file. */
class Judge {
  private readonly seams = new Map<string, Seams>();
  private readonly formats = new Map<string, PixelFormat>();

  constructor(
    readonly data: Buffer,
    readonly fileBytes: number,
  ) {}

  format(name: string): PixelFormat {
    if (!this.formats.has(name)) this.formats.set(name, pixelFormat(name));
    return this.formats.get(name) as PixelFormat;
  }

  seamsAt(pitch: number, start: number): Seams {
    const key = `${pitch} ${start}`;
    const seams = this.seams.get(key) ?? findSeams(this.data, pitch, start, Math.min(3 * MOST_ROWS, 10 * pitch));
    this.seams.set(key, seams);
    return seams;
  }

  seamCost(layout: RawLayout): number {
    const plan = planLayout(layout, 'raw', this.format(layout.format));
    return this.seamsAt(plan.planes[0]?.pitch as number, plan.start).cost(plan);
  }

  unseenCost(layout: RawLayout): number {
    const plan = planLayout(layout, 'raw', this.format(layout.format));
    const rowBytes = plan.format.regions.map((region) => leastPitch(region, layout.width));
    const rest = pictureAfter(this.data, plan, rowBytes[0] as number, this.fileBytes);
    return HIDING * Number(hidesPicture(this.data, plan, rowBytes)) + (rest ? remainderCost(this.data, plan, rest) : 0);
  }

  content(layout: RawLayout): ReturnType<typeof contentCost> {
    return contentCost(this.data, planLayout(layout, 'raw', this.format(layout.format)));
  }
}

function candidatesAt(judge: Judge, found: Pitch, hints: NameHints, only: boolean): Candidate[] {
  const pitch = found.bytes;
  const { data, fileBytes } = judge;
  const allowed = formatsFor(data, pitch, 0);
  const { bar, breaks } = judge.seamsAt(pitch, 0);
  const names = only ? hints.formats : new Set([...allowed.keys(), ...hints.formats]);
  return [...names].flatMap((name) => {
    const format = judge.format(name);
    const { word, slots } = fieldsOf(format)[0] as Field;
    if (pitch % bytesPerWord(word) && slots[0]?.top === undefined) return [];
    const excess = format.pattern ? found.mosaicExcess : found.excess;
    const seams = { bar, breaks: excess < 0.2 ? breaks : [] };
    const isNamed = hints.formats.includes(name);
    const prior =
      (allowed.get(name) ?? (isNamed && (hints.formats.length === 1 || namesItsWord(name)) ? 0 : WRONG_WORDS)) -
      1.5 * Number(isNamed) +
      25 * excess;
    return [...candidatesOf({ data, fileBytes, format, pitch, size: hints.size, seams })].map(({ layout, cost }) => ({
      layout,
      cost: prior + cost + judge.seamCost(layout) - (hints.size && sameSize(layout, hints.size) ? NAMED_SIZE : 0),
    }));
  });
}

/** With `only`, just the formats in `hints` are tried. Scores add up to 1. */
export async function rankLayouts(
  file: InputFile,
  hints: NameHints,
  only: boolean,
): Promise<{ layout: RawLayout; score: number }[]> {
  const start = await file.bytes(0, PITCH_BYTES);
  const pitches = await findPitches(start, file.size, (pitch) => mosaicFormats(start, pitch, 0).length > 0);
  const { size, padding, formats } = hints;
  const named =
    padding.pitch ?? (size && formats[0] && leastPitch(pixelFormat(formats[0]).regions[0] as Region, size.width));
  if (named && !pitches.some(({ bytes }) => bytes === named)) {
    const excess = pitches.length > 0 ? 0.2 : 0;
    pitches.push({ bytes: named, excess, mosaicExcess: excess });
  }
  // Three planes of an upright picture have at most six rows for each byte of pitch.
  const bytes = Math.min(6 * (pitches[0]?.bytes ?? 0) ** 2, MOST_BYTES, file.size);
  const judge = new Judge(bytes > start.length ? await file.bytes(0, bytes) : start, file.size);
  const candidates = new Map<string, Candidate>();
  for (const pitch of pitches) {
    for (const candidate of candidatesAt(judge, pitch, hints, only)) {
      const key = formatRaw(candidate.layout);
      if (candidate.cost < (candidates.get(key)?.cost ?? Infinity)) candidates.set(key, candidate);
    }
    await setImmediate();
  }
  const judged: Candidate[] = [];
  let least = Infinity;
  for (const { layout, cost } of cheapest([...candidates.values()], LOOKED_AT)) {
    if (judged.length >= RANKED && cost > least + MOST_GAIN) break;
    const total = cost + judge.content(layout).cost + judge.unseenCost(layout);
    judged.push({ layout, cost: total });
    least = Math.min(least, total);
  }
  const best = cheapest(judged, RANKED);
  const weightOf = ({ cost }: Candidate): number => Math.exp((best[0] as Candidate).cost - cost);
  const total = best.reduce((sum, candidate) => sum + weightOf(candidate), 0);
  return best.map((candidate) => ({ layout: candidate.layout, score: weightOf(candidate) / total }));
}

/** Whether the file is clearly a picture in one of the `rivals`, and not in the layout that its name suggests. */
export async function belies(file: InputFile, named: RawLayout, rivals: RawLayout[]): Promise<boolean> {
  const layouts = [named, ...rivals];
  const plans = layouts.map((layout) => planLayout(layout));
  const bytes = Math.max(...plans.map(({ start, frameBytes }) => start + 2 * frameBytes));
  const judge = new Judge(await file.bytes(0, Math.min(Math.ceil(bytes), MOST_BYTES)), file.size);
  if (judge.content(named).isPattern) return false;
  const costs = layouts.map((layout, index) => {
    const { cost, isPicture } = judge.content(layout);
    const { planes, start } = plans[index] as (typeof plans)[0];
    const words = formatsFor(judge.data, planes[0]?.pitch as number, start);
    const suitsWords = words.has(layout.format) || namesItsWord(layout.format);
    return isPicture || index === 0 ? cost + judge.seamCost(layout) + (suitsWords ? 0 : WRONG_WORDS) : Infinity;
  });
  return Math.min(...costs) < (costs[0] as number) - 2.5;
}
