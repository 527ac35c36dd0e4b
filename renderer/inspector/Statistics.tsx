import { type ReactNode, useMemo, useState } from 'react';
import { MOST_LISTED_CHANNELS } from '../../app/model/channel-summary.ts';
import { formatFigure, formatLevels } from '../../app/model/figures.ts';
import type { Rect } from '../../app/model/geometry.ts';
import { channelNames, legalRangeOf, sampleTypeOf } from '../../app/model/image.ts';
import type { ChannelStatistics } from '../../app/model/queries.ts';
import { isFloat } from '../../app/model/samples.ts';
import { Answer } from '../parts/Answer.tsx';
import { channelColour, valueName } from '../parts/channels.ts';
import { type FigureRow, FigureTable } from '../parts/FigureTable.tsx';
import { useQuery } from '../parts/tasks.ts';
import { useShown } from '../state/shown.ts';
import { Button } from '../ui/Button.tsx';
import { formatCount } from '../ui/format.ts';
import { Plot, type Series } from '../ui/Plot.tsx';
import { ManyChannels } from './ManyChannels.tsx';

/** Of a larger image, figures are worked out only on request: an enlargement may not even fit in memory. */
const MAX_UNASKED_PIXELS = 2 ** 26;

const count = (value: number): ReactNode => <span className={value ? 'warning' : ''}>{formatCount(value)}</span>;

const ROWS: FigureRow<ChannelStatistics>[] = [
  ...['Min', 'Max', 'Mean'].map(
    (label, index): FigureRow<ChannelStatistics> => [label, (channel) => formatLevels(channel)?.[index] ?? 'undefined'],
  ),
  ['Deviation', ({ deviation }) => formatFigure(deviation, 4)],
];
const FLOAT_ROWS: FigureRow<ChannelStatistics>[] = [
  ['NaN', ({ nan }) => count(nan)],
  ['Inf', ({ infinite }) => count(infinite)],
];
const INVALID_ROWS: FigureRow<ChannelStatistics>[] = [['Invalid', ({ invalid = 0 }) => formatCount(invalid)]];
const VIDEO_ROWS: FigureRow<ChannelStatistics>[] = [
  ['Below legal', ({ below }) => count(below)],
  ['Above legal', ({ above }) => count(above)],
];

/** How many times as wide as the spike of a constant channel the histogram is. */
const SPIKES = 128;

function stepsOf(channels: ChannelStatistics[]): Series[] {
  const drawn = channels.filter(({ min }) => min !== null);
  const [low, high] = [Math.min(...drawn.map(({ min }) => min ?? 0)), Math.max(...drawn.map(({ max }) => max ?? 0))];
  const span = high - low || Math.abs(low) || 1;
  return drawn.map(({ name, histogram: { start, binWidth, counts } }) => {
    const colour = channelColour(name);
    // A step needs a point at its far end too.
    const y = [...counts, counts.at(-1) ?? 0];
    if (binWidth > 0) return { colour, x: y.map((_, bin) => start + bin * binWidth), y };
    const [half, margin] = [span / SPIKES / 2, low === high ? span / 2 : span / SPIKES];
    return { colour, x: [start - margin, start - half, start + half, start + margin], y: [0, counts[0] ?? 0, 0, 0] };
  });
}

function Histogram({ channels }: { channels: ChannelStatistics[] }): ReactNode {
  const series = useMemo(() => stepsOf(channels), [channels]);
  return <Plot label="Histogram" histogram series={series} height={84} />;
}

/** Of a pane's whole image, or of a region of it. */
export function Statistics({ paneId, region }: { paneId: string; region?: Rect }): ReactNode {
  const shown = useShown((all) => all[paneId]);
  const [allowed, setAllowed] = useState(MAX_UNASKED_PIXELS);
  const pixels = shown ? shown.image.width * shown.image.height : 0;
  const isMany = shown !== undefined && channelNames(shown.image).length > MOST_LISTED_CHANNELS;
  const channel = isMany ? shown.channel : undefined;
  const task = useQuery(
    'statistics',
    shown && pixels <= allowed ? { recipe: shown.recipe, region, channel } : undefined,
    {
      settled: true,
    },
  );
  if (!shown) return <p className="hint">There is no image to measure.</p>;
  if (pixels > allowed)
    return <Button onClick={() => setAllowed(pixels)}>Measure {Math.round(pixels / 1e6)} megapixels</Button>;
  const floatRows = isFloat(sampleTypeOf(shown.image)) ? FLOAT_ROWS : [];
  const videoRows = Number.isFinite(legalRangeOf(shown.image, 'y')[0]) ? VIDEO_ROWS : [];
  return (
    <Answer task={task}>
      {(channels) => (
        <>
          {isMany && <ManyChannels recipe={shown.recipe} region={region} />}
          <Histogram channels={channels} />
          <FigureTable
            label={region ? 'Statistics of the region' : 'Statistics'}
            channels={channels.map((channel) => ({ ...channel, name: valueName(channel.name, shown.image) }))}
            rows={[...ROWS, ...(channels[0]?.invalid === undefined ? [] : INVALID_ROWS), ...floatRows, ...videoRows]}
          />
        </>
      )}
    </Answer>
  );
}
