// Taking one channel as an image of its own.
import * as z from 'zod';
import { UserError } from '../errors.ts';
import { type Pair, perAxis, rectOf, spanOf, subsampledRect } from '../geometry.ts';
import {
  ALPHA,
  channelNames,
  channelOf,
  colourChannelNames,
  depthOf,
  hasChannel,
  type ImageInfo,
  RGB,
  resolveChannel,
  YCBCR,
} from '../image.ts';
import { type Meaning, meaningOf, withLightOf, withoutFacts } from '../meaning.ts';
import { PLAIN_RGB, rgb, ycbcr } from './colour.ts';
import { inPlace, inWholeSamples, type Movement, type StepDefinition } from './definition.ts';
import { atSize, planeOf } from './results.ts';

export const LUMA = 'luma';

export interface FoundChannel {
  /** The colour model that the image is converted to first, if only that has the channel. */
  through?: 'rgb' | 'ycbcr';
  /** The image, so converted. */
  of: ImageInfo;
  /** Absent for the luma of RGB, which is BT.601's weighted sum on RGB's own scale. */
  name?: string;
}

function storedLuma(image: ImageInfo): string {
  if (hasChannel(image, 'y')) return 'y';
  const [only = ALPHA, ...others] = colourChannelNames(image);
  if (others.length === 0) return only;
  const channels = channelNames(image);
  const text = `The image has no luma; name one of ${channels.join(', ')}.`;
  throw new UserError('no-channel', text, { channel: LUMA, channels });
}

export function findChannel(image: ImageInfo, wanted: string): FoundChannel {
  if (wanted === LUMA) return image.meaning.model === 'rgb' ? { of: image } : { of: image, name: storedLuma(image) };
  const lower = wanted.toLowerCase();
  const lacks = (names: readonly string[]): boolean =>
    names.includes(lower) && !hasChannel(image, lower) && !hasChannel(image, wanted) && image.meaning.model !== 'data';
  if (lacks(YCBCR)) return { through: 'ycbcr', of: ycbcr.describe({ op: 'ycbcr' }, [image]), name: lower };
  if (lacks(RGB)) return { through: 'rgb', of: rgb.describe(PLAIN_RGB, [image]), name: lower };
  return { of: image, name: resolveChannel(image, wanted) };
}

function channelMeaning(image: ImageInfo, name: string): Meaning {
  const { meaning } = image;
  if (meaning.model === 'data') return meaning;
  const range = 'range' in meaning && name !== ALPHA ? meaning.range : undefined;
  const grey = meaningOf('grey', 'user', { kind: meaning.kind, depth: depthOf(image), white: meaning.white, range });
  if (range) grey.origins.range = meaning.origins.range;
  const isLight = ![ALPHA, 'cb', 'cr'].includes(name);
  return isLight ? withoutFacts(withLightOf(meaning, grey), 'profile', 'primaries', 'alpha') : grey;
}

export function describeChannel(image: ImageInfo, wanted: string): ImageInfo {
  const { of, name } = findChannel(image, wanted);
  const { type, subsampling, ...size } = channelOf(of, name ?? 'r');
  return {
    ...atSize(of, size),
    planes: [planeOf(size, [name ?? 'y'], type)],
    meaning: channelMeaning(of, name ?? 'y'),
    written: of.written && subsampledRect(of.written, subsampling),
  };
}

const subsamplingOfFound = ({ of, name }: FoundChannel): Pair => channelOf(of, name ?? 'r').subsampling;

/** The movement of any step whose result has the size of one channel. */
export function movementToChannel(image: ImageInfo, wanted: string): Movement {
  const subsampling = subsamplingOfFound(findChannel(image, wanted));
  return { factor: perAxis((axis) => 1 / subsampling[axis]), offset: [0, 0], keepsShape: true };
}

const planeSchema = z.strictObject({
  op: z.literal('plane'),
  name: z.string().describe('y, cb, cr, r, g, b, a, luma, a stored name, or an index'),
});

export const plane: StepDefinition<typeof planeSchema> = {
  label: 'Take plane',
  schema: planeSchema,
  describe: ({ name }, [image]) => describeChannel(image, name),
  needs({ name }, region, inputs) {
    const found = findChannel(inputs[0], name);
    const subsampling = subsamplingOfFound(found);
    const spans = perAxis((axis) => spanOf(region, axis).map((end) => end * subsampling[axis]) as [number, number]);
    const under = inWholeSamples(rectOf(spans), inputs);
    const { input } =
      (found.through === 'ycbcr' && ycbcr.needs({ op: 'ycbcr' }, under, inputs)) ||
      (found.through === 'rgb' && rgb.needs(PLAIN_RGB, under, inputs)) ||
      inPlace(under);
    return { input, gives: subsampledRect(input, subsampling) };
  },
  movement: ({ name }, input) => movementToChannel(input, name),
  keepsMeans: ({ name }, input) => findChannel(input, name).through !== 'rgb',
  keptChannels(step, input) {
    const { through, name } = findChannel(input, step.name);
    return through || name === undefined ? undefined : [[name, name]];
  },
  namesChannels: true,
};
