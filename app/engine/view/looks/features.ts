// Many channels are no colours, so they show one at a time.
import { MOST_COLOURS } from '../../../model/channel-summary.ts';
import { channelNames } from '../../../model/image.ts';
import type { KindLook } from './kind.ts';
import { plainLevels } from './levels.ts';

export const featuresLook: KindLook = {
  channels(image) {
    const names = channelNames(image);
    return names.length > MOST_COLOURS ? names.slice(0, 1) : undefined;
  },
  async levels(viewing) {
    if (channelNames(viewing.node.info).length <= MOST_COLOURS) return plainLevels(viewing);
    const [low, high] = await viewing.rangeOf(viewing.channels);
    return { range: [low, high > low ? high : low + 1], colourMap: 'perceptual' };
  },
};
