// How unlike a photograph a file looks through a layout. Costs add up, and each unit makes a layout e times less likely.
import { DEFAULT_CODING, ycbcrToRgbMatrix } from '../../../model/colour.ts';
import type { Field } from '../../../model/raw/fields.ts';
import type { Plan } from '../../../model/raw/layout.ts';
import { type ChannelView, channelsIn } from './picture.ts';
import { spread } from './pitch.ts';

const POINTS = 500;
const [XS, YS] = [0.7548776662466927, 0.5698402909980532].map((step) =>
  Float64Array.from({ length: POINTS }, (_, point) => spread(point, step)),
) as [Float64Array, Float64Array];
const TO_RGB = ycbcrToRgbMatrix({ ...DEFAULT_CODING, range: 'full' }, { rgb: 8, ycbcr: 8 });

/** One channel at the same places in the picture as every other. */
interface Sampled {
  name: string;
  offset: number;
  values: Float64Array;
  /** The values a few pixels to the right, and as far down. */
  beside: Float64Array;
  below: Float64Array;
  /** The size of the steps to the right and down, on average. */
  across: number;
  down: number;
  /** The logarithm of the local contrast. */
  edges: Float64Array;
}

const over = (value: number, limit: number): number => Math.max(value - limit, 0);
const meanOf = (term: (point: number) => number): number => {
  let sum = 0;
  for (let point = 0; point < POINTS; point++) sum += term(point);
  return sum / POINTS;
};
const valueAt = ({ values }: Sampled, point: number): number => values[point] as number;

function sample({ name, plane, at }: ChannelView): Sampled {
  const blank = (): Float64Array => new Float64Array(POINTS);
  const [values, beside, below, edges] = [blank(), blank(), blank(), blank()];
  const [reachX, reachY] = plane.subsampling.map((factor) => (factor > 1 ? 1 : 2)) as [number, number];
  let [across, down] = [0, 0];
  for (let point = 0; point < POINTS; point++) {
    const x = Math.floor(over(plane.width, 2 * reachX) * (XS[point] as number));
    const y = Math.floor(over(plane.height, 2 * reachY) * (YS[point] as number));
    const value = at(x, y);
    const [further, lower] = [at(x + 2 * reachX - 1, y), at(x, y + 2 * reachY - 1)];
    values[point] = value;
    beside[point] = further;
    below[point] = lower;
    across += Math.sqrt(Math.abs(at(x + 1, y) - value));
    down += Math.sqrt(Math.abs(at(x, y + 1) - value));
    edges[point] = Math.log(1 + Math.abs(further - value) + Math.abs(lower - value));
  }
  return {
    name,
    offset: plane.offset,
    values,
    beside,
    below,
    edges,
    across: (across / POINTS) ** 2,
    down: (down / POINTS) ** 2,
  };
}

function correlation(a: Float64Array, b: Float64Array): number {
  const moment = (p: Float64Array, q: Float64Array): number =>
    meanOf((i) => (p[i] as number) * (q[i] as number)) - meanOf((i) => p[i] as number) * meanOf((i) => q[i] as number);
  return moment(a, b) / Math.sqrt(moment(a, a) * moment(b, b) + 1e-6);
}

/** Too wide a pixel, or a mix of channels, is rougher across than down. */
function grainCost(channels: Sampled[]): number {
  const total = (way: 'across' | 'down'): number => channels.reduce((sum, channel) => sum + channel[way], 0.05);
  const grain = Math.log2(total('across') / total('down'));
  return 2.5 * Math.min(grain, 4);
}

/**
 * Against red and blue being swapped. The ground and whatever has texture are mostly warm, and smooth areas cool,
 * above all a sky. Orange and sky blue mirror each other, but away from those two, reds and yellows are far commoner
 * than deep blues and cyans. The weights are log odds, fitted to 76 pictures.
 */
function coldnessCost({ edges }: Sampled, rgbAt: (point: number) => number[]): number {
  let [ground, smooth, sky, hues, strength] = [0, 0, 0, 0, 1e-3];
  for (let point = 0; point < POINTS; point++) {
    const [red = 0, green = 0, blue = 0] = rgbAt(point);
    const total = Math.abs(red + green + blue) + 40;
    const [warmth, aside] = [(red - blue) / total, Math.abs(2 * green - red - blue) / total];
    const lowness = YS[point] as number;
    const smoothWarmth = (Math.tanh(12 * warmth) * Math.min(over(2.5, edges[point] as number), 1)) / POINTS;
    const mirrored = Math.exp(-(((2 * aside) / (Math.abs(warmth) + 0.02)) ** 2));
    ground += (warmth * lowness) / POINTS;
    smooth += smoothWarmth;
    if (total > 200) sky += smoothWarmth * mirrored * (1 - lowness);
    hues += warmth * aside;
    strength += Math.abs(warmth) * aside;
  }
  const odds = 1.9 * Math.tanh(25 * ground) + (1.2 * hues) / strength - 2.2 * smooth - 2.5 * Math.tanh(4 * sky);
  // Colours alone must not make a rare order beat the usual one.
  return -0.8 * Math.tanh(odds / 1.6);
}

