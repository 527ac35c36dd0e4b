// A tile for each layer of a file, or for each item of a batch, drawn as a pane would draw it.
import { type ReactNode, useMemo } from 'react';
import type { Size } from '../../app/model/geometry.ts';
import type { Source } from '../../app/model/source.ts';
import { Thumbnail, usePreview } from '../parts/picture/Thumbnail.tsx';
import { useQuery } from '../parts/tasks.ts';
import { Grid, useTileView } from './Grid.tsx';
import { captionOf, inOrder } from './order.ts';
import { chooseFrame, chooseLayer, type SheetProps } from './subject.ts';

const TILES = { layers: { width: 150, height: 96 }, batch: { width: 96, height: 96 } };

function Preview({ source, size }: { source: Source; size: Size }): ReactNode {
  return <Thumbnail preview={usePreview(source, size.width, size.height)} />;
}

export function PartTiles({
  kind,
  recipe,
  reference,
  image,
  width,
  order,
}: SheetProps & { kind: keyof typeof TILES }): ReactNode {
  const { layers = [], frames = 1, layer: shownLayer, frame: shownFrame } = image.file ?? {};
  const parts: Pick<Source, 'layer' | 'frame'>[] =
    kind === 'layers'
      ? layers.map(({ name }) => ({ layer: name, frame: 0 }))
      : Array.from({ length: frames }, (_, frame) => ({ frame }));
  // The figures do not depend on which part shows.
  const stored = ({ source }: typeof recipe) => ({ source: { ...source, ...parts[0] }, steps: [] });
  const question = { recipe: stored(recipe), reference: reference && stored(reference), parts };
  const task = useQuery('summary', order === 'file' ? undefined : question);
  const summaries = task.busy ? undefined : task.value;
  const indices = useMemo(() => inOrder(parts.length, order, summaries), [parts.length, order, summaries]);
  const view = useTileView(indices, TILES[kind], width);
  return (
    <Grid
      view={view}
      tileAt={(index) => {
        const { layer, frame = 0 } = parts[index] ?? {};
        return {
          name: layer ?? String(frame),
          caption: captionOf(index, order, summaries),
          chosen: layer === undefined ? frame === shownFrame : layer === shownLayer,
          choose: () => (layer === undefined ? chooseFrame(frame) : chooseLayer(layer)),
          picture: <Preview source={{ ...recipe.source, ...parts[index] }} size={TILES[kind]} />,
        };
      }}
    />
  );
}
