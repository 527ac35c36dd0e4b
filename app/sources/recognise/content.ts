// What a few hundred places of an image say about its kind. A wrong guess annoys more than none, so each test is strict.
import { channelNames, channelOf, depthOf, edgeOf, nominalRangeOf, sampleTypeOf } from '../../model/image.ts';
import { labelChannels } from '../../model/labels.ts';
import { isGuessed, type Kind, type Meaning, withFacts } from '../../model/meaning.ts';
import { type Interval, isFloat, isSigned } from '../../model/samples.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { medianOf, quantile } from '../../runtime/sampling.ts';
import {
  type Merge,
  type Neighbourhood,
  neighbourhoodsOf,
  slopeOf,
  slopingWithin,
} from '../../steps/neighbourhoods.ts';

const PLACES = 32;
const PACKED: Merge = (red, green, blue) => (red << 16) | (green << 8) | blue;
/** How the palette of PASCAL VOC starts, which most tools that write labels have taken over. */
const LABEL_PALETTE = [0, 0x800000, 0x008000];
/** Values that stand for "nothing here", beside the ends of an integer type and anything from `HUGE` on. */
const USUAL_GAPS = [0, -1, -9999, -32767, -32768, 65504, 65535];
const HUGE = 1e9;

interface Survey {
  image: Image;
  near: Neighbourhood[];
  /** The value at each place, least first. */
  sorted: Float64Array;
  range: Interval;
}

const shareOf = <Item>(items: readonly Item[], test: (item: Item) => boolean): number =>
  items.filter(test).length / (items.length || 1);

const isFlat = ({ low, high }: Neighbourhood): boolean => low === high;

/** Whole numbers in flat areas, with nothing between them where two meet. */
function isPatchwork({ near }: Survey): boolean {
  const borders = near.filter((each) => !isFlat(each));
  return (
    borders.length <= 0.6 * near.length &&
    shareOf(borders, ({ graded }) => graded) <= 0.1 &&
    near.every(({ low, high }) => Number.isInteger(low) && Number.isInteger(high))
  );
}

function valuesOf({ near }: Survey): number[] {
  const values = new Set<number>();
  for (const { low, high } of near) values.add(low).add(high);
  return [...values].sort((a, b) => a - b);
}

/** Data sets mark what nobody labelled with a value far from every id. */
function voidOf({ image }: Survey, values: number[]): number | undefined {
  const [last = 0, before = 0] = values.toReversed();
  if (values.length > 2 && (last === 255 || last === 65535) && before < 0.8 * last) return last;
  return (values[0] === -1 || values[0] === -100) && labelChannels(image).length === 1 ? values[0] : undefined;
}

/** Ids count from 0 or 1, and are so small that as a picture they would be nearly black. */
function areIds(survey: Survey, values: number[]): boolean {
  const gap = voidOf(survey, values);
  const ids = values.filter((value) => value !== gap);
  const most = depthOf(survey.image) === 8 ? 64 : 4096;
  const borders = survey.near.filter((each) => !isFlat(each));
  const isRamp = ids.length > 8 && shareOf(borders, ({ low, high }) => high - low > 1) < 0.3;
  return ids.length > 1 && (ids[0] === 0 || ids[0] === 1) && (ids.at(-1) as number) < most && !isRamp;
}

function patchworkKind(survey: Survey, named: Kind | undefined): Kind | undefined {
  if (!isPatchwork(survey)) return undefined;
  const { image } = survey;
  const values = valuesOf(survey);
  const isTwoTone = values.length <= 2 && values.every((value) => value === 0 || value === 1 || value === 255);
  if (labelChannels(image).length > 1) {
    const hasLabelPalette = LABEL_PALETTE.every((colour, index) => image.file?.palette?.[index] === colour);
    return named === 'labels' || hasLabelPalette ? 'labels' : undefined;
  }
  if (named === 'labels') return isTwoTone && values.includes(255) ? 'mask' : 'labels';
  if (named === 'mask') return isTwoTone ? 'mask' : 'labels';
  return areIds(survey, values) ? (isTwoTone && values.length === 2 ? 'mask' : 'labels') : undefined;
}

