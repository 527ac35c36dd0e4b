// Which labels an image has.
import type { Triple } from '../model/colour.ts';
import { channelOf } from '../model/image.ts';
import { type Label, labelChannels, labelOfColour } from '../model/labels.ts';
import type { Channel, Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { figuresPlane, readPlane, remembered } from '../runtime/planes.ts';

export const MOST_LABELS = 4096;

/** In the order of their ids. Of more than `MOST_LABELS`, that many, whose pixels are not all counted. */
export function labelsOf(compute: Compute, image: Image, names = labelChannels(image)): Promise<Label[]> {
  const channels = names.map((name) => channelOf(image, name));
  return remembered(channels[0] as Channel, `labels ${names}`, async () => {
    const target = figuresPlane(compute, 2, MOST_LABELS);
    await compute.run('countLabels', { channels, target });
    const rows = await readPlane(compute, target);
    const labels: Label[] = [];
    for (let at = 0; rows[at + 1]; at += 2) {
      const [value, pixels] = [rows[at] as number, rows[at + 1] as number];
      const colour: Triple = [value & 255, (value >> 8) & 255, value >> 16];
      labels.push(names.length === 1 ? { id: value, pixels } : { ...labelOfColour(image, colour), pixels });
    }
    return labels.sort((a, b) => (a.id ?? Infinity) - (b.id ?? Infinity) || 0);
  });
}