function ycbcrCost(luma: Sampled, cb: Sampled, cr: Sampled): number {
  const rgbAt = (point: number): number[] =>
    TO_RGB.map(
      ([y, u, v, offset]) => y * valueAt(luma, point) + u * valueAt(cb, point) + v * valueAt(cr, point) + offset,
    );
  const outside = meanOf((point) => Number(rgbAt(point).some((value) => value < -30 || value > 285)));
  const saturation = meanOf((point) => Math.abs(valueAt(cb, point) - 128) + Math.abs(valueAt(cr, point) - 128)) / 2;
  const roughness = Math.log2(
    (cb.across + cb.down + cr.across + cr.down + 0.1) / (2 * (luma.across + luma.down) + 0.1),
  );
  // Cb and Cr that rise and fall together are really one channel.
  const alike = over(correlation(cb.values, cr.values), 0.6);
  return (
    10 * outside + over(saturation, 25) / 15 + 2 * over(roughness, -0.5) + 8 * alike + coldnessCost(luma, rgbAt) - 0.5
  );
}

/** Colour varies slowly, but what tells the frames of a still scene apart is noise, edges or nothing. */
function areFrames(red: Sampled, green: Sampled, blue: Sampled): boolean {
  const apart = (channel: Sampled, key: 'values' | 'beside'): Float64Array =>
    channel[key].map((value, point) => value - (green[key][point] as number));
  return [red, blue].every((channel) => correlation(apart(channel, 'values'), apart(channel, 'beside')) < 0.5);
}

/** Between frames that move, fine detail changes, and smooth areas change by their slope. Between colours, neither does. */
function motionCost(green: Sampled, other: Sampled): number {
  const mix = (key: 'beside' | 'below', weights: [number, number, number, number]): Float64Array =>
    green.values.map((value, point) => {
      const [a, b, c, d] = weights;
      const sum =
        a * value + b * (green[key][point] as number) + c * valueAt(other, point) + d * (other[key][point] as number);
      return Math.tanh(sum / 8);
    });
  const detail = correlation(mix('beside', [1, -1, 0, 0]), mix('beside', [0, 0, 1, -1]));
  const drifts = (['beside', 'below'] as const).map((key) =>
    Math.abs(correlation(mix(key, [1, 1, -1, -1]), mix(key, [1, -1, 1, -1]))),
  );
  return 10 * (over(0.6, detail) + over(Math.max(...drifts), 0.25));
}

function rgbCost(red: Sampled, green: Sampled, blue: Sampled): number {
  const apart = Math.min(correlation(red.edges, green.edges), correlation(blue.edges, green.edges));
  const likeness = (a: Sampled, b: Sampled): number => correlation(a.values, b.values);
  // Green lies between the others in the spectrum.
  const disorder = over(likeness(red, blue), Math.min(likeness(red, green), likeness(blue, green)));
  const isGrey =
    meanOf(
      (point) =>
        Math.abs(valueAt(red, point) - valueAt(blue, point)) + Math.abs(valueAt(red, point) - valueAt(green, point)),
    ) === 0;
  return (
    6 * over(0.6, apart) +
    Math.min(10 * disorder, 1.5) +
    (red.offset === green.offset
      ? -12 * Number(isGrey && green.across > 0)
      : 8 * Number(areFrames(red, green, blue)) + Math.min(motionCost(green, red), motionCost(green, blue))) +
    coldnessCost(green, (point) => [red, green, blue].map((channel) => valueAt(channel, point)))
  );
}

/** Planes that belong together have their edges in the same places. */
function alignmentCost(main: Sampled, later: Sampled[]): number {
  const varying = later.filter(({ across, down }) => across + down > 0);
  if (varying.length === 0) return later.length > 0 ? -1 : 0;
  const agreement = varying.reduce((sum, { edges }) => sum + correlation(main.edges, edges), 0) / varying.length;
  return 1 - 8 * Math.min(agreement, 0.45) + over(grainCost(varying), 1);
}

