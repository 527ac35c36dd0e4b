// How unlike a photograph a file looks through a layout. Costs add up, and each unit makes a layout e times less likely.
import { DEFAULT_CODING, ycbcrToRgbMatrix } from '../../../model/colour.ts';
import type { Plan } from '../../../model/raw/layout.ts';
import { type ChannelView, channelsIn } from './picture.ts';
import { spread } from './pitch.ts';

const POINTS = 500;
const TO_RGB = ycbcrToRgbMatrix({ ...DEFAULT_CODING, range: 'full' }, { rgb: 8, ycbcr: 8 });

/** One channel at the same places in the picture as every other. */
interface Sampled {
  name: string;
  offset: number;
  values: Float64Array;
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
  const [values, edges] = [new Float64Array(POINTS), new Float64Array(POINTS)];
  const [reachX, reachY] = plane.subsampling.map((factor) => (factor > 1 ? 1 : 2)) as [number, number];
  let [across, down] = [0, 0];
  for (let point = 0; point < POINTS; point++) {
    const x = Math.floor(over(plane.width, 2 * reachX) * spread(point, 0.7548776662466927));
    const y = Math.floor(over(plane.height, 2 * reachY) * spread(point, 0.5698402909980532));
    const value = at(x, y);
    values[point] = value;
    across += Math.sqrt(Math.abs(at(x + 1, y) - value));
    down += Math.sqrt(Math.abs(at(x, y + 1) - value));
    edges[point] = Math.log(
      1 + Math.abs(at(x + 2 * reachX - 1, y) - value) + Math.abs(at(x, y + 2 * reachY - 1) - value),
    );
  }
  return { name, offset: plane.offset, values, edges, across: (across / POINTS) ** 2, down: (down / POINTS) ** 2 };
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

/** Shadows and the ground are mostly warmer than they are blue. */
function coldnessCost(rgbAt: (point: number) => number[]): number {
  const warmth = meanOf((point) => {
    const [red = 0, green = 0, blue = 0] = rgbAt(point);
    return ((red - blue) / (red + green + blue + 40)) * spread(point, 0.5698402909980532);
  });
  return -0.5 * Math.tanh(25 * warmth);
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
  return 10 * outside + over(saturation, 25) / 15 + 2 * over(roughness, -0.5) + 8 * alike + coldnessCost(rgbAt) - 0.5;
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
    Math.min(10 * disorder, 1.5) -
    12 * Number(isGrey && green.across > 0) +
    coldnessCost((point) => [red, green, blue].map((channel) => valueAt(channel, point)))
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

export function contentCost(data: Buffer, plan: Plan): { cost: number; isPicture: boolean; isPattern: boolean } {
  const channels = channelsIn(data, plan).map(sample);
  const named = (name: string): Sampled | undefined => channels.find((channel) => channel.name === name);
  const [main, alpha, cb, cr, red, green, blue] = [
    channels[0] as Sampled,
    ...['a', 'cb', 'cr', 'r', 'g', 'b'].map(named),
  ];
  const colours = channels.filter((channel) => channel !== alpha);
  const first = colours.filter(({ name, offset }) => offset === 0 && name !== 'cb' && name !== 'cr');
  const costs = [
    grainCost(first),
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
