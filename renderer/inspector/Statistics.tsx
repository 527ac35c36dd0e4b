import { type ReactNode, useMemo, useState } from 'react';
import type { Rect } from '../../app/model/geometry.ts';
import { legalRangeOf, sampleTypeOf } from '../../app/model/image.ts';
import type { ChannelStatistics } from '../../app/model/queries.ts';
import { isFloat } from '../../app/model/samples.ts';
import { Answer } from '../parts/Answer.tsx';
import { channelColour } from '../parts/channels.ts';
import { type FigureRow, FigureTable } from '../parts/FigureTable.tsx';
import { useQuery } from '../parts/tasks.ts';
import { useShown } from '../state/shown.ts';
import { Button } from '../ui/Button.tsx';
import { formatCount, formatFigure } from '../ui/format.ts';
import { Plot } from '../ui/Plot.tsx';

/** Of a larger image, figures are worked out only on request: an enlargement may not even fit in memory. */
const MAX_UNASKED_PIXELS = 2 ** 26;

const count = (value: number): ReactNode => <span className={value ? 'warning' : ''}>{formatCount(value)}</span>;

const ROWS: FigureRow<ChannelStatistics>[] = [
  ['Min', ({ min }) => formatFigure(min)],
  ['Max', ({ max }) => formatFigure(max)],
  ['Mean', ({ mean }) => formatFigure(mean)],
  ['Deviation', ({ deviation }) => formatFigure(deviation, 4)],
];
const FLOAT_ROWS: FigureRow<ChannelStatistics>[] = [
  ['NaN', ({ nan }) => count(nan)],
  ['Inf', ({ infinite }) => count(infinite)],
];
const VIDEO_ROWS: FigureRow<ChannelStatistics>[] = [
  ['Below legal', ({ below }) => count(below)],
  ['Above legal', ({ above }) => count(above)],
];

function Histogram({ channels }: { channels: ChannelStatistics[] }): ReactNode {
  const series = useMemo(
    () =>
      channels.map(({ name, histogram: { start, binWidth, counts } }) => {
        // A step needs a point at its far end too.
        const y = [...counts, counts.at(-1) ?? 0];
        return { colour: channelColour(name), x: y.map((_, bin) => start + bin * binWidth), y };
      }),
    [channels],
  );
  return <Plot label="Histogram" histogram series={series} height={84} />;
}

/** Of a pane's whole image, or of a region of it. */
export function Statistics({ paneId, region }: { paneId: string; region?: Rect }): ReactNode {
  const shown = useShown((all) => all[paneId]);
  const [allowed, setAllowed] = useState(MAX_UNASKED_PIXELS);
  const pixels = shown ? shown.image.width * shown.image.height : 0;
  const task = useQuery('statistics', shown && pixels <= allowed ? { recipe: shown.recipe, region } : undefined, {
    settled: true,
  });
  if (!shown) return <p className="hint">There is no image to measure.</p>;
  if (pixels > allowed)
    return <Button onClick={() => setAllowed(pixels)}>Measure {Math.round(pixels / 1e6)} megapixels</Button>;
  const floatRows = isFloat(sampleTypeOf(shown.image)) ? FLOAT_ROWS : [];
  const videoRows = Number.isFinite(legalRangeOf(shown.image, 'y')[0]) ? VIDEO_ROWS : [];
  return (
    <Answer task={task}>
      {(channels) => (
        <>
          <Histogram channels={channels} />
          <FigureTable
            label={region ? 'Statistics of the region' : 'Statistics'}
            channels={channels}
            rows={[...ROWS, ...floatRows, ...videoRows]}
          />
        </>
      )}
    </Answer>
  );
}
