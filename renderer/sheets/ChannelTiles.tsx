// A tile for each channel. Those in view come from one query.

import { memo, type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import { channelNumber, joinedSummary } from '../../app/model/channel-summary.ts';
import { colourAt } from '../../app/model/colour-maps.ts';
import { formatFigure } from '../../app/model/figures.ts';
import type { Size } from '../../app/model/geometry.ts';
import { channelLabel, channelNames } from '../../app/model/image.ts';
import { MOST_TILES, NOT_FINITE_LEVEL, type Query, type Summaries } from '../../app/model/queries.ts';
import { query } from '../host/bridge.ts';
import { useQuery, useTask } from '../parts/tasks.ts';
import { activePaneOf, useDocument } from '../state/document.ts';
import { fittedIn, Grid, useTileView } from './Grid.tsx';
import { captionOf, inOrder } from './order.ts';
import { chooseChannel, type SheetProps, useSheet } from './subject.ts';

const TILE = { width: 72, height: 72 };
const MAGENTA = [255, 0, 255];

const PALETTE = Uint8Array.from(
  Array.from({ length: 256 }, (_, level) => [
    ...(level === NOT_FINITE_LEVEL ? MAGENTA : colourAt('perceptual', level / (NOT_FINITE_LEVEL - 1))),
    255,
  ]).flat(),
);
const COLOURS = new Uint32Array(PALETTE.buffer);

const Levels = memo(function Levels({ levels, size }: { levels: Uint8Array; size: Size }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const pixels = new ImageData(size.width, size.height);
    const words = new Uint32Array(pixels.data.buffer);
    for (let at = 0; at < levels.length; at++) words[at] = COLOURS[levels[at] as number] as number;
    canvas.current?.getContext('2d')?.putImageData(pixels, 0, 0);
  }, [levels, size]);
  return <canvas ref={canvas} {...size} />;
});

type Drawn = Map<number, { levels: Uint8Array; size: Size }>;

/** Tiles that were in view before stay as they are, so that scrolling draws only the new ones. */
async function fetchTiles(asked: Query<'tiles'>, known: Drawn, signal: AbortSignal): Promise<Drawn> {
  const { size } = asked;
  const missing = asked.channels.filter(({ index }) => !known.has(index));
  const area = size.width * size.height;
  while (missing.length > 0) {
    const channels = missing.splice(0, MOST_TILES);
    const bytes = await query('tiles', { ...asked, channels }, { signal });
    for (const [at, { index }] of channels.entries())
      known.set(index, { levels: bytes.subarray(at * area, (at + 1) * area), size });
  }
  return new Map(known);
}

function rangesOf(summaries: Summaries, ofErrors: boolean, shared: boolean): (index: number) => [number, number] {
  const all = (ofErrors ? summaries.errors : summaries.values).filter((each) => each !== undefined);
  const joined = joinedSummary('', all);
  return (index) => {
    const { min, max } = shared ? joined : (all[index] ?? joined);
    return [ofErrors ? 0 : (min ?? 0), max ?? 0];
  };
}

export function ChannelTiles({ recipe, reference, image, width, order }: SheetProps): ReactNode {
  const sharedRange = useSheet((sheet) => sheet.sharedRange);
  const shown = useDocument((document) => activePaneOf(document).display.channel);
  const names = useMemo(() => channelNames(image), [image]);
  const task = useQuery('summary', { recipe, reference });
  const summaries = task.value?.values.length === names.length ? task.value : undefined;
  const ofErrors = order === 'error' && Boolean(summaries?.errors.length);
  const indices = useMemo(() => inOrder(names.length, order, summaries), [names, order, summaries]);
  const view = useTileView(indices, TILE, width);

  const rangeAt = useMemo(
    () => summaries && rangesOf(summaries, ofErrors, sharedRange),
    [summaries, ofErrors, sharedRange],
  );
  const known = useMemo((): Drawn | undefined => rangeAt && new Map(), [rangeAt]);
  const most = Math.min(Math.round(TILE.width * Math.min(devicePixelRatio, 2)), Math.max(image.width, image.height));
  const asked =
    rangeAt && !task.busy && view.places.length > 0
      ? {
          recipe,
          reference: ofErrors ? reference : undefined,
          size: fittedIn(image, { width: most, height: most }),
          channels: view.places.map(({ index }) => ({ index, range: rangeAt(index) })),
        }
      : undefined;
  const drawn = useTask(asked, (given, signal) => fetchTiles(given, known as Drawn, signal)).value;
  // While the figures of another frame are on their way, the last tiles stay.
  const last = useRef(drawn);
  last.current = drawn ?? last.current;

  return (
    <Grid
      view={view}
      tileAt={(index) => {
        const [name, figures] = [names[index] as string, summaries?.values[index]];
        const tile = known?.get(index) ?? last.current?.get(index);
        return {
          name: channelLabel(channelNumber(name)),
          title: figures && `${channelLabel(name)}: ${formatFigure(figures.min)} to ${formatFigure(figures.max)}`,
          caption: captionOf(index, order, summaries),
          chosen: name === shown,
          choose: () => chooseChannel(name === shown ? undefined : name),
          picture: tile && <Levels {...tile} />,
        };
      }}
    />
  );
}
