import { channelNumber, MOST_COLOURS } from '../../app/model/channel-summary.ts';
import { channelNames } from '../../app/model/image.ts';
import type { Shown } from '../state/shown.ts';

/** The layer and the channel that a pane shows, where it has others that it does not. */
export function partLabels({ image, channel }: Shown): string[] {
  const { layers = [], layer } = image.file ?? {};
  const names = channelNames(image);
  const first = image.meaning.kind === 'features' ? names[0] : undefined;
  const alone = names.length > MOST_COLOURS ? (names.find((name) => name === channel) ?? first) : undefined;
  return [...(layer && layers.length > 1 ? [layer] : []), ...(alone ? [`channel ${channelNumber(alone)}`] : [])];
}