/** The next frames of a sequence mostly resemble the first. */
function sequenceCost(data: Buffer, plan: Plan, main: Sampled): number {
  const starts = [1, 2].map((frame) => plan.start + frame * plan.frameBytes);
  const likenesses = starts
    .filter((start) => start + plan.neededBytes <= data.length)
    .map((start) => sample(channelsIn(data, { ...plan, start })[0]))
    .map(({ values, edges }) => (correlation(main.values, values) + correlation(main.edges, edges)) / 2);
  return 12 * over(0.6, Math.max(Math.min(1, ...likenesses), 0));
}

/** A picture that is two or three copies, one above the other, is that many frames. */
function repetitionCost({ plane, at }: ChannelView): number {
  const distance = (copies: number): number => {
    const rows = Math.round(plane.height / copies);
    let sum = 0;
    for (let point = 0; point < 64; point++) {
      const x = Math.floor(plane.width * (XS[point] as number));
      const y = Math.floor((plane.height - rows) * (YS[point] as number));
      sum += Math.abs(at(x, y + rows) - at(x, y));
    }
    return sum;
  };
  return 6 * Number(Math.min(distance(2), distance(3)) < 0.5 * Math.min(distance(2.4), distance(7)));
}

/** With a wrong pitch or offset, each row runs on smoothly into the next. */
function wrapCost({ plane, at }: ChannelView): number {
  const { step, slots } = plane.fields[0] as Field;
  if (plane.pitch > (step * plane.width) / slots.length + 2) return 0;
  let [wrapping, within, askew] = [0, 0, 0];
  for (let point = 0; point < 64; point++) {
    const y = Math.floor((plane.height - 1) * (YS[point] as number));
    const [last, first] = [at(plane.width - 1, y), at(0, y + 1)];
    wrapping += Math.sqrt(Math.abs(last - first));
    askew += Math.sqrt(Math.abs(last - at(0, (y + 9) % plane.height)));
    within += (Math.sqrt(Math.abs(last - at(plane.width - 2, y))) + Math.sqrt(Math.abs(first - at(1, y + 1)))) / 2;
  }
  // A border is far smoother than that, and sides that are merely alike match any row as well as the next.
  return wrapping > 0.6 * within && askew > 1.2 * wrapping ? 8 * over(1.6, Math.max(wrapping / within, 1)) : 0;
}

/** A picture after the last frame ought to be the start of another. */
export function remainderCost(data: Buffer, plan: Plan, { start, rows }: { start: number; rows: number }): number {
  const [first, last] = [plan.start, start].map((start) => {
    const [main] = channelsIn(data, { ...plan, start });
    return sample({ ...main, plane: { ...main.plane, height: Math.min(rows, main.plane.height) } });
  }) as [Sampled, Sampled];
  return 14 * over(0.7, Math.max(correlation(first.values, last.values), 0)) + (rows < 16 ? 4 : 0);
}

export function contentCost(data: Buffer, plan: Plan): { cost: number; isPicture: boolean; isPattern: boolean } {
  const views = channelsIn(data, plan);
  const channels = views.map(sample);
  const named = (name: string): Sampled | undefined => channels.find((channel) => channel.name === name);
  const [main, alpha, cb, cr, red, green, blue] = [
    channels[0] as Sampled,
    ...['a', 'cb', 'cr', 'r', 'g', 'b'].map(named),
  ];
  const colours = channels.filter((channel) => channel !== alpha);
  const first = colours.filter(({ name, offset }) => offset === 0 && name !== 'cb' && name !== 'cr');
  const costs = [
    grainCost(first),
    repetitionCost(views[0]),
    wrapCost(views[0]),
    // A frame that fits within a black bar has no faults, but is no picture.
    6 * Number(main.across + main.down === 0),
    sequenceCost(data, plan, main),
    alignmentCost(
      main,
      colours.filter(({ offset }) => offset > 0),
    ),
    cb && cr ? ycbcrCost(main, cb, cr) : 0,
    red && green && blue ? rgbCost(red, green, blue) : 0,
    alpha ? 4 - 6 * meanOf((point) => Number(valueAt(alpha, point) >= 254 || valueAt(alpha, point) === 0)) : 0,
  ];
  const mean = meanOf((point) => valueAt(main, point));
  const spreadOfValues = meanOf((point) => Math.abs(valueAt(main, point) - mean));
  return {
    cost: costs.reduce((sum, cost) => sum + cost),
    isPicture: main.across > 0.01 && main.down > 0.05 && main.down < spreadOfValues / 2,
    // Mixing up channels makes a picture rough, so one channel of flat areas is what it seems.
    isPattern: channels.length === 1 && main.across < 0.25,
  };
}
