import { INVALID_COLOUR } from '../../../model/colour-maps.ts';
import { channelOf, invalidOf } from '../../../model/image.ts';
import { isGuessed } from '../../../model/meaning.ts';
import type { Interval } from '../../../model/samples.ts';
import type { RenderLayer } from '../../../runtime/jobs.ts';
import { finiteRange, remembered } from '../../../runtime/planes.ts';
import { patchesOf, quantile } from '../../../runtime/sampling.ts';
import { validSamples } from '../../../steps/statistics.ts';
import { packedColour } from './colours.ts';
import type { KindLook, Viewing } from './kind.ts';
import { plainLevels } from './levels.ts';

const PLACES = 192;
/** The share of samples at each end that may lie outside the range. */
const OUTLIERS = 0.01;
/** An extreme that lies within this share of the range's width from it is no outlier. */
const NEARBY = 0.25;

async function validRange({
  evaluator: { compute },
  channels,
  display,
  whole,
}: Viewing): Promise<Interval | undefined> {
  const image = await whole();
  const [channel, invalid] = [channelOf(image, channels[0] as string), invalidOf(image)];
  const extremes = await remembered(channel, `valid range ${invalid}`, () =>
    compute.scoped(async (inner) => finiteRange(inner, await validSamples(inner, channel, invalid))),
  );
  if (!extremes || display.autoRange) return extremes;
  return remembered(channel, `robust range ${invalid}`, async () => {
    const { samples } = await patchesOf(compute, channel, PLACES);
    const sorted = samples.filter((value) => Number.isFinite(value) && value !== invalid).sort();
    const [low, high] = [quantile(sorted, OUTLIERS), quantile(sorted, 1 - OUTLIERS)];
    if (!(low < high)) return extremes;
    const near = NEARBY * (high - low);
    return [low - extremes[0] <= near ? extremes[0] : low, extremes[1] - high <= near ? extremes[1] : high];
  });
}

export const scalarLook: Required<Pick<KindLook, 'levels' | 'paint'>> = {
  async levels(viewing) {
    const { meaning } = viewing.node.info;
    const range = viewing.channels.length === 1 ? await validRange(viewing) : undefined;
    // Nothing but its range speaks against its being a picture of few bits.
    const mayBePicture = isGuessed(meaning, 'kind') && meaning.model === 'grey' && meaning.invalid === undefined;
    const colourMap = mayBePicture ? 'grey' : 'perceptual';
    return range && range[0] < range[1] ? { range, colourMap } : { ...(await plainLevels(viewing)), colourMap };
  },
  async paint({ evaluator: { compute }, node }, job) {
    await compute.run('render', job);
    const invalid = invalidOf(node.info);
    if (invalid === undefined) return;
    const [layer, invalidColour] = [job.layers[0] as RenderLayer, packedColour(INVALID_COLOUR)];
    await compute.run('paintInvalid', { layer, invalid, invalidColour, target: job.target });
  },
};

/** A mask of 0 and 1 would be black. */
export const maskLook: KindLook = {
  async levels(viewing) {
    const [, high] = await viewing.rangeOf(viewing.channels);
    return high === 1 ? { range: [0, 1] } : plainLevels(viewing);
  },
};
