import type { ColourMatrix } from '../../model/colour.ts';
import { ALPHA, hasChannel, RGB } from '../../model/image.ts';
import { step } from '../../model/steps.ts';
import { bestAffine, colourNames, roundTrip } from '../affine.ts';
import type { Evidence } from '../evidence.ts';
import { momentsOf } from '../moments.ts';
import { leastBy, type Proposal, type Suspect, type Wording } from '../suspect.ts';

const RED_AND_BLUE: Wording = {
  finding: 'R and B are swapped',
  hint: 'Taking BGR, as OpenCV stores it, for RGB does this.',
  parameters: { order: 'b,g,r' },
};
const CB_AND_CR: Wording = {
  finding: 'Cb and Cr are swapped',
  hint: 'Taking NV21 for NV12, or YV12 for I420, does this.',
  parameters: { order: 'y,cr,cb' },
};

const SWAPS: Record<'rgb' | 'ycbcr', ColourMatrix> = {
  rgb: [
    [0, 0, 1, 0],
    [0, 1, 0, 0],
    [1, 0, 0, 0],
  ],
  ycbcr: [
    [1, 0, 0, 0],
    [0, 0, 1, 0],
    [0, 1, 0, 0],
  ],
};

function wordingOf(order: readonly string[]): Wording {
  const known = [RED_AND_BLUE, CB_AND_CR].find(({ parameters }) =>
    [parameters.order, `${parameters.order},a`].includes(String(order)),
  );
  const finding = `The channels are in the order ${order.join('').toUpperCase()}`;
  return known ?? { finding, hint: 'Naming the wrong pixel format does this.', parameters: { order: String(order) } };
}

/** The actual image's channels hold, in turn, the reference's channels of one of these orders. */
function reordered({ channels, images, info }: Evidence): Proposal[] {
  const withAlpha = hasChannel(images.actual, ALPHA) && hasChannel(images.reference, ALPHA);
  const rgbOrders = ['bgr', 'gbr', 'brg', 'grb', 'rbg', ...(withAlpha ? ['argb', 'abgr', 'gbar'] : [])];
  const isRgb = info.meaning.model === 'rgb';
  const names = isRgb ? [...RGB, ALPHA] : ['y', 'cb', 'cr'];
  const named = (name: string | undefined): Evidence['channels'][number] =>
    channels.find((channel) => channel.name === name) as never;
  const orders = isRgb ? rgbOrders.map((order) => [...order]) : [['y', 'cr', 'cb']];
  const order = leastBy(orders, (each) => {
    const all = withAlpha && isRgb && each.length < 4 ? [...each, ALPHA] : each;
    const pairs = all.map((name, index) => ({ actual: named(names[index]).actual, reference: named(name).reference }));
    return momentsOf(pairs).meanSquaredError;
  });
  if (!order) return [];
  const moves = order.map((name, index) => ({ name, from: [names[index] as string], gains: [1] }));
  const steps = [step('mix', { channels: moves.filter(({ name, from }) => name !== from[0]) })];
  return [{ side: 'actual', steps, ...wordingOf(order) }];
}

/** The swap was made in the other colour model, before the conversion that gave these images. */
function swappedBefore(evidence: Evidence): Proposal[] {
  const { info } = evidence;
  const inRgb = info.meaning.model === 'ycbcr';
  const range = info.meaning.model === 'ycbcr' ? info.meaning.range : 'limited';
  const mistakes = (['bt601', 'bt709', 'bt2020'] as const).map((matrix) => {
    const swap = roundTrip(info, { matrix, range }, { matrix, range }, SWAPS[inRgb ? 'rgb' : 'ycbcr']);
    return { ...(inRgb ? RED_AND_BLUE : CB_AND_CR), actual: swap, reference: swap };
  });
  return bestAffine(evidence, mistakes);
}

export const channelOrder: Suspect = {
  cause: 'channel-order',
  pointwise: true,
  least: 0.5,
  propose(evidence) {
    const { model } = evidence.info.meaning;
    if (![evidence.images.actual.meaning.model, model].every((each) => each === 'rgb' || each === 'ycbcr')) return [];
    return [...reordered(evidence), ...(colourNames(evidence.info) ? swappedBefore(evidence) : [])];
  },
};
