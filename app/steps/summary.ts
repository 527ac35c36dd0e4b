// The figures of any number of channels, from one kernel.
import type { ChannelSummary } from '../model/channel-summary.ts';
import type { Channel, Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { channelsOf, figuresPlane, nameOf, readPlane } from '../runtime/planes.ts';

const COLUMNS = 6;

export const everyChannelOf = ({ planes }: Image): Channel[] => planes.flatMap(channelsOf);

/** With `references`, of the absolute differences from them. */
export async function summariesOf(
  compute: Compute,
  sources: Channel[],
  references?: Channel[],
): Promise<ChannelSummary[]> {
  const totals = figuresPlane(compute, COLUMNS, sources.length);
  await compute.run('summarise', { sources, references, totals });
  const values = await readPlane(compute, totals);
  return sources.map((source, row) => {
    const [min = 0, max = 0, mean = 0, deviation = 0, nan = 0, infinite = 0] = values.subarray(row * COLUMNS);
    const figures = min <= max ? { min, max, mean, deviation } : { min: null, max: null, mean: null, deviation: null };
    return { name: nameOf(source), count: source.width * source.height, ...figures, nan, infinite };
  });
}