/** One slope nearly everywhere and no jumps, in many directions, through the value of an edge. */
function isDistanceField({ image, near, range }: Survey): boolean {
  const edge = edgeOf(image, range);
  const sloping = slopingWithin(near, range);
  if (!(range[0] < edge && edge < range[1]) || sloping.length < 24) return false;
  const slope = medianOf(sloping.map(slopeOf));
  const rounding = isFloat(sampleTypeOf(image)) ? 0 : 0.25;
  const steady = sloping.filter((each) => {
    const bend = Math.abs(each.centre - (each.low + each.high) / 2);
    return Math.abs(slopeOf(each) - slope) <= 0.08 * slope + rounding && bend <= 0.25 * slope + 2 * rounding;
  });
  const jumps = shareOf(near, (each) => slopeOf(each) > 2 * slope) > 0.02;
  // Angles are doubled, so that a ramp up and a ramp down count as one direction.
  let [cosines, sines] = [0, 0];
  for (const { across, down } of steady) {
    cosines += across * across - down * down;
    sines += 2 * across * down;
  }
  const isRamp = Math.hypot(cosines, sines) > 0.75 * slope * slope * steady.length;
  return slope > 4 * rounding && steady.length >= 0.65 * sloping.length && !isRamp && !jumps;
}

/** A usual value for "nothing here" that is repeated and lies apart from all the others. */
function invalidOf({ image, sorted }: Survey): number | undefined {
  const ends: readonly number[] = isFloat(sampleTypeOf(image)) ? [] : nominalRangeOf(image);
  for (const value of [sorted[0], sorted.at(-1)] as number[]) {
    const others = sorted.filter((other) => other !== value);
    const isUsual = USUAL_GAPS.includes(value) || ends.includes(value) || Math.abs(value) >= HUGE;
    if (!isUsual || sorted.length - others.length < 2 || others.length === 0) continue;
    const gap = Math.min(Math.abs(quantile(others, 0) - value), Math.abs(quantile(others, 1) - value));
    const width = quantile(others, 0.9) - quantile(others, 0.1);
    if (width > 0 && gap > Math.max(0.03 * width, ends.length > 0 ? 2 : 0)) return value;
  }
  return undefined;
}

/** Whether as a picture it would be nearly all black or all white. */
function isQuantity({ image, sorted }: Survey, invalid: number | undefined): boolean {
  const type = sampleTypeOf(image);
  const valid = sorted.filter((value) => value !== invalid);
  const [low, middle, high] = [0.01, 0.5, 0.99].map((share) => quantile(valid, share)) as [number, number, number];
  const white = nominalRangeOf(image)[1];
  if (!(low < high)) return false;
  if (!isFloat(type))
    return (depthOf(image) ?? 0) > 8 && (isSigned(type) || high < white / 4 || (invalid === 0 && high < white / 2));
  const isLight = image.meaning.transfer !== undefined && !isGuessed(image.meaning, 'transfer');
  return isLight ? middle > 4 * white : low < -0.25 * white || high > 2 * white;
}

async function surveyOf(compute: Compute, image: Image): Promise<Survey> {
  const channels = labelChannels(image).map((name) => channelOf(image, name));
  const near = await neighbourhoodsOf(compute, channels, PACKED, PLACES);
  const sorted = Float64Array.from(near, ({ centre }) => centre).sort();
  return { image, near, sorted, range: [quantile(sorted, 0), quantile(sorted, 1)] };
}

/** `named` is the kind that the file's name speaks of. Labels and masks must also look it. */
export async function meaningOfContent(compute: Compute, image: Image, named: Kind | undefined): Promise<Meaning> {
  const { meaning } = image;
  const guessed = (kind: Kind, invalid?: number): Meaning =>
    withFacts(
      kind === meaning.kind && !named ? meaning : withFacts(meaning, named ? 'name' : 'guess', { kind }),
      'guess',
      { invalid },
    );
  const survey = await surveyOf(compute, image);
  // The mask that a field is made of is often named after it.
  if (named === 'distance') return isPatchwork(survey) && !survey.near.every(isFlat) ? meaning : guessed(named);
  if ((named ?? meaning.kind) === 'vectors')
    return guessed(
      'vectors',
      survey.range.find((end) => Math.abs(end) >= HUGE),
    );
  const patchwork = named === 'scalar' ? undefined : patchworkKind(survey, named);
  if (patchwork) return guessed(patchwork, patchwork === 'labels' ? voidOf(survey, valuesOf(survey)) : undefined);
  if (channelNames(image).length > 1 || (named && named !== 'scalar')) return meaning;
  if (!named && isDistanceField(survey)) return guessed('distance');
  const invalid = invalidOf(survey);
  return named || meaning.kind === 'scalar' || isQuantity(survey, invalid) ? guessed('scalar', invalid) : meaning;
}
